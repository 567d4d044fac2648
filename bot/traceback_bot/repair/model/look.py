"""Finds source for a model: what a report's prose is about, and what the model asks to see.

Files are ranked by their words first, so that only the best few of a large project are parsed.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.issues.snippets import BUILTINS
from traceback_bot.llm.request import clip, estimate_tokens
from traceback_bot.repair.model.listing import Listing, Sources, words_in
from traceback_bot.repair.model.prompt import fenced
from traceback_bot.repair.model.replies import Malformed

# Finds the API and the tests that prose is about, before there is any failing run to go by.

T = TypeVar("T")
_FILES_PARSED = 16
_DESCRIBED = 16
_LEADING = 4  # these are shown whole even when long
_SUMMARY_LINES = 30
_SHORT_FUNCTION, _LONG_FUNCTION = 25, 110  # lines
_SAMPLE_TESTS = 4
_LONGEST_SAMPLE = 40  # lines
_NOISE = 0.25  # of the best score
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def api_listing(sources: Sources, prose: str, tokens: int, ran: Sequence[Definition] = ()) -> str:
    """`ran` are the functions that the bug is taken to run through, the likeliest first."""
    files = sources.source_files()
    ranked = _definitions(sources, files, prose)
    listing = Listing(sources, tokens * 5 // 8)
    for definition in ran[:_DESCRIBED]:
        if listing.add_whole(definition, _SUMMARY_LINES) or listing.add_whole(definition, 1):
            listing.add_names_used(definition)
    listing.room += tokens // 8
    if ran:  # a match of words that never ran is most often chance
        ranked = [each for n, each in enumerate(ranked) if n < _LEADING or each in ran]
    for rank, definition in enumerate(ranked[:_DESCRIBED]):
        _add_described(listing, definition, leads=rank < _LEADING and definition.kind != "class")
    listing.room += tokens // 4
    shown = {part for each in (*ranked[:_DESCRIBED], *ran) for part in each.qualname.split(".")}
    for package in _packages(files, listing.files):
        for lines, names in sources[package].imports.items():
            if names & shown:
                listing.add(package, lines)
    listing.room = min(listing.room, tokens // 12)  # a budget is a cap, not a target
    for file in listing.files:
        for each in sources[file].outline.definitions:
            if "." not in each.qualname and not each.name.startswith("_"):
                listing.add_header(each)
    return listing.render()


def _add_described(listing: Listing, definition: Definition, leads: bool) -> None:
    """Whole if it is short, and otherwise its header and docstring."""
    source = listing.sources[definition.file]
    short = len(source.abridged(definition, 0)) <= (_LONG_FUNCTION if leads else _SHORT_FUNCTION)
    if not (short and listing.add_whole(definition, _SUMMARY_LINES)):
        listing.add(definition.file, source.described(definition, _SUMMARY_LINES))
    owner = definition.qualname.rpartition(".")[0] or definition.qualname
    for constructor in source.named(f"{owner}.__init__"):
        listing.add_header(constructor)
    if leads:
        _add_workings(listing, definition)


def _add_workings(listing: Listing, definition: Definition) -> None:
    """The constants that it reads and the functions that it calls, which often do the work."""
    source = listing.sources[definition.file]
    listing.add_names_used(definition)
    called = _api_in(source.text(range(source.docstring(definition).stop, definition.end_line + 1)))
    for function in source.outline.functions:
        if function.name in called and "<locals>" not in function.qualname:
            if len(source.abridged(function, 0)) <= _SHORT_FUNCTION:
                listing.add_whole(function, 4)
            listing.add_header(function)


def sample_tests(sources: Sources, prose: str, tokens: int, reaching: Collection[str] = ()) -> str:
    listing = Listing(sources, tokens)
    for test in tests_about(sources, prose, reaching):
        if listing.add_whole(test):
            listing.add_helpers(test)
    return listing.render()


def file_and_function(test: str) -> tuple[str, str]:
    return test.partition("::")[0], test.partition("[")[0].rpartition("::")[2]


def tests_about(sources: Sources, prose: str, reaching: Collection[str] = ()) -> list[Definition]:
    """A few, from among `reaching` if those are known to run the code in question."""
    files = [file for file in sources.python_files() if sources.workspace.kind(file) == "test"]
    known = set(map(file_and_function, reaching))
    files = sorted({file for file, _ in known}.intersection(files)) or files
    running = [
        each
        for file in files[:_FILES_PARSED]
        if known
        for each in sources[file].outline.functions
        if (file, each.name) in known
    ]
    tests = [
        each
        for each in dict.fromkeys([*_definitions(sources, files, prose), *running])
        if each.name.startswith("test") and each.kind != "class"
        if len(each.lines) <= _LONGEST_SAMPLE
    ]
    # A test that uses what the report names, the rarer the better, teaches the most.
    named = _written_as_code(prose)
    used = {test: named & _api_in(sources[test.file].text(test.lines)) for test in tests}
    users = Counter(name for names in used.values() for name in names)
    tests.sort(key=lambda test: -math.fsum(1 / users[name] for name in used[test]))
    return ([test for test in tests if (test.file, test.name) in known] or tests)[:_SAMPLE_TESTS]


def _definitions(sources: Sources, files: list[str], prose: str) -> list[Definition]:
    by_file = _scores({file: f"{file} {sources.read(file)}" for file in files}, prose)
    named = words_in(prose)
    for file in files:  # a long file that defines what the report names must not be passed over
        defined = set(re.findall(r"(?:def|class) (\w+)", sources.read(file)))
        by_file[file] *= 1 + min(3, len(defined & named)) / 2
    texts: dict[Definition, str] = {}
    for file in sorted(files, key=lambda file: -by_file[file])[:_FILES_PARSED]:
        source = sources[file]
        for each in source.outline.definitions:
            if "<locals>" not in each.qualname or each.name.startswith("test"):
                stop = source.docstring(each).stop if each.kind == "class" else each.end_line + 1
                label = f"{each.qualname} {each.summary} "
                texts[each] = label * 3 + source.text(range(each.line, stop))
    scores = _scores(texts, prose)
    best = max(scores.values(), default=0)
    written_as_code = _written_as_code(prose)
    for each in scores:
        if each.name in named:
            scores[each] += best * (1 if each.name in written_as_code else 0.2)
        if re.search(r"(^|\.)_[^_]", each.qualname):
            scores[each] *= 0.5
    least = _NOISE * max(scores.values(), default=0)
    relevant = [each for each in scores if scores[each] >= least]
    return sorted(relevant, key=lambda each: -scores[each])


def _written_as_code(prose: str) -> set[str]:
    words = re.findall(r"\.?\w+[(`]?", prose)
    return {word.strip(".(`") for word in words if re.search(r"^\.|[_(`]|.[A-Z]", word)}


def _api_in(code: str) -> set[str]:
    """What it calls, and the constants that it reads."""
    return set(re.findall(r"\b\w+(?=\()|\b[A-Z][A-Z_]{2,}\b", code)) - BUILTINS


def _scores(texts: Mapping[T, str], prose: str) -> dict[T, float]:
    """Okapi BM25."""
    query = set(_terms(prose))
    counts = {key: _terms(text) for key, text in texts.items()}
    holders = Counter(term for terms in counts.values() for term in query & terms.keys())
    usual = sum(terms.total() for terms in counts.values()) / max(1, len(counts)) or 1
    scores = {}
    for key, terms in counts.items():
        damping = 1.2 * (0.25 + 0.75 * terms.total() / usual)
        scores[key] = math.fsum(
            math.log(1 + (len(counts) - holders[term] + 0.5) / (holders[term] + 0.5))
            * terms[term]
            / (terms[term] + damping)
            for term in query & terms.keys()
        )
    return scores


def _terms(text: str) -> Counter[str]:
    terms: Counter[str] = Counter()
    for word, count in Counter(re.findall(r"\w{2,60}", text)).items():
        for term in _stems(word):
            terms[term] += count
    return terms


@lru_cache(maxsize=50_000)
def _stems(word: str) -> frozenset[str]:
    """`parseDates` gives `parsedat`, `pars` and `dat`, and so meets `parse_date` and `parsing`."""
    parts = [word.replace("_", ""), *_PARTS.findall(word)]
    return frozenset(re.sub(r"(?<=\w{3})(ing|ed|es|er|e|s)$", "", p.lower()) for p in parts)


def _packages(files: list[str], shown: list[str]) -> list[str]:
    """The `__init__.py` files above those shown, since they give the public import paths."""
    inits = [file for file in files if file.endswith("/__init__.py")]
    return [i for i in inits if any(f.startswith(i.removesuffix("__init__.py")) for f in shown)]


# Answers a model's request to see more source, or to search it.

_MOST_NAMES = 12
_MOST_MATCHES = 12
_DOCSTRING_LINES = 60


def look(sources: Sources, names: Sequence[str], tokens: int) -> str:
    names = [name.strip() for name in names if name.strip()][:_MOST_NAMES]
    if not names:
        raise Malformed('The action "look" needs "names": a list of what to show.')
    listing, notes = Listing(sources, 0), []
    for position, name in enumerate(names):
        # The first may take more than its share, but not so much that the others get nothing.
        reserved = (len(names) - position - 1) * tokens // (2 * len(names))
        listing.room += tokens - reserved if position == 0 else tokens // (2 * len(names))
        notes.append(_show(listing, name))
    return "\n\n".join(filter(None, [listing.render(), *notes]))


def search(sources: Sources, texts: Sequence[str], tokens: int) -> str:
    """Each line that holds one of the texts, under the name of what it lies in."""
    texts = [text for text in texts if text.strip()][:_MOST_NAMES]
    if not texts:
        raise Malformed('The action "search" needs "names": a list of texts to find.')
    either = (re.escape(t) if t != t.lower() else f"(?i:{re.escape(t)})" for t in texts)
    wanted = re.compile("|".join(either))
    others = [file for file in sources.workspace.files(sources.patch) if not file.endswith(".py")]
    rows, heading, left_out = [], "", 0
    for file in [*_source_first(sources), *others]:
        whole = sources.read(file)
        if not wanted.search(whole) or not _may_show(sources, file):
            continue
        for number, line in enumerate(split_lines(whole), 1):
            if not wanted.search(line):
                continue
            if tokens <= 0:
                left_out += 1
                continue
            inside = sources[file].outline.at(number).qualname if file.endswith(".py") else ""
            place = f"{file} {inside}".strip()
            rows.append(f"{place}\n" * (place != heading) + f"    {line.strip()[:160]}")
            heading, tokens = place, tokens - estimate_tokens(rows[-1])
    more = f"\n{left_out} more lines match; search for something rarer." if left_out else ""
    return fenced("\n".join(rows), "text") + more if rows else "No line holds any of those texts."


def _may_show(sources: Sources, file: str) -> bool:
    """Other files can hold secrets, or the report with its sealed cases."""
    touching = Patch.of(Edit(file=file, start=0, end=0, text=" "))
    return file.endswith(".py") or not sources.workspace.forbidden(touching)


def find_file(sources: Sources, name: str) -> str | None:
    """By its path, the end of its path, or its module's name."""
    files = sources.workspace.files(sources.patch)
    name = name.replace("\\", "/").removeprefix("./")
    if name in files:
        return name
    dotted = name.replace(".", "/")
    endings = tuple(f"/{end}" for end in (name, f"{dotted}.py", f"{dotted}/__init__.py"))
    found = [file for file in files if f"/{file}".endswith(endings)]
    return found[0] if len(found) == 1 else None


