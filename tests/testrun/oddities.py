"""Tiny projects, each with one thing that trips mutation testers. `surprises` reads `# missed`."""

CALC = """
    def add(a):
        return a + 2

    def spare(a):
        return a + 3  # missed
"""
TEST = """
    import calc

    def test_add():
        calc.spare(1)
        assert calc.add(1) == 3
"""
PLAIN = {"calc.py": CALC, "tests/test_calc.py": TEST}


def with_options(text):
    return {**PLAIN, "pytest.ini": f"[pytest]\n{text}\n"}


ODDITIES = {
    "src layout and pythonpath": {
        "src/calc/__init__.py": CALC,
        "tests/test_calc.py": TEST,
        "pytest.ini": "[pytest]\npythonpath = src\n",
    },
    "conftest imports": {
        "calc.py": CALC,
        "tests/conftest.py": """
            import pytest
            from calc import add, spare

            THREE = add(1)

            @pytest.fixture
            def three():
                spare(1)
                return THREE
        """,
        "tests/test_calc.py": "def test_three(three):\n    assert three == 3\n",
    },
    "async functions and generators": {
        "calc.py": """
            async def add(a):
                return a + 2

            async def stream(a):
                yield await add(a)

            def both(a):
                yield a
                yield -a
        """,
        "tests/test_calc.py": """
            import asyncio, calc

            def test_stream():
                async def drain():
                    return [each async for each in calc.stream(1)]
                assert asyncio.run(drain()) == [3]

            def test_both():
                assert list(calc.both(1)) == [1, -1]
        """,
    },
    "an async plug-in": {
        "calc.py": "async def add(a):\n    return a + 2\n",
        "tests/test_calc.py": """
            import calc, pytest

            @pytest.fixture
            def anyio_backend():
                return "asyncio"

            @pytest.mark.anyio
            async def test_add():
                assert await calc.add(1) == 3
        """,
    },
    "xdist and pytest-cov": with_options("addopts = -n 2 --cov=calc --cov-fail-under=100"),
    "a built-in plug-in turned off": {
        **PLAIN,
        "pytest.ini": "[pytest]\naddopts = -p no:cacheprovider -p no:logging\n",
    },
    "filterwarnings = error": {
        "calc.py": """
            import warnings

            def add(a):
                if a is None:  # partly missed
                    warnings.warn(DeprecationWarning())  # missed
        """,
        "tests/test_calc.py": "import calc\n\ndef test_quiet():\n    calc.add(1)\n",
        "pytest.ini": "[pytest]\nfilterwarnings = error\n",
    },
    "source encodings": {
        "calc.py": "# coding: latin-1\r\ndef add(a):\r\n    return 'é' * a\r\n".encode("latin-1"),
        "marked.py": "\ufeffPAIR = 'é€', 2\n".encode(),
        "tests/test_calc.py": """
            import calc, marked

            def test_text():
                assert (calc.add(2), marked.PAIR) == ("éé", ("é€", 2))
        """,
    },
    "dataclasses, pydantic models and class defaults": {
        "calc.py": """
            import dataclasses, enum, pydantic

            @dataclasses.dataclass
            class Box:
                size: int = 2

            class Order(pydantic.BaseModel):
                count: int = 3

            class Level(enum.Enum):
                LOW = 4

            class Shelf:
                depth = 5
                height = 6  # missed
        """,
        "tests/test_calc.py": """
            import calc

            def test_defaults():
                assert (calc.Box().size, calc.Order().model_dump()) == (2, {"count": 3})
                assert (calc.Level(4).name, calc.Shelf().depth) == ("LOW", 5)
        """,
    },
    "subprocesses and multiprocessing": {
        "calc.py": "def add(a):\n    return -a\n",
        "tests/test_calc.py": """
            import multiprocessing, calc

            def test_weak():
                calc.add(1)

            def test_spawned():
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    assert pool.map(calc.add, [1]) == [-1]
        """,
    },
    "stale bytecode for a mutant of the same size": {
        "calc.py": "def add(a):\n    return a + 2\n",
        "tests/test_calc.py": """
            import subprocess, sys

            def test_in_a_child_that_writes_bytecode():
                command = [sys.executable, "-ES", "-c", "import calc; print(calc.add(1))"]
                assert subprocess.check_output(command) == b"3\\n"
        """,
    },
    "a thread that runs from import, so that forking is unsafe": {
        **PLAIN,
        "tests/conftest.py": """
            import threading

            threading.Thread(target=threading.Event().wait, daemon=True).start()
        """,
    },
    "unittest and doctests": {
        "calc.py": '''
            def add(a):
                """
                >>> add(1)
                3
                """
                return a + 2

            def negate(a):
                return -a
        ''',
        "tests/test_calc.py": """
            import unittest, calc

            class Negating(unittest.TestCase):
                def test_each(self):
                    with self.subTest():
                        self.assertEqual(calc.negate(1), -1)
        """,
        "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
    },
    "a decorator that compiles its function again": {
        "calc.py": """
            from tests.checks import checked

            @checked
            def add(a):
                return a + 2
        """,
        "tests/__init__.py": "",
        "tests/checks.py": """
            import inspect

            def checked(function):
                made = {}
                exec(inspect.getsource(function).partition("\\n")[2], made)
                return made[function.__name__]
        """,
        "tests/test_calc.py": "import calc\n\ndef test_add():\n    assert calc.add(1) == 3\n",
    },
    "state that one test module sets on import, and another asserts": {
        "calc.py": """
            KNOWN = []

            def add(a):
                KNOWN.append(a + 2)
        """,
        "tests/test_a.py": "import calc\n\ncalc.add(1)\n\ndef test_it():\n    assert calc\n",
        "tests/test_b.py": "import calc\n\ndef test_known():\n    assert calc.KNOWN == [3]\n",
    },
    "a cache that one test module fills on import": {
        "calc.py": """
            from functools import cache

            @cache
            def add(a):
                return a + 2
        """,
        "tests/test_a.py": "import calc\n\ncalc.add(1)\n\ndef test_it():\n    assert calc\n",
        "tests/test_b.py": "import calc\n\ndef test_add():\n    assert calc.add(1) == 3\n",
    },
    "tests that write into the project": {
        "calc.py": CALC,
        "tests/test_calc.py": """
            import calc

            def test_add():
                with open("made-once", "x") as file:
                    file.write(str(calc.spare(1)))
                assert calc.add(1) == 3
        """,
    },
}
