"""Does a patch keep to the files that it may change?"""

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.workspace.lab import Lab


def out_of_bounds(lab: Lab, repair: Patch, on: Patch = NO_CHANGE) -> tuple[str, ...]:
    """`on` adds tests. Whatever a proposer calls its edits, they are judged as a repair."""
    return tuple(lab.forbidden(on.tagged("done_test") + repair.tagged("repair")))


def more_than_tests(lab: Lab, tests: Patch, on: Patch = NO_CHANGE) -> str:
    """Why `tests` is more than an addition to test modules, or nothing."""
    for file in tests.files:
        if refusal := lab.unwritable(file, on + tests) or lab.allowed.refuse_test(file):
            return refusal
    if any(edit.deletes_file or edit.end > edit.start for edit in tests.edits):
        return "It changes existing lines, and may only add."
    return ""


def split_repair(lab: Lab, repair: Patch) -> tuple[Patch, Patch]:
    """The edits to source, and the edits to tests, which the user must have allowed."""
    in_tests = [edit for edit in repair.edits if lab.kind(edit.file) == "test"]
    in_source = [edit for edit in repair.edits if lab.kind(edit.file) != "test"]
    return Patch.of(*in_source).tagged("repair"), Patch.of(*in_tests).tagged("flagged")