def find_definitions(sources: Sources, name: str) -> list[Definition]:
    """`name` may start with a path and a colon, or with a module's name."""
    place, _, dotted = name.removesuffix("()").replace("::", ":").rpartition(":")
    parts = dotted.split(".")
    declared = re.compile(rf"\b(def|class)\s+{re.escape(parts[-1])}\b")
    only = find_file(sources, place) if place else None
    files = [file for file in _source_first(sources) if only in (None, file)]
    files = [file for file in files if declared.search(sources.read(file))][: 3 * _MOST_MATCHES]
    for start in range(len(parts)):
        module = find_file(sources, ".".join(parts[:start])) if start else None
        qualname = ".".join(parts[start:])
        if found := [d for f in files for d in sources[f].named(qualname)]:
            return ([each for each in found if each.file == module] or found)[:_MOST_MATCHES]
    return []


def _show(listing: Listing, name: str) -> str:
    """Adds it to the listing, and says what could not be shown."""
    sources = listing.sources
    definitions = (
        [] if name.endswith(".py") and ":" not in name else find_definitions(sources, name)
    )
    file = None if definitions else find_file(sources, name)
    if file and not file.endswith(".py"):
        if not _may_show(sources, file):
            return f"{file} is not shown: it is neither Python nor a file that may change."
        text = clip(sources.read(file), listing.room // 2)
        listing.room //= 2
        return f"{file}\n{fenced(text)}"
    if file:
        definitions = [sources[file].outline.module]
    if not definitions:
        return _show_text(listing, name)
    if all([_show_definition(listing, definition) for definition in definitions]):  # noqa: C419
        return ""
    return f"`{name}` did not fit whole: look at its parts by name, or by text that they hold."


def _show_definition(listing: Listing, definition: Definition) -> bool:
    if listing.add_whole(definition, _DOCSTRING_LINES) or listing.add_whole(definition, 1):
        listing.add_names_used(definition)
        return True
    if definition.kind in ("module", "class"):
        listing.add_outline(definition)
    else:
        _add_start(
            listing, definition.file, listing.sources[definition.file].abridged(definition, 1)
        )
    return False


def _add_start(listing: Listing, file: str, lines: Sequence[int]) -> None:
    while lines and not listing.add(file, lines):
        lines = lines[: len(lines) * 3 // 4]


def _show_text(listing: Listing, text: str) -> str:
    sources, count = listing.sources, 0
    for file in _source_first(sources):
        matches = sources.read(file).count(text)
        if matches and count < _MOST_MATCHES:
            source = sources[file]
            for constant in source.outline.constants:
                if text in (constant.name, constant.qualname):
                    _add_start(listing, file, constant.lines)
            lines = [number for number, line in enumerate(source.lines, 1) if text in line]
            listing.add_around(file, lines[: _MOST_MATCHES - count], 12 if matches == 1 else 3)
        count += matches
    if not count:
        return f"Nothing in the project's Python files is named or holds `{text[:200]}`."
    return f"`{text[:200]}` occurs {count} times; these are the first." * (count > _MOST_MATCHES)


def _source_first(sources: Sources) -> list[str]:
    return sorted(sources.python_files(), key=lambda file: sources.workspace.kind(file) != "source")
