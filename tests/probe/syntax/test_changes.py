import pytest

from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.workspace import syntax
from traceback_probe.syntax import ops

OLD = '''\
import os
RATE = 2

class Shop:
    @cached
    def price(self, amount: int, member):
        """What it costs.

        In full.
        """
        if amount > 100 and member:
            amount = amount * 22 - 5
        self.count()
        return amount + other
'''


def of_change(old, new):
    return ops.mutants_of_change("m.py", OLD, OLD.replace(old, new))["mutants"]


def changed(old, new):
    return [each["qualname"] for each in ops.changed_functions("m.py", OLD, OLD.replace(old, new))]


def test_a_changed_comparison_brings_in_its_whole_condition_and_no_more():
    found = of_change("> 100", ">= 100")
    assert {m["line"] for m in found} == {11}
    assert {("100", "99"), ("and", "or")} < {(m["original"], m["replacement"]) for m in found}
    removals = {m["replacement"] for m in found if m["removes_condition"]}
    assert removals == {"True", "False", "member"}


def test_a_changed_number_has_only_its_own_mutants():
    assert [m["replacement"] for m in of_change("22", "23")] == ["24", "22"]


@pytest.mark.parametrize(
    ("entries", "mutated"),
    [
        ("'a': 1, 'new': 2, 'b': 1, 'c': 1", {"'new'", "2"}),
        ("'a': 1, 'b': 7, 'c': 1", {"7"}),
        ("'a': 1, 'c': 1", {"'a'", "'c'", "1"}),
    ],
)
def test_a_table_has_the_mutants_of_its_changed_entries(entries, mutated):
    old, new = "T = {'a': 1, 'b': 1, 'c': 1}\n", f"T = {{{entries}}}\n"
    found = ops.mutants_of_change("m.py", old, new)["mutants"]
    assert {m["original"] for m in found if "{" not in m["original"]} == mutated


def test_a_changed_name_borrows_those_of_the_expression_around_it():
    assert [m["replacement"] for m in of_change("+ other", "+ member")] == ["None", "-"]


def test_a_pure_deletion_has_those_of_its_function():
    assert {m["line"] for m in of_change("        self.count()\n", "")} == {11, 12, 13}


def test_a_statement_that_only_moved_under_a_guard_has_none():
    found = of_change("        self.count()", "        if member:\n            self.count()")
    assert {m["original"] for m in found} == {"member"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("What it costs", "The price"),
        ("amount: int", "amount: float"),
        ("amount > 100 and member", "(amount > 100  # large\n            and member)"),
        ("RATE = 2", "from typing import Final\nRATE: Final = 0x2"),
        ("\n", "\r\n"),
        ("RATE = 2", "RATE = 2\n__version__ = '2.0'\n__version_info__ = (2, 0)"),
    ],
)
def test_prose_types_and_layout_are_no_change(old, new):
    assert changed(old, new) == []
    assert of_change(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("RATE = 2", "RATE = 2.0", ["<module>"]),
        ("import os", "import sys", ["<module>"]),
        ("RATE = 2", "RATE = 2\n__version__ = read_version()", ["<module>"]),
        ("    @cached\n", "", ["Shop.price"]),
        ("member):", "member=True):", ["Shop.price"]),
        ("        self.count()\n", "", ["Shop.price"]),
        ("class Shop:\n", "class Shop:\n    def new(self): return 1\n", ["Shop.new"]),
        ("class Shop:", "class Store:", ["Store.price", "<module>"]),
    ],
)
def test_changed_functions(old, new, expected):
    assert changed(old, new) == expected


def test_the_workspace_reads_each_version_through_the_probe(make_project):
    repo = make_project({"shop.py": OLD, "broken.py": "def f(:\n", "notes.txt": "a = 1\n"})
    patch = Patch.of(Edit.between("shop.py", OLD, OLD.replace("22", "23")))
    with workspace_on(repo) as workspace:
        outline = syntax.outline(workspace, "shop.py")
        price = outline.at(12)
        assert (price.qualname, price.kind, price.lines) == ("Shop.price", "method", range(5, 15))
        assert OLD[price.start : price.end].startswith("    @cached\n")
        assert price.signature == "def price(self, amount: int, member)"
        assert price.summary == "What it costs."
        assert ([each.names for each in outline.imports], outline.constants[0].name) == (
            [("os",)],
            "RATE",
        )
        assert syntax.changed_functions(workspace, NO_CHANGE, patch, patch.files) == (price,)
        assert len(syntax.mutants_of_change(workspace, NO_CHANGE, patch, patch.files)) == 2

        on_line = syntax.mutants(
            workspace, patch, workspace.files(), {"shop.py": [2], "broken.py": [1]}
        )
        assert [mutant.replacement for mutant in on_line] == ["3", "1"]
        assert any("broken.py" in caveat for caveat in workspace.not_checked)
        assert "outside function" in syntax.syntax_error(workspace, "a.py", "return 1")
        assert syntax.syntax_error(workspace, "a.py", OLD) is None
