"""Reads tracebacks, as Python, IPython and pytest print them."""

import re
from dataclasses import dataclass

from traceback_bot.domain.ticket import Frame
from traceback_bot.issues.markdown import straighten

START = re.compile(r"(?i)^.{0,80}?Traceback \(most recent call last\)|^\s*File \".*\", line \d+")
EXCEPTION_NAME = (
    r"(?:[A-Z]\w*)?(?:Error|Exception|Warning)|StopIteration|KeyboardInterrupt"
    r"|Invalid[A-Z]\w*|[A-Z]\w*NotFound"
)

_FRAMES = (
    re.compile(r'[\s|]*File "(?P<path>[^"]+)", line (?P<line>\d+)(?:, in (?P<function>\S+))?'),
    re.compile(r"File (?P<path>.{1,300}\.py):(?P<line>\d+), in (?P<function>[\w.<>]+)"),
    re.compile(r"(?P<path>\S{1,300}\.py):(?P<line>\d+): in (?P<function>\S+)"),
)
# Python prints a name such as `Empty` with its module, so alone it is a word, such as "Thanks".
_LAST_LINE = re.compile(
    r"(?:E +)?(?:(?:[\w<>]+\.)+|(?![A-Z][a-z]*\b)|(?=Exception|Error:))"
    r"([A-Z]\w*|error|timeout)(?::(?: .*)?)?"
)
_BARE_ERROR = re.compile(rf"(?:E +|\*\*\* )?(?:\w+\.)*({EXCEPTION_NAME})(?::(?: .*)?)?")


@dataclass(frozen=True)
class Crash:
    exception: str  # empty when the traceback is cut short
    frames: tuple[Frame, ...]
    printed: str  # the output that came before it


def crash_in(text: str) -> Crash | None:
    """The crash that the text shows. Of chained exceptions, the caller gets the last."""
    lines = [line.rstrip() for line in text.strip("\n").split("\n")]
    starts = [number for number, line in enumerate(lines) if START.match(line)]
    if not starts:
        bare = [
            (n, found) for n, line in enumerate(lines) if (found := _BARE_ERROR.fullmatch(line))
        ]
        if not bare or bare[-1][1][1].endswith("Warning"):
            return None
        return Crash(bare[-1][1][1], frames_in(text), "\n".join(lines[: bare[0][0]]))
    endings = (_LAST_LINE.fullmatch(line.rstrip()) for line in lines[starts[-1] + 1 :])
    ending = next(filter(None, endings), None) or _BARE_ERROR.fullmatch(lines[-1].strip())
    printed = [line for line in lines[: starts[0]] if not re.fullmatch(r"-{20,}", line)]
    return Crash(ending[1] if ending else "", frames_in(text), "\n".join(printed))


def frames_in(text: str) -> tuple[Frame, ...]:
    lines = straighten(text).split("\n")
    frames = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if found := next(filter(None, (pattern.match(line) for pattern in _FRAMES)), None):
            is_code = following.startswith("  ") and not following.lstrip().startswith("File ")
            frames.append(
                Frame(
                    path=found["path"].replace("\\", "/"),
                    line=int(found["line"][:9]),
                    function=found["function"] or "",
                    code=following.strip() if is_code else "",
                )
            )
    return tuple(frames)


def ends_traceback(line: str) -> bool:
    return _LAST_LINE.fullmatch(line.rstrip()) is not None
