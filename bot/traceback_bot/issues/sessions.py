"""Transcripts of Python's and IPython's prompts."""

import re
import textwrap
from dataclasses import dataclass, field

from traceback_bot.issues.cues import stance_of
from traceback_bot.issues.normalise import as_python, left_open, straighten
from traceback_bot.issues.scripts import read_script
from traceback_bot.issues.snippets import literal
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import MAX_STEPS
from traceback_bot.issues.tracebacks import crash_in

PROMPT = re.compile(r"\s*(>>>(?!>)|In ?\[\d* ?\]:|\(Pdb\+*\)|ipdb>)(\s|$|(?=\w))")

_CONTINUATION = re.compile(r"\s*(\.\.\.:?|…)(\s|$)")
_OUT = re.compile(r"\s*Out ?\[\d+\]: ?")
_REMARK = re.compile(r"\s(#|<-+|<=+|←|⬅)\s|\s\((?=expected|should|wrong|correct)")
_WARNING = re.compile(r"\S+:\d+: \w*Warning: ")


@dataclass
class _Entry:
    typed: list[str]
    output: list[str] = field(default_factory=list)
    raw: list[str] = field(default_factory=list)


def read_session(text: str) -> list[Step]:
    steps: list[Step] = []
    for entry in _entries(text)[: MAX_STEPS + 1]:
        typed = "\n".join(entry.typed)
        if typed.startswith("#") and "\n" not in typed and steps:
            steps[-1].comment += f"\n{typed.lstrip('# ')}" * (not typed.rstrip().endswith(":"))
        code = as_python(typed)
        new = read_script(code, interactive=True) if code else []
        if new:
            _take_output(new, entry)
        steps += new
    # The prompt prints nothing for None, which beside other results of a function is one too.
    returning = {step.callee for step in steps if step.shown is not None} - {""}
    for step in steps:
        if step.callee in returning and step.display == "nothing" and not step.symptom:
            step.display, step.shown = "repr", "None"
    return steps


def typed_in(text: str) -> list[str]:
    """What was typed at each prompt, except where the session shows that Python refused it."""
    entries = _entries(text)[:MAX_STEPS]
    return ["\n".join(e.typed) for e in entries if "SyntaxError" not in "".join(e.output)]


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    for line in textwrap.dedent(text).split("\n"):
        last = entries[-1] if entries else None
        if prompt := PROMPT.match(line):
            entries.append(_Entry([line[prompt.end() :]]))
        elif last is None:
            if re.match(r"(from \S+ )?import ", line):
                entries.append(_Entry([line]))
            continue
        elif not last.output and (more := _CONTINUATION.match(line)):
            last.typed.append(line[more.end() :])
        elif not last.output and len(last.typed) < 80 and _is_unfinished(last.typed):
            last.typed.append(line)
        else:
            out = _OUT.match(line)
            last.output.append(line[out.end() :] if out else line)
        entries[-1].raw.append(line)
    return entries


def _is_unfinished(typed: list[str]) -> bool:
    *_, is_open = left_open(typed)
    return is_open


def _take_output(steps: list[Step], entry: _Entry) -> None:
    last = steps[-1]
    rows = [row.rstrip() for row in entry.output if not _WARNING.match(row)]
    text = "\n".join(rows).strip("\n")
    last.quotes = [row for row in entry.raw if row.strip()]
    if text.strip() == "^C" or (crash := crash_in(text.removeprefix("^C"))):
        if text.startswith("^C"):
            last.fail("KeyboardInterrupt")
        elif crash:
            last.fail(crash.exception, crash.frames)
        return
    text, remark = _without_remarks(text, is_repr=last.display != "str")
    last.comment += f"\n{remark}" * bool(remark)
    text = re.sub(r"(?m)^<BLANKLINE>$", "", text)
    printing = [step for step in steps if step.expression]
    if len(printing) > 1 and len(printing) == len(text.split("\n")):
        for step, row in zip(printing, text.split("\n"), strict=True):
            step.quotes = []
            step.show(row)
    elif text and len(printing) == 1:
        printing[0].show(text)
    for step in printing:
        if step.display == "repr" and step.shown is None:
            step.display = "nothing"


def _without_remarks(text: str, is_repr: bool) -> tuple[str, str]:
    """Splits off what the reporter wrote beside or below the output."""
    rows = text.split("\n")
    remarks: list[str] = []
    while rows and (rows[-1].startswith("# ") or (len(rows) > 1 and _is_remark(rows[-1]))):
        if not is_repr and stance_of(rows[-1]) == "neutral":
            break
        remarks.insert(0, rows.pop().lstrip("# "))
    text = "\n".join(rows).strip("\n")
    for mark in list(_REMARK.finditer(text))[-3:]:
        value, remark = text[: mark.start()].rstrip(), text[mark.end() :]
        whole = is_repr and literal(straighten(value)) is not None
        quoted = is_repr and value[:1] in "'\"[{("
        if "\n" not in remark and (whole or (not quoted and (is_repr or _is_remark(remark)))):
            return value, "\n".join([remark, *remarks])
    return text, "\n".join(remarks)


def _is_remark(text: str) -> bool:
    return bool(re.search(r"(?i)\b(expected|should|wrong|correct|instead)\b", text)) and (
        literal(text) is None and not text.startswith((" ", "'", '"'))
    )
