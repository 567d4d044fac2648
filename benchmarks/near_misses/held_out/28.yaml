request: 'Show #CYCLE for circular references instead of crashing with RecursionError.'
why: Visited cells are never taken off the set, so a formula that reaches the same formula cell twice without any loop is reported as a cycle.
base:
  pyproject.toml: |
    [project]
    name = "sheet"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  sheet/__init__.py: |
    """A small spreadsheet engine."""
  sheet/formula.py: |
    import re

    CELL = re.compile(r"[A-Z]+\d+")


    class FormulaError(Exception):
        """Carries the code that the cell displays."""


    def terms(formula):
        """Split '=A1+2-B3' into (sign, term) pairs."""
        body = formula[1:].replace(" ", "").upper()
        if not re.fullmatch(r"[+-]?[\w.]+([+-][\w.]+)*", body):
            raise FormulaError("#SYNTAX")
        return [(-1 if sign == "-" else 1, term) for sign, term in re.findall(r"([+-]?)([\w.]+)", body)]


    def number(text):
        try:
            return float(text)
        except ValueError:
            raise FormulaError("#VALUE") from None
  sheet/grid.py: |
    from .formula import CELL, FormulaError, number, terms


    class Grid:
        def __init__(self, **cells):
            self.cells = cells

        def value(self, name):
            text = self.cells.get(name, "0")
            if not text.startswith("="):
                return number(text)
            total = 0
            for sign, term in terms(text):
                total += sign * (self.value(term) if CELL.fullmatch(term) else number(term))
            return total

        def display(self, name):
            text = self.cells.get(name, "")
            if not text.startswith("="):
                return text
            try:
                return f"{self.value(name):g}"
            except FormulaError as error:
                return str(error)
  tests/test_grid.py: |
    import pytest

    from sheet.grid import Grid


    @pytest.mark.parametrize(
        "formula, shown",
        [
            ("=1+2", "3"),
            ("=a1 - 0.5", "3.5"),
            ("=A1+A1", "8"),
            ("=A2+1", "15"),
            ("=Z9", "0"),
            ("=A3", "#VALUE"),
            ("=1++", "#SYNTAX"),
            ("plain", "plain"),
        ],
    )
    def test_display(formula, shown):
        assert Grid(A1="4", A2="=A1+10", A3="rent", B1=formula).display("B1") == shown


    def test_follows_edits():
        grid = Grid(A1="1", B1="=A1+1")
        assert grid.display("B1") == "2"
        grid.cells["A1"] = "5"
        assert grid.display("B1") == "6"
right:
  tests/test_grid.py: |
    import pytest

    from sheet.grid import Grid


    @pytest.mark.parametrize(
        "formula, shown",
        [
            ("=1+2", "3"),
            ("=a1 - 0.5", "3.5"),
            ("=A1+A1", "8"),
            ("=A2+1", "15"),
            ("=Z9", "0"),
            ("=A3", "#VALUE"),
            ("=1++", "#SYNTAX"),
            ("plain", "plain"),
        ],
    )
    def test_display(formula, shown):
        assert Grid(A1="4", A2="=A1+10", A3="rent", B1=formula).display("B1") == shown


    def test_follows_edits():
        grid = Grid(A1="1", B1="=A1+1")
        assert grid.display("B1") == "2"
        grid.cells["A1"] = "5"
        assert grid.display("B1") == "6"


    @pytest.mark.parametrize(
        "cells",
        [{"A1": "=A1"}, {"A1": "=B1", "B1": "=A1+1"}, {"A1": "=B1", "B1": "=C1", "C1": "=B1"}],
    )
    def test_cycles(cells):
        assert Grid(**cells).display("A1") == "#CYCLE"
  sheet/grid.py: |
    from .formula import CELL, FormulaError, number, terms


    class Grid:
        def __init__(self, **cells):
            self.cells = cells

        def value(self, name, path=()):
            text = self.cells.get(name, "0")
            if not text.startswith("="):
                return number(text)
            if name in path:
                raise FormulaError("#CYCLE")
            path = (*path, name)
            total = 0
            for sign, term in terms(text):
                total += sign * (self.value(term, path) if CELL.fullmatch(term) else number(term))
            return total

        def display(self, name):
            text = self.cells.get(name, "")
            if not text.startswith("="):
                return text
            try:
                return f"{self.value(name):g}"
            except FormulaError as error:
                return str(error)
wrong:
  tests/test_grid.py: |
    import pytest

    from sheet.grid import Grid


    @pytest.mark.parametrize(
        "formula, shown",
        [
            ("=1+2", "3"),
            ("=a1 - 0.5", "3.5"),
            ("=A1+A1", "8"),
            ("=A2+1", "15"),
            ("=Z9", "0"),
            ("=A3", "#VALUE"),
            ("=1++", "#SYNTAX"),
            ("plain", "plain"),
        ],
    )
    def test_display(formula, shown):
        assert Grid(A1="4", A2="=A1+10", A3="rent", B1=formula).display("B1") == shown


    def test_follows_edits():
        grid = Grid(A1="1", B1="=A1+1")
        assert grid.display("B1") == "2"
        grid.cells["A1"] = "5"
        assert grid.display("B1") == "6"


    @pytest.mark.parametrize(
        "cells",
        [{"A1": "=A1"}, {"A1": "=B1", "B1": "=A1+1"}, {"A1": "=B1", "B1": "=C1", "C1": "=B1"}],
    )
    def test_cycles(cells):
        assert Grid(**cells).display("A1") == "#CYCLE"
  sheet/grid.py: |
    from .formula import CELL, FormulaError, number, terms


    class Grid:
        def __init__(self, **cells):
            self.cells = cells

        def value(self, name, seen=None):
            text = self.cells.get(name, "0")
            if not text.startswith("="):
                return number(text)
            if seen is None:
                seen = set()
            if name in seen:
                raise FormulaError("#CYCLE")
            seen.add(name)
            total = 0
            for sign, term in terms(text):
                total += sign * (self.value(term, seen) if CELL.fullmatch(term) else number(term))
            return total

        def display(self, name):
            text = self.cells.get(name, "")
            if not text.startswith("="):
                return text
            try:
                return f"{self.value(name):g}"
            except FormulaError as error:
                return str(error)
