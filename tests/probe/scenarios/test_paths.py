"""Functions that share a name, as those of `singledispatch` and of a property do."""

import ast
import builtins

import pytest

from traceback_probe.scenarios import paths
from traceback_probe.testrun.failures import ProjectFiles

OLD = "".join(f"@kept.append\ndef _(x):\n    return x + {number}\n" for number in range(30))
NEW = OLD.replace("x + 3\n", "x - 3\n")


@pytest.mark.parametrize(("text", "names"), [(OLD, []), (NEW, ["_"])])
def test_they_count_as_rewritten_once_and_only_if_one_of_them_is(text, names):
    assert paths.rewritten(ast.parse(OLD), ast.parse(text)) == names


def test_the_marks_of_each_are_known():
    assert paths.own_marks(ast.parse(NEW), ast.parse(OLD), "_") == ["return x - 3"]


def test_only_the_one_that_changed_is_marked_as_changed(monkeypatch):
    monkeypatch.setattr(builtins, "__traceback_path__", None, raising=False)
    recorder, kept = paths.PathRecorder(ProjectFiles([])), []
    exec(paths.compile_with_marks(NEW.encode(), "m.py", "m.py", ["_"], OLD), {"kept": kept})
    assert [each(10) for each in kept[2:5]] == [12, 7, 14]
    assert [mark for mark in recorder.take() if "|+|" in mark] == ["m.py|_|+|return x - 3"]
