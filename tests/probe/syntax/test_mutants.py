import textwrap

import pytest

from traceback_probe.syntax import ops


def mutants(text, **options):
    reply = ops.mutants("m.py", textwrap.dedent(text), **options)
    assert reply["error"] is None
    return reply["mutants"]


def results(statement):
    """What each mutant makes of one statement in a function."""
    head = "def f():\n    "
    text = head + statement
    changed = (text[: m["start"]] + m["replacement"] + text[m["end"] :] for m in mutants(text))
    return {each.removeprefix(head) for each in changed}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("a >= 100", {"a > 100", "a < 100", "a >= 101", "a >= 99"}),
        ("a is not b", {"a is b"}),
        ("a in (b, c)", {"a not in (b, c)", "a in (b,)", "a in (c,)"}),
        ("a * b", {"a / b"}),
        ("a * -1", {"a / -1", "a * 0", "a * -2"}),
        ("a & 0xF", {"a | 0xF", "a & 0x10", "a & 0xe"}),
        ("a += b", {"a -= b", "a = b"}),
        ("a and (b)", {"a or (b)", "a", "(b)"}),
        ("if a: b", {"if True: b", "if False: b", "if not a: b"}),
        ("if not a: b", {"if True: b", "if False: b", "if a: b"}),
        ("while a: b", {"while False: b", "while not a: b"}),
        ("while 1: b", {"while 0: b"}),
        ("a == 'Ab'", {"a != 'Ab'", "a == 'XXAbXX'", "a == 'aB'"}),
        ("return f'{a - b}'", {"return f'{a + b}'", "return f'XX{a - b}XX'", "return None"}),
        ("return True", {"return False"}),
        ("return(a)", {"return(None)"}),
        ("return-a", {"return a", "return None"}),
        ("yield a", {"yield None"}),
        ("a.b = c", {"a.b = None", "pass"}),
        ("g(a, k=b)", {"pass", "g(None, k=b)", "g(k=b)", "g(a)"}),
        ("a.lstrip()", {"pass", "a.rstrip()"}),
        ("a[b:]", {"a[None:]", "a[b + 1:]"}),
        ("lambda: a", {"lambda: None"}),
        ("for a in b: break", {"for a in b: continue"}),
        ("raise E", {"pass"}),
    ],
)
def test_operators(statement, expected):
    assert results(statement) == expected


def test_exception_clauses_stop_catching():
    found = mutants("try:\n    a\nexcept (A, B):\n    b\nexcept:\n    c\n")
    assert [m["replacement"] for m in found] == ["()", "(B,)", "(A,)", "except ()"]


def test_code_that_runs_at_import_is_told_apart():
    text = """
        LIMIT = True
        @dataclass
        class Box:
            open: bool = True
            @retry(True)
            async def fill(self, fast=True):
                def inner():
                    yield True
    """
    assert [(m["function"], m["import_time"]) for m in mutants(text)] == [
        ("", True),
        ("Box", True),
        ("Box.fill", True),
        ("Box.fill", True),
        ("Box.fill.<locals>.inner", False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'log.info("a %s", b + 1)',
        'self._logger.warning(f"{a + 1}")',
        'out = logging.getLogger("a")\nout.debug("b")',
        'if a > 1:\n    logger.debug("b")',
        'def f(a: Literal[1], b: "B") -> Annotated[int, 2]:\n    """Prose."""',
        "if TYPE_CHECKING:\n    a = 1",
        'T = TypeVar("T")\nPair = tuple[int, "Pair"] | None',
        '__all__ = ["a"]\n__version__ = "1"',
        "@overload\ndef f(a=1): ...",
        "def f():\n    return None",
        "a = 1  # pragma: no mutate",
        "a = [  # pragma: no mutate\n    1,\n]",
        "def f(a=1):  # pragma: no mutate\n    return a + 1",
        "# pragma: no mutate start\na = 1\nb = 2\n# pragma: no mutate end",
    ],
)
def test_nothing_useless(text):
    assert mutants(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "math.log(a, 2)",
        "catalog.info(2)",
        'if not save(2):\n    log.error("b")',
        "if TYPE_CHECKING:\n    a = 1\nelse:\n    a = 2",
        'a = "# pragma: no mutate", 2',
        "if a:  # pragma: no mutate\n    b = 1\nelse:\n    b = 2",
    ],
)
def test_lookalikes_are_still_mutated(text):
    assert {m["original"] for m in mutants(text) if m["operator"] == "number"} == {"2"}


def test_none_folds_back_into_the_same_constant():
    assert [m["replacement"] for m in mutants("a = 2 * 2")] == ["3", "1", "/", "3", "1"]
    assert [m["replacement"] for m in mutants("a = 0 * 5")] == ["1", "-1", "/"]


def test_ids_outlast_unrelated_edits_and_line_ends():
    text = "def f(a):\n    g(a + 1)\n    g(a + 1)\n    return a\n"
    ids = [m["id"] for m in mutants(text)]
    moved = "B = 1\n\n" + text.replace("    return a", "    h(a)\n    return a  # why")
    assert len(set(ids)) == len(ids) > 10
    assert set(ids) < {m["id"] for m in mutants(moved.replace("\n", "\r\n"))}
    assert [m["id"] for m in mutants(text, lines=[3])] == ids[5:10]


def test_columns_count_characters():
    (mutant,) = mutants("é日本 = a - b")
    assert (mutant["column"], mutant["end_column"], mutant["original"]) == (9, 10, "-")


def test_a_chain_of_a_thousand_operators_is_read():
    assert len(mutants("a = " + " - ".join(["b"] * 1001))) == 1000


@pytest.mark.parametrize("text", ["def f(:\n", "a = '\0'"])
def test_a_file_that_does_not_parse_says_why(text):
    reply = ops.mutants("m.py", text)
    assert reply["mutants"] == []
    assert reply["error"].startswith("line 1: ")
