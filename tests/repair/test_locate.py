import pytest

from tests.support.briefs import brief_for, workspace_with_baseline
from tests.support.projects import write_project
from traceback_bot.domain.ticket import Frame, Reading
from traceback_bot.repair.locate import rank_suspects

FILES = {
    "post/__init__.py": "",
    "post/rates.py": "SURCHARGES = {'abroad': 5}\nUNUSED = 1\n",
    "post/parcels.py": """
        from post.rates import SURCHARGES

        def weigh(parcel):
            return parcel["grams"] // 100

        def insure(parcel):
            return parcel.get("value", 0) // 50

        def extra(zone):
            if zone == "home":
                return 0
            return SURCHARGES[zone]

        def postage(parcel, zone):
            return weigh(parcel) + insure(parcel) + extra(zone)

        def track(number):
            return number
    """,
    "post/labels.py": """
        class Roll:
            width = 4
            colour = "red"
            text = ""

        class Sheet:
            margin = 1

        class Label(Sheet):
            height = 2

            def __init__(self, text):
                self.height = 3
                self.text = text

            def size(self):
                width = len(self.text + "colour")
                return dict(colour=width + self.margin)
    """,
    "tests/test_parcels.py": """
        import pytest
        from post.parcels import postage

        @pytest.mark.parametrize("grams", [100, 200, 300])
        def test_home(grams):
            assert postage({"grams": grams}, "home") == grams // 100
    """,
}
AT_HOME = "assert postage({'grams': 100}, 'home') == 9"


@pytest.fixture(scope="module")
def rank(tmp_path_factory):
    with workspace_with_baseline(write_project(tmp_path_factory.mktemp("post"), FILES)) as (
        workspace,
        base,
    ):

        def rank(statement, module="post.parcels", **report):
            reading = Reading(**{"text": "", **report})
            brief = brief_for(workspace, base, module, statement)
            found = rank_suspects(
                workspace, brief.test_patch, brief.tests, base, reading, brief.failure
            )
            return {suspect.definition.qualname: suspect for suspect in found}

        yield rank


def test_code_that_only_the_failing_test_runs_comes_first_with_the_constant_it_reads(rank):
    suspects = rank("assert postage({'grams': 100}, 'abroad') == 9")
    assert list(suspects)[:2] == ["extra", "SURCHARGES"]
    assert set(suspects) == {"extra", "SURCHARGES", "weigh", "insure", "postage"}
    lines = suspects["extra"].lines
    assert lines.keys() == {10, 12}
    assert lines[10] < lines[12] == 1


def test_a_class_attribute_is_suspect_only_where_it_is_read(rank):
    suspects = rank("assert Label('a').size() == 9", module="post.labels")
    assert set(suspects) == {"Label.__init__", "Label.size", "Sheet.margin"}


def test_the_innermost_frame_of_a_crash_comes_before_its_caller(rank):
    suspects = rank("postage({}, 'home')")
    assert list(suspects) == ["weigh", "postage"]
    assert "traceback" in suspects["weigh"].why


def test_the_reports_words_decide_where_coverage_cannot(rank):
    assert next(iter(rank(AT_HOME, text="A parcel's value makes no difference."))) == "insure"
    assert next(iter(rank(AT_HOME, text="It is wrong for 150 grams."))) == "weigh"


def test_a_traceback_from_another_machine_and_version_counts(rank):
    frame = Frame(path=r"C:\venv\Lib\post\parcels.py", line=900, function="extra")
    assert next(iter(rank(AT_HOME, frames=(frame,)))) == "extra"


def test_a_named_function_that_did_not_run_comes_last(rank):
    *_, last = rank(AT_HOME, identifiers=("parcels.track",)).values()
    assert (last.definition.qualname, last.lines) == ("track", {})
