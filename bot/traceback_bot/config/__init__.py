"""The settings. Flags win over variables, and variables over `.github/traceback.yml`."""

from traceback_bot.config.settings import (
    AgentSettings,
    AuditSettings,
    GithubSettings,
    JobSettings,
    ModelSettings,
    SandboxSettings,
)


class Settings(
    GithubSettings, AgentSettings, ModelSettings, SandboxSettings, AuditSettings, JobSettings
):
    """Every setting, in one flat namespace."""
