"""Describes one difference by itself: whether it matters, and what sort of change it is.

`is_evidence` drops those that no caller could mean or notice. The rest of the file gives the terms
in which `accounting` compares differences: their outcomes, directions, edits and effects.
"""

import ast
import json
import re
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher

from traceback_bot.domain.trial import ASSERTIONS
from traceback_bot.scenarios.records import (
    OUT_OF_DOMAIN,
    PRINTED,
    WARNED,
    Change,
    Difference,
    Error,
    Step,
    is_about_storage,
    is_module_state,
)

TokenEdit = tuple[frozenset[str], frozenset[str]]
_TOKEN = re.compile(r"\\.|\w+|.")
_ACCESS_DENIED = ("401", "403")
_SUCCESS = re.compile(r"0|2\d\d")
_STRING = re.compile(r"'([^'\\]{2,80})'")
_PLACEHOLDERS = {"None", "nan", "NaN", "null"}
_COMPARED = 150  # characters
_FEWEST_KEPT = 4  # tokens, for a text to count as edited and not as replaced

# What wrong use gives, and a change may well stop giving. Other errors may be relied on.
_ACCIDENTS = {
    *("TypeError", "AttributeError", "NameError", "UnboundLocalError", "IndexError", "ImportError"),
    *("ZeroDivisionError", "OverflowError", "RecursionError", "MemoryError", "AssertionError"),
    *("ModuleNotFoundError", "StopIteration", "Hung"),
}
_UNSURE = {"iterator", "guessed", "named"}  # tags of input that may be of the wrong type
_WRONG_TYPE = ("TypeError", "AttributeError")


def is_evidence(found: Difference, is_provided_for: bool = False) -> bool:
    """Whether a caller could mean the scenario, and could have relied on what the old code did.

    These are no evidence:

    - Out-of-domain input, such as a value of another type, or a negative number where the tests
      give none. It counts if the old code refused it on purpose and the new code accepts it, or if
      it `is_provided_for` by a branch of the old code.
    - Input on which the old code crashed by accident, as with a TypeError.
    - A new error that the variation invites: a refusal of an iterator in place of a list, a
      TypeError for a guessed argument, or a ValueError for garbled text.
    """
    tags, old, new = found.scenario.tags, found.old.error, found.new.error
    tags -= {OUT_OF_DOMAIN} if is_provided_for else set()
    if _is_not_the_projects(found) or _comes_from_the_variation(found):
        return False
    if old and "<generator>" in found.new.state.values():  # its error is only put off
        return False
    if old and old.deliberate and old.name not in ("AssertionError", "NotImplementedError"):
        return OUT_OF_DOMAIN not in tags or new is None
    if tags & {OUT_OF_DOMAIN, "huge"}:
        return False
    if old:
        return _is_injected(old) or (new is None and old.name not in _ACCIDENTS and bool(old.place))
    if new is None or new.deliberate:
        return "iterator" not in tags or new is None
    if _is_injected(new):  # this counts only if the code has kept it from an earlier step
        return not found.new.met_a_fault and any(step.met_a_fault for step in found.new_run)
    if tags & _UNSURE and new.name in _WRONG_TYPE:
        return False
    return not ("garbled" in tags and new.name in ("ValueError", "OverflowError"))


def _is_not_the_projects(found: Difference) -> bool:
    """Whether it is a warning, a test's own check on a varied figure, or a framework's refusal."""
    errors, new = (found.old.error, found.new.error), found.new.error
    if any(error and error.name.endswith("Warning") for error in errors):
        return True
    if not found.errors_differ and found.changes and all(c.view == WARNED for c in found.changes):
        return True
    if new and is_a_check(new) and not new.place:
        return True
    is_refused = found.code("old") == found.code("new") not in (None, "0", "200")
    return is_refused and not found.old.marks and not found.new.marks


