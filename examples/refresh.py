"""Brings the examples and the manual in line with `traceback_bot/github/workflow.py`."""

import re
from pathlib import Path

from traceback_bot.github.workflow import ACTION, recommended_workflow

ROOT = Path(__file__).resolve().parents[1]
_USES_THE_ACTION = re.compile(r"(?<=uses: )(?!actions/)[\w.-]+/[\w.-]+@[\w.-]+")
_FIRST_WORKFLOW = re.compile(r"(?s)(?<=```yaml\n)on:.*?(?=```)")


def refreshed() -> dict[Path, str]:
    paths = [*ROOT.glob("examples/*.yml"), *ROOT.glob("docs/*.md"), ROOT / "README.md"]
    texts = {path: _USES_THE_ACTION.sub(ACTION, path.read_text("utf-8")) for path in paths}
    first = texts[ROOT / "examples/single-job.yml"].partition("\n\n")[2].replace("\n\n", "\n")
    texts[ROOT / "README.md"] = _FIRST_WORKFLOW.sub(lambda _: first, texts[ROOT / "README.md"])
    return texts | {ROOT / "examples/traceback.yml": recommended_workflow()}


if __name__ == "__main__":
    for path, text in refreshed().items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")
