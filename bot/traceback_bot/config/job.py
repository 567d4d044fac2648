"""Settings that every job has."""

from pydantic import Field

from traceback_bot.config.section import Section


class JobSettings(Section):
    python: str | None = Field(None, description="The interpreter that runs the project's tests.")
    pytest_args: tuple[str, ...] = Field((), description="More arguments for pytest.")
    allow: tuple[str, ...] = Field((), description="Files that a repair may change, as globs.")
    workers: int | None = Field(None, ge=1, description="Parallel workers; all cores if unset.")
    time_limit: float | None = Field(None, gt=0, description="How long a job may take.")
    seed: int | None = Field(None, description="Seeds generated inputs; by default, the code does.")
