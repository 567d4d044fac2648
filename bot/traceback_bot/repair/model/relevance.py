"""Finds the API and the tests that prose is about, before there is any failing run to go by.

Files are ranked by their words first, so that only the best few of a large project are parsed.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from traceback_bot.domain.outline import Definition
from traceback_bot.issues.snippets import BUILTINS
from traceback_bot.repair.model.listing import Listing, Sources, words_in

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
    """Lists the source that the prose is about.

    `ran` are the functions that the bug is taken to run through, the likeliest first.
    """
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
        for statement in sources[package].outline.imports:
            if shown.intersection(statement.names):
                listing.add(package, statement.lines)
    listing.room = min(listing.room, tokens // 12)  # a budget is a cap, not a target
    for file in listing.files:
        for each in sources[file].outline.definitions:
            if "." not in each.qualname and not each.name.startswith("_"):
                listing.add_header(each)
    return listing.render()


def _definitions(sources: Sources, files: list[str], prose: str) -> list[Definition]:
    """The definitions that match the prose, the best first."""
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


def _scores(texts: Mapping[T, str], prose: str) -> dict[T, float]:
    """Scores each text against the prose, by Okapi BM25."""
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


def _written_as_code(prose: str) -> set[str]:
    words = re.findall(r"\.?\w+[(`]?", prose)
    return {word.strip(".(`") for word in words if re.search(r"^\.|[_(`]|.[A-Z]", word)}


def _add_described(listing: Listing, definition: Definition, leads: bool) -> None:
    """Adds the definition whole if it is short, and otherwise its header and docstring."""
    source = listing.sources[definition.file]
    short = len(source.abridged(definition, 0)) <= (_LONG_FUNCTION if leads else _SHORT_FUNCTION)
    if not (short and listing.add_whole(definition, _SUMMARY_LINES)):
        listing.add(definition.file, source.described(definition, _SUMMARY_LINES))
    owner = definition.qualname.rpartition(".")[0] or definition.qualname
    for constructor in source.named(f"{owner}.__init__"):
        listing.add_header(constructor)
    if leads:
        _add_dependencies(listing, definition)


def _add_dependencies(listing: Listing, definition: Definition) -> None:
    """Adds the constants that it reads and the functions that it calls, which often do the work."""
    source = listing.sources[definition.file]
    listing.add_names_used(definition)
    called = _api_in(source.text(range(source.docstring(definition).stop, definition.end_line + 1)))
    for function in source.outline.functions:
        if function.name in called and "<locals>" not in function.qualname:
            if len(source.abridged(function, 0)) <= _SHORT_FUNCTION:
                listing.add_whole(function, 4)
            listing.add_header(function)


def _api_in(code: str) -> set[str]:
    """The names that the code calls, and the constants that it reads."""
    return set(re.findall(r"\b\w+(?=\()|\b[A-Z][A-Z_]{2,}\b", code)) - BUILTINS


def _packages(files: list[str], shown: list[str]) -> list[str]:
    """The `__init__.py` files above those shown, since they give the public import paths."""
    inits = [file for file in files if file.endswith("/__init__.py")]
    return [i for i in inits if any(f.startswith(i.removesuffix("__init__.py")) for f in shown)]


def sample_tests(sources: Sources, prose: str, tokens: int, reaching: Collection[str] = ()) -> str:
    """Lists a few of the project's tests about the prose, with their helpers."""
    listing = Listing(sources, tokens)
    for test in tests_about(sources, prose, reaching):
        if listing.add_whole(test):
            listing.add_helpers(test)
    return listing.render()


def tests_about(sources: Sources, prose: str, reaching: Collection[str] = ()) -> list[Definition]:
    """Picks a few tests about the prose, from `reaching` if those are known to run the code."""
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


def file_and_function(test: str) -> tuple[str, str]:
    return test.partition("::")[0], test.partition("[")[0].rpartition("::")[2]
