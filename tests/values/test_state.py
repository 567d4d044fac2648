import pytest

from traceback_probe.values.state import stateful_lines


@pytest.mark.parametrize(
    "code",
    [
        "class A:\n    def f(self): self.n += 1",
        "class A:\n    def f(self, key): del self.rows[key][0]",
        "class A:\n    def f(self): self.rows.pop()",
        "class A(dict):\n    def f(self): return 1",
        "def f():\n    global seen",
    ],
)
def test_state_is_found(code):
    assert stateful_lines(code) == [(1, 2)]


@pytest.mark.parametrize(
    "code",
    [
        "class A:\n    def __init__(self): self.n = 1",
        "class A(Generic[T]):\n    def f(self):\n        rows = []\n        rows.append(self.n)",
        "def f(rows):\n    rows[0] = 1",
    ],
)
def test_a_value_object_or_a_plain_function_has_none(code):
    assert stateful_lines(code) == []
