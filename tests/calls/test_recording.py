import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls import evaluate, record_calls, record_evidence
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.workspace.syntax import outline

FILES = {
    "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['src']\n",
    "src/store/__init__.py": "from store.core import Shelf, Size, evens, fill, label, total\n",
    "src/store/core.py": """
        import enum, functools

        class Size(enum.Enum):
            BIG = 2

        def logged(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper

        def _weigh(item):
            weight = len(str(item))
            return weight

        class Shelf:
            def __init__(self, limit, clock=None):
                self.limit, self.clock, self.items = limit, clock, {}

            def __setitem__(self, key, item):
                self.items[key] = item

            def __len__(self):
                return len(self.items)

            @classmethod
            def small(cls):
                return cls(1)

            @property
            def load(self):
                return sum(map(_weigh, self.items.values())) + (self.clock() if self.clock else 0)

        @logged
        def total(items, key=None, *, start=0):
            return start + sum(_weigh(key(item) if key else item) for item in items)

        @logged
        def label(thing):
            return _weigh(thing)

        def evens(items):
            for item in items:
                if _weigh(item) % 2 == 0:
                    yield item

        def fill(items):
            items.append(_weigh(items))

        def spin(limit):
            count = 0
            while count != limit:
                count += 2
        """,
    "tests/test_store.py": """
        import datetime, decimal, pytest
        from store import *
        from store.core import spin

        STEP = 3

        def shout(text):
            return text * STEP

        class Clock:
            def __init__(self):
                self.now = 0
            def __call__(self):
                return self.now
            def tick(self):
                self.now += 1

        @pytest.fixture
        def shelf():
            return Shelf.small()

        def test_object(shelf):
            unrelated = Shelf(9)
            shelf["a"] = "tea"
            unrelated["b"] = "cake"
            assert len(shelf) == 1
            assert shelf.load == 3

        def test_helper_class():
            clock = Clock()
            shelf = Shelf(2, clock)
            shelf[1] = 10
            clock.tick()
            assert shelf.load == 3

        def test_functions():
            assert total(["ab"], key=shout, start=1) == 7
            assert total([1], lambda n: n * 100) == 3

        @pytest.mark.parametrize("thing", [
            Size.BIG, decimal.Decimal("1.5"), datetime.date(2020, 1, 2), float("inf"), Shelf(4),
        ])
        def test_values(thing):
            assert label(thing)

        def test_generator():
            assert list(evens(iter(["ab", "c"]))) == ["ab"]

        def test_changed_argument():
            fill([1])

        def test_unwritable():
            assert total(n for n in [12]) == 2

        def test_hang():
            spin(3)
        """,
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("store"), FILES)) as workspace:
        yield workspace


def functions(workspace, *names):
    return [
        each for each in outline(workspace, "src/store/core.py").functions if each.name in names
    ]


def recorded(workspace, test):
    return record_calls(
        workspace, NO_CHANGE, [f"tests/test_store.py::{test}"], functions(workspace, "_weigh")
    )


def results(workspace, calls):
    return [each.describe() for each in evaluate(workspace, NO_CHANGE, calls, generated=True)]


def test_an_object_is_made_again_by_the_calls_that_made_it(workspace):
    public, private = recorded(workspace, "test_object")
    assert public.setup == "from store import Shelf\nshelf = Shelf.small()\nshelf['a'] = 'tea'"
    assert (public.expression, private.expression) == ("shelf.load", "_weigh('tea')")
    assert results(workspace, [public, private]) == ["3", "3"]


def test_the_tests_own_helpers_are_copied_and_replayed(workspace):
    assert results(workspace, recorded(workspace, "test_helper_class")[:1]) == ["3"]
    calls = [call for call in recorded(workspace, "test_functions") if "total" in call.expression]
    assert sorted(results(workspace, calls)) == ["3", "7"]


def test_values_that_are_no_literals_are_written_as_source(workspace):
    calls = [call for call in recorded(workspace, "test_values") if "label" in call.expression]
    assert [call.expression for call in calls] == [
        "label(Size.BIG)",
        "label(Decimal('1.5'))",
        "label(datetime.date(2020, 1, 2))",
        "label(float('inf'))",
        "label(Shelf(limit=4))",
    ]
    assert results(workspace, calls)[:4] == ["8", "3", "10", "3"]


def test_a_generator_counts_for_the_call_that_made_it(workspace):
    assert recorded(workspace, "test_generator")[0].expression == "evens(iter(['ab', 'c']))"


def test_an_argument_that_the_call_changes_gets_a_name(workspace):
    call = recorded(workspace, "test_changed_argument")[0]
    assert (call.setup.splitlines()[-1], call.expression) == ("items = [1]", "fill(items)")


def test_a_call_that_cannot_be_written_leaves_the_inner_one(workspace):
    assert [call.expression for call in recorded(workspace, "test_unwritable")] == ["_weigh(12)"]


def test_evidence_shows_arguments_locals_and_results(workspace):
    test = "tests/test_store.py::test_object"
    text = record_evidence(workspace, NO_CHANGE, test, functions(workspace, "_weigh", "load"))
    for line in ("argument item = 'tea'", "at the end weight = 3", "returned 3", "return weight"):
        assert f"  {line}\n" in f"{text}\n"
    assert "<Shelf limit=1" in text
    short = record_evidence(
        workspace, NO_CHANGE, test, functions(workspace, "_weigh", "load"), len(text) - 1
    )
    assert short.count("call 1 of 1") == 1
    assert record_evidence(workspace, NO_CHANGE, test, functions(workspace, "fill")) == ""


def test_evidence_of_a_hang_shows_the_loop(workspace):
    test = "tests/test_store.py::test_hang"
    text = record_evidence(workspace, NO_CHANGE, test, functions(workspace, "spin"))
    assert "argument limit = 3" in text
    assert "count += 2" in text
    assert text.endswith("did not finish")
