"""What a test's own code says, as the probe reads it."""

from collections.abc import Iterable

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.workspace import Workspace


class Assertion(Frozen):
    text: str
    subject: str = ""  # the expression whose value is checked
    relation: str = ""
    expected: str = ""
    tolerances: dict[str, float] = {}  # larger is looser
    specific: bool = True  # false for `assert True`, `is not None` and the like


class Listed(Frozen):
    """A test function, a helper, or the module itself under the name ""."""

    name: str
    line: int
    source: str
    fingerprint: str  # of the code, without its name, comments or layout
    is_test: bool
    assertions: tuple[Assertion, ...] = ()
    calls: tuple[str, ...] = ()  # the names that it calls
    whole_calls: tuple[str, ...] = ()  # a fingerprint of each call, with its arguments
    values: tuple[str, ...] = ()  # its literals
    skips: tuple[str, ...] = ()
    xfails: tuple[str, ...] = ()
    reads_source: bool = False


class Inspection(Frozen):
    """What some tests' code shows, taken together."""

    source: str
    asserts_result: bool
    reads_source: bool


def inspect_tests(workspace: Workspace, patch: Patch, tests: Iterable[str]) -> Inspection:
    """The tests' source, and whether any asserts an exact result or reads the code's text."""
    sources, asserts, reads = [], False, False
    listings: dict[str, dict[str, Listed]] = {}
    for test in dict.fromkeys(map(function_of, tests)):
        file, _, name = test.partition("::")
        if file not in listings:
            listings[file] = list_tests(workspace, file, patch)
        if entry := listings[file].get(name):
            sources.append(entry.source)
            asserts |= any(found.specific for found in with_helpers(entry, listings[file]))
            reads |= entry.reads_source
        else:  # a doctest, or a test that a base class or a plug-in supplies
            asserts |= workspace.kind(file) != "test" or not name.rpartition("::")[2].startswith(
                "test"
            )
    return Inspection(source="\n\n".join(sources), asserts_result=asserts, reads_source=reads)


def list_tests(workspace: Workspace, file: str, patch: Patch) -> dict[str, Listed]:
    """A file's functions by `Class::function`. Empty if it is missing or does not parse."""
    text = workspace.read(file, patch)
    entries = (
        workspace.ask("syntax.review.functions", text=text) if text and file.endswith(".py") else []
    )
    return {entry["name"]: Listed.model_validate(entry) for entry in entries}


def with_helpers(entry: Listed, listing: dict[str, Listed]) -> tuple[Assertion, ...]:
    """A test's assertions, and those of the helpers in its file that it calls."""
    helpers = [
        other
        for name, other in listing.items()
        if not other.is_test and name.rpartition("::")[2] in entry.calls
    ]
    return tuple(assertion for part in (entry, *helpers) for assertion in part.assertions)


def function_of(test: str) -> str:
    """A test's id without its parameters."""
    file, separator, name = test.partition("::")
    return file + separator + name.partition("[")[0]
