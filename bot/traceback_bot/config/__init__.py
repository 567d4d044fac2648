"""Settings: flags, then variables, then `.github/traceback.yml`."""

from traceback_bot.config.agent import AgentSettings
from traceback_bot.config.audit import AuditSettings
from traceback_bot.config.github import GithubSettings
from traceback_bot.config.job import JobSettings
from traceback_bot.config.model import ModelSettings
from traceback_bot.config.sandbox import SandboxSettings


class Settings(
    GithubSettings, AgentSettings, ModelSettings, SandboxSettings, AuditSettings, JobSettings
):
    """Every setting, in one flat namespace."""
