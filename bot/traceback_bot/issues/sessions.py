"""Reads transcripts of Python's and IPython's prompts, and scripts with a stray `>>>` in them."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from traceback_bot.issues.markdown import as_python, left_open, straighten
from traceback_bot.issues.scripts import read_script
from traceback_bot.issues.snippets import literal, parse
from traceback_bot.issues.steps import MAX_STEPS, Step
from traceback_bot.issues.timeline import watch
from traceback_bot.issues.tracebacks import crash_in
from traceback_bot.issues.words import stance_of

PROMPT = re.compile(r"\s*(>>>(?!>)|In ?\[\d* ?\]:|\(Pdb\+*\)|ipdb>)(\s|$|(?=\w))")
STATEMENT = re.compile(
    r"(import \w|from [\w.]+ import |(async )?def \w|class \w|@\w|assert[ (]|try:|del \w"
    r"|(for|with|if|while) .*:|[\w.]+(, \w+)*(\[.*\])? ?[-+]?= ?\S|[\w.]+[(\[].*|.*\) ?== )"
)

_NEVER_OUTPUT = re.compile(r"print\(|assert |import \w|from [\w.]+ import ")
_GOES_ON = re.compile(r"\s|#|$|(else|elif|except|finally)\b")
_TRAILING_PROMPT = re.compile(r"(?m)^([ \t]*[\w.]+(?: = [\w.]+)?\(.*\)) +>>> ?([^`\n]+)$")
_CONTINUATION = re.compile(r"\s*(\.\.\.:?|…)(\s|$)")
_OUT = re.compile(r"\s*Out ?\[\d+\]: ?")
_REMARK = re.compile(r"\s(#|<-+|<=+|←|⬅)\s|\s\((?=expected|should|wrong|correct)")
_WARNING = re.compile(r"\S+:\d+: \w*Warning: ")


@dataclass
class _Entry:
    """What was typed at one prompt, and the output below it."""

    typed: list[str]
    output: list[str] = field(default_factory=list)
    raw: list[str] = field(default_factory=list)
    is_script: bool = False  # it has no prompt

    @property
    def has_output(self) -> bool:
        return any(map(str.strip, self.output))

    @property
    def ends_in_print(self) -> bool:
        return "\n".join(self.typed).strip().rpartition("\n")[2].lstrip().startswith("print(")


def read_session(text: str) -> list[Step]:
    steps: list[Step] = []
    scripted: list[Step] = []
    for entry in _entries(text)[: MAX_STEPS + 1]:
        typed = "\n".join(entry.typed)
        if typed.startswith("#") and "\n" not in typed and steps:
            steps[-1].comment += f"\n{typed.lstrip('# ')}" * (not typed.rstrip().endswith(":"))
        code = as_python(typed)
        new = read_script(code, interactive=not entry.is_script) if code else []
        if entry.is_script:
            scripted += new
        if new and entry.is_script and entry.has_output:
            printing = [step for step in new if step.display != "nothing"]
            _take_output(printing or [_shown_somehow(new[-1], entry)], entry)
        elif new and not entry.is_script:
            _take_output(new, entry)
        steps += new
    # The prompt prints nothing for None, which beside other results of a function is one too.
    returning = {step.callee for step in steps if step.shown is not None} - {""}
    for step in (step for step in steps if step not in scripted):
        if step.callee in returning and step.display == "nothing" and not step.symptom:
            step.display, step.shown = "repr", "None"
    return steps


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    lines = textwrap.dedent(text).split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        last = entries[-1] if entries else None
        if prompt := PROMPT.match(line):
            typed = line[prompt.end() :]
            if last and last.is_script and _marks_output(typed, following, last):
                last.output.append(typed)
            else:
                entries.append(_Entry([typed]))
        elif last and last.is_script and not last.output and _goes_on(straighten(line), last):
            last.typed.append(line)
        elif _starts_a_script(straighten(line), last):
            entries.append(_Entry([line], is_script=True))
        elif last is None:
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


def _marks_output(typed: str, following: str, script: _Entry) -> bool:
    """Whether a prompt below a script only points at what the script gave."""
    is_answered = following.strip() and not (PROMPT.match(following) or _is_a_print(following))
    if is_answered and as_python(typed):
        return False
    is_repr = script.ends_in_print and bool(re.match(r"[A-Z]\w*\(", typed))
    return is_repr or not _is_code(typed)


def _is_code(typed: str) -> bool:
    return bool(STATEMENT.match(typed) or re.match(r"\s|[#%!]|\w+\.\w+ ?==", typed))


def _is_a_print(line: str) -> bool:
    return line.startswith("print(")


def _goes_on(line: str, script: _Entry) -> bool:
    if script.ends_in_print and line.strip()[:1] not in ("", "#") and script.typed[-1].strip():
        return bool(_NEVER_OUTPUT.match(line.lstrip())) or _is_unfinished(script.typed[-80:])
    return bool(_GOES_ON.match(line) or STATEMENT.match(line))


def _is_unfinished(typed: list[str]) -> bool:
    *_, is_open = left_open(typed)
    return is_open


def _starts_a_script(line: str, last: _Entry | None) -> bool:
    """Whether a line with no prompt is code, as it is at the top or below an import."""
    if last and last.is_script and PROMPT.match(last.raw[-1]) and _is_a_print(line):
        return True  # the script goes on, below a prompt that only marked its output
    if not STATEMENT.match(line) or (last and (last.has_output or _is_unfinished(last.typed))):
        return False
    if last is None:
        return bool(_NEVER_OUTPUT.match(line) or parse(line) or line.endswith((":", "(", "[", "{")))
    tree = parse("\n".join(last.typed))
    is_silent = tree is not None and not any(isinstance(node, ast.Expr) for node in tree.body)
    return is_silent and not last.is_script and (parse(line) is not None or line.endswith(":"))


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


def _shown_somehow(step: Step, entry: _Entry) -> Step:
    """Makes a result of the last statement of a script that prints nothing, yet has output."""
    step.display = "repr" if literal("\n".join(entry.output)) else "str"
    return watch(step)


def typed_in(text: str) -> list[str]:
    """What was typed at each prompt, except where the session shows that Python refused it."""
    entries = _entries(text)[:MAX_STEPS]
    return ["\n".join(e.typed) for e in entries if "SyntaxError" not in "".join(e.output)]


def without_trailing_prompts(text: str) -> str:
    """Rewrites `f(1)  >>> 2` as a call with a comment."""

    def commented(line: re.Match[str]) -> str:
        return f"{line[1]}  # gives `{line[2].strip()}`" if parse(line[1].strip()) else line[0]

    return _TRAILING_PROMPT.sub(commented, text) if ">>>" in text else text


def only_output(text: str) -> str:
    """The text without its prompts, if each line has one and none of them is code."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    values = [line[3:].removeprefix(" ") for line in lines if line.startswith(">>>")]
    is_output = len(values) == len(lines) and not any(map(_is_code, values))
    return "\n".join(values) if is_output else ""