def _comes_from_the_variation(found: Difference) -> bool:
    """Whether the way in which the test was varied is to blame, and not the change."""
    tags, old, new = found.scenario.tags, found.old.error, found.new.error
    if any(step.crashed and not _is_injected(step.error) for step in found.old_run[:-1]):
        return True
    # Only one of them calls the collaborator, which shows better when that does not raise.
    if found.old.met_a_fault != found.new.met_a_fault:
        return True
    caught = (c.new.strip("'") for c in found.changes if c.view.endswith(".exception).__name__"))
    if tags & _UNSURE and any(name in _WRONG_TYPE for name in caught):  # by click's runner
        return True
    # Garbled text may have several faults, and either version may well meet another one first.
    return bool("garbled" in tags and old and new and not new.is_hang and not found.changes)


def _is_injected(error: Error | None) -> bool:
    """Whether it is the error that a collaborator was made to raise."""
    return error is not None and error.message.strip("'") == "unavailable"


def is_a_check(error: Error | None) -> bool:
    """Whether it is a failed assertion, or pytest's own failure."""
    return error is not None and error.name in ASSERTIONS


def is_likely_bug(found: Difference) -> bool:
    """Whether a call that worked now crashes, hangs or answers 500."""
    new = found.new.error
    is_server_error = found.code("new") == "500" != found.code("old")
    is_the_tests_own = found.code("old") != found.code("new") and not (new and new.place)
    return is_server_error or (not found.old.error and found.new.crashed and not is_the_tests_own)


def outcomes(found: Difference) -> tuple[str, str]:
    """The kind of outcome on the old and on the new side.

    Such as `value`, `None`, `code 404` or `raises KeyError`.
    """
    return _outcome(found, "old"), _outcome(found, "new")


def _outcome(found: Difference, side: str) -> str:
    error: Error | None = getattr(found, side).error
    code = found.code(side)
    successes = {each for each in map(found.code, ("old", "new")) if _SUCCESS.fullmatch(each or "")}
    # One success is as good as another, unless that is what differs.
    is_refused = code is not None and (code not in successes or len(successes) > 1)
    # A test that takes a page for JSON fails on it, but the page is what the project gave.
    if is_refused and not (error and error.place):
        # To let one request in is not to let in every other.
        return (
            f"code {code} {getattr(found, side).method if code in _ACCESS_DENIED else ''}".strip()
        )
    if error:
        return f"raises {error.name}"
    kinds = (c.new for c in found.changes[:1] if c.old[0] == c.new[0] == "<" and side == "new")
    if kind := next(kinds, None):
        return f"a {kind}"
    is_none = side == "new" and any(c.view == "{}" and c.new == "None" for c in found.changes)
    return "None" if is_none else "value"


def is_a_refusal(outcome: str) -> bool:
    """Whether an outcome is an HTTP client error, or a command's failing exit code."""
    return re.fullmatch(r"code (4\d\d.*|[1-9]\d?)", outcome) is not None


def is_a_failure(outcome: str) -> bool:
    return is_a_refusal(outcome) or (outcome.startswith("raises ") and outcome != "raises Hung")


def directions(found: Difference) -> set[str]:
    """Which way its values moved. Each begins with the kind of value, such as `items lost`."""
    moves = set()
    for view, old, new in found.changes if not found.errors_differ else ():
        if {old, new} == {"True", "False"} and view == "{}":
            moves.add(f"truth now {new}")
        elif view in ("len({})", "len(list({}))"):
            moves.add("items gained" if int(old) < int(new) else "items lost")
        elif old[0] == new[0] == "[" and "{}" in view:
            with suppress(ValueError, SyntaxError):
                was, now = (Counter(map(repr, ast.literal_eval(text))) for text in (old, new))
                moves.add(f"items {_move_of_items(was, now)}")
        elif _is_text(old) and _is_text(new):
            moves.add(f"text {_move_of_text(old, new)}")
    return moves


def _move_of_items(was: Counter[str], now: Counter[str]) -> str:
    if was == now:
        return "reordered"
    if was.keys() == now.keys() and was.total() < now.total():
        return "repeated"
    return "gained" if was < now else "lost" if now < was else "altered"


