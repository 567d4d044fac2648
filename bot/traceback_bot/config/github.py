"""Settings for the GitHub Action."""

import re

from pydantic import Field, field_validator

from traceback_bot.config.section import Section

DEFAULT_PR_TITLE = "Fix: {title}"


class GithubSettings(Section):
    label: str = Field("traceback", min_length=1, description="The label that starts a fix.")
    branch_prefix: str = Field("traceback/", description="Starts the name of each pushed branch.")
    pr_title: str = Field(
        DEFAULT_PR_TITLE, description="A repair's title; may hold {title}, {number} and {status}."
    )
    sign_off: bool = Field(False, description="Add a Signed-off-by line to each commit.")
    audit_paths: tuple[str, ...] = Field(
        (), description="What a scheduled audit covers; all the source if unset."
    )
    audit_pull_request: bool = Field(
        False, description="A scheduled audit also keeps one pull request of flagged tests."
    )

    @field_validator("branch_prefix")
    @classmethod
    def _can_start_a_branch(cls, prefix: str) -> str:
        if not re.fullmatch(r"\w[\w-]*(/[\w-]+)*/?", prefix, re.ASCII):
            raise ValueError("Use letters, digits, `_`, `-` and `/`, as in `traceback/`")
        return prefix

    @field_validator("pr_title")
    @classmethod
    def _has_known_fields(cls, title: str) -> str:
        if not title.strip() or re.search(r"[{}]", re.sub(r"\{(title|number|status)\}", "", title)):
            raise ValueError("Use text with any of {title}, {number} and {status}")
        return title
