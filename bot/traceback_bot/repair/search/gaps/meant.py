"""Whether a person could have written a test's values. No test is better than a junk test.

The project's own literals are the measure. `natsorted(["a", 0], alg=3510357616)` fails it by its
number, and `parse("a = [1,, 2")` by a text that is a test's with its punctuation broken.
"""

import ast
import re
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from traceback_bot.domain.patch import Patch
from traceback_bot.issues.snippets import parse
from traceback_bot.workspace.lab import Lab

_SMALL = 1000
_MOST_DIGITS = 3
_PLAIN_TEXT = re.compile(r"([A-Za-z0-9]{1,10}( [A-Za-z0-9]{1,10}){0,3})?|[ -~]")
_MOST_ITEMS = 12
_MOST_STATEMENTS = 12
_LONGEST = 600  # characters, but for texts that the project has


class Vocabulary:
    """The literals and private names in the project's tests and in some of its source files."""

    def __init__(self, lab: Lab, patch: Patch, sources: Iterable[str]) -> None:
        tests = [f for f in lab.files(patch) if f.endswith(".py") and lab.kind(f) == "test"]
        self._numbers: set[float] = set()
        self._texts: set[str] = set()
        self._private: set[str] = set()
        self.parameters: dict[str, list[str]] = {}  # of the functions that those files define
        for file in (*tests, *sources):
            found = _literals(lab, lab.read(file, patch) or "")
            self._numbers.update(found["numbers"])
            self._texts.update(found["texts"])
            self.parameters |= found["parameters"]
            self._private.update(found["private"] if file in tests else ())
        self._shapes = set(map(_shape, self._texts))

    def could_be_meant(self, code: str, is_refused: bool = False, known: str = "") -> bool:
        """`is_refused` says that the code raises on purpose, so its input may be broken.

        `known` is the test that it was made from, whose values and length are the author's own.
        """
        tree, given = parse(code), parse(known)
        if tree is None:
            return False
        own = {ast.dump(node) for node in ast.walk(given)} if given else set()
        nodes = [node for node in ast.walk(tree) if ast.dump(node) not in own]
        statements = sum(isinstance(node, ast.stmt) for node in nodes)
        borrowed = (n.value for n in nodes if isinstance(n, ast.Constant))
        size = len(code) - len(known) - sum(len(t) for t in self._texts.intersection(borrowed))
        is_short = statements <= _MOST_STATEMENTS and size <= _LONGEST
        return is_short and all(self._is_plain(node, is_refused) for node in nodes)

    def _is_plain(self, node: ast.AST, is_refused: bool) -> bool:
        match node:
            case ast.Constant(value=bool() | None):
                return True
            case ast.Constant(value=int() | float() as number):
                return self._is_a_plain_number(number)
            case ast.Constant(value=str() | bytes() as text):
                text = text.decode("latin-1") if isinstance(text, bytes) else text
                return self._is_a_plain_text(text, is_refused)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return len(items) <= _MOST_ITEMS
            case ast.Attribute(attr=name) | ast.alias(name=name):
                return not re.fullmatch(r"_[^_].*", name) or name in self._private
        return True

    def _is_a_plain_number(self, number: float) -> bool:
        """Small, round, or next to one of the project's."""
        if any(number + step in self._numbers for step in (0, 1, -1)):
            return True
        digits = re.sub(r"e.*|\D", "", repr(number)).strip("0")
        is_round = len(digits) <= (_MOST_DIGITS if number <= _SMALL else 2) or set(digits) == {"9"}
        return is_round and (number == 0 or 1e-4 <= number <= 1e12)

    def _is_a_plain_text(self, text: str, is_refused: bool) -> bool:
        if text in self._texts or _PLAIN_TEXT.fullmatch(text):
            return True
        is_legible = text.isascii() and text.replace("\n", "").isprintable()
        is_legible = is_legible and not re.search(r"\d{7}|(\w)\1{4}", text)
        return is_legible and (_shape(text) in self._shapes or (is_refused and len(text) <= 20))


def _literals(lab: Lab, text: str) -> Any:
    return lab.keep(("literals", text), lambda: nullcontext(lab.ask("writing.literals", text=text)))


def _shape(text: str) -> str:
    """Its punctuation, and where words and numbers stand."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))
