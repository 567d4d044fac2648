"""Which differences could matter to a caller at all, and which of those are likely bugs."""

from traceback_bot.scenarios.records import WARNED, Difference, Error

# What wrong use gives, and a change may well stop giving. Other errors may be relied on.
_SLIPS = {
    *("TypeError", "AttributeError", "NameError", "UnboundLocalError", "IndexError", "ImportError"),
    *("ZeroDivisionError", "OverflowError", "RecursionError", "MemoryError", "AssertionError"),
    *("ModuleNotFoundError", "StopIteration", "Hung"),
}
_UNSURE = {"iterator", "guessed", "named"}  # tags of input that may be of the wrong type
_WRONG_TYPE = ("TypeError", "AttributeError")


def is_evidence(found: Difference, is_provided_for: bool = False) -> bool:
    """Whether a caller could mean the scenario, and could have relied on what the old code did."""
    tags, old, new = found.scenario.tags, found.old.error, found.new.error
    tags -= {"odd"} if is_provided_for else set()
    if _is_not_the_projects(found) or _comes_from_the_variation(found):
        return False
    if old and "<generator>" in found.new.state.values():  # its error is only put off
        return False
    if old and old.deliberate and old.name not in ("AssertionError", "NotImplementedError"):
        return "odd" not in tags or new is None
    if tags & {"odd", "huge"}:
        return False
    if old:
        return _is_fault(old) or (new is None and old.name not in _SLIPS and bool(old.place))
    if new is None or new.deliberate:
        return "iterator" not in tags or new is None
    if _is_fault(new):  # unless it has kept an earlier one
        return not found.new.met_a_fault and any(step.met_a_fault for step in found.new_run)
    if tags & _UNSURE and new.name in _WRONG_TYPE:
        return False
    return not ("garbled" in tags and new.name in ("ValueError", "OverflowError"))


def _comes_from_the_variation(found: Difference) -> bool:
    tags, old, new = found.scenario.tags, found.old.error, found.new.error
    if any(step.crashed and not _is_fault(step.error) for step in found.old_run[:-1]):
        return True
    # Only one of them calls the collaborator, which shows better when that does not raise.
    if found.old.met_a_fault != found.new.met_a_fault:
        return True
    caught = (c.new.strip("'") for c in found.changes if c.view.endswith(".exception).__name__"))
    if tags & _UNSURE and any(name in _WRONG_TYPE for name in caught):  # by click's runner
        return True
    # Garbled text may have several faults, and either version may well meet another one first.
    return bool("garbled" in tags and old and new and not new.is_hang and not found.changes)


def _is_not_the_projects(found: Difference) -> bool:
    """A warning, a check of the test's own whose figure was varied, or a framework's refusal."""
    errors, new = (found.old.error, found.new.error), found.new.error
    if any(error and error.name.endswith("Warning") for error in errors):
        return True
    if not found.errors_differ and found.changes and all(c.view == WARNED for c in found.changes):
        return True
    if new and is_a_check(new) and not new.place:
        return True
    is_refused = found.code("old") == found.code("new") not in (None, "0", "200")
    return is_refused and not found.old.marks and not found.new.marks


def is_likely_bug(found: Difference) -> bool:
    """A call that worked now crashes or hangs."""
    new = found.new.error
    is_server_error = found.code("new") == "500" != found.code("old")
    is_the_tests_own = found.code("old") != found.code("new") and not (new and new.place)
    return is_server_error or (not found.old.error and found.new.crashed and not is_the_tests_own)


def _is_fault(error: Error | None) -> bool:
    """One that a collaborator was made to raise."""
    return error is not None and error.message.strip("'") == "unavailable"


def is_a_check(error: Error | None) -> bool:
    return error is not None and error.name in ("AssertionError", "Failed")