def _move_of_text(old: str, new: str) -> str:
    if _is_json(old) and not _is_json(new):
        return "no longer JSON"
    old, new = (re.sub(r"\d+", "0", text) for text in (old, new))  # a number may get shorter
    rest = iter(new)
    if len(new) == len(old) or all(character in rest for character in old[1:-1]):
        return "kept"
    if SequenceMatcher(None, old[1:_COMPARED], new[1:_COMPARED]).ratio() < 0.5:
        return "replaced"
    return "lost" if len(new) < len(old) else "altered"


def _is_json(literal: str) -> bool:
    try:
        return isinstance(json.loads(ast.literal_eval(literal)), dict | list)
    except (ValueError, SyntaxError, RecursionError):
        return False


def _is_text(literal: str) -> bool:
    return literal.removeprefix("b")[:1] in ("'", '"')


def edit_of(change: Change) -> TokenEdit:
    """The tokens that a value lost, and those that it gained."""
    old, new = (Counter(_TOKEN.findall(text)) for text in (change.old, change.new))
    return frozenset(old - new), frozenset(new - old)


def edit_within_a_text(found: Difference) -> TokenEdit | None:
    """The tokens that a text lost and gained. None unless most of it stayed as it was."""
    for change in found.changes[:1] if not found.errors_differ else ():
        old, new = (Counter(_TOKEN.findall(text)) for text in (change.old, change.new))
        kept = (old & new).total()
        if _is_text(change.old) and kept >= max(_FEWEST_KEPT, old.total() / 2):
            return edit_of(change)
    return None


def gained_tokens(found: Difference) -> frozenset[str]:
    """The tokens that its texts have only on the new side."""
    texts = (change for change in found.changes if _is_text(change.old))
    return frozenset(token for change in texts for token in edit_of(change)[1])


def lost_signs(found: Difference) -> set[str]:
    """The punctuation that its texts lost."""
    texts = (change for change in found.changes if _is_text(change.old))
    lost = {token for change in texts for token in edit_of(change)[0]}
    return {token for token in lost if not re.match(r"[\w\s'\"]", token)}


def lost_placeholders(found: Difference) -> bool:
    """Whether a word for a missing value has gone from a text or a list."""
    changes = (each for each in found.changes if each.old not in _PLACEHOLDERS)
    return any(edit_of(change)[0] & _PLACEHOLDERS for change in changes)


def texts_in(step: Step) -> set[str]:
    """The strings that its result holds, alone or in lists."""
    views = step.state | step.views
    literals = (text for view, text in views.items() if " for row in " not in view)
    return {found for text in literals for found in _STRING.findall(text)}


def effect_of(change: Change, found: Difference, known: set[str]) -> str | None:
    """What a changed view belongs to, such as `result`, `output`, `files` or `mock send`.

    `known` are the views that were there before the step.
    """
    view = change.view
    variable = re.match(r"(?:\w+\()?(\w*)", view)
    name = variable[1] if variable else ""
    if view.endswith(".call_count"):
        return f"mock {view.split('.')[-2]}"
    if view == PRINTED:
        return "output"
    if is_module_state(view):
        return f"module {view.rpartition('.')[2].partition('(')[0]}"
    if is_about_storage(view):
        return "storage sqlite_master" if "sqlite_master" in view else "storage st_mode"
    if "{}" in view:
        return "result"
    if column := re.search(r"SELECT (\w+) FROM (\w+)|row\.(\w+)\) for row in (\w+)", view):
        return f"table {' '.join(filter(None, column.groups()))}"
    if view.endswith((".read_text()", ".exists()", ".rglob('*'))")):
        return "files"
    if name in found.old.binds:
        return "result"
    is_container = f"len({name})" in known or f"{name}.shape" in known
    if is_container and view not in found.old.state:
        return "argument"
    is_assigned = name in found.old.state or f"len({name})" in found.old.state
    return "result" if is_assigned and not is_container else None
