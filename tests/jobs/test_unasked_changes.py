"""A patch that changes more than was asked goes back to its repairer, and is never pinned."""

import pytest

from tests.support.model_server import ModelServer, edit, edits, reply
from tests.support.projects import commit_all, traceback_json, write_files

LIBRARY = {
    "desk.py": """
        def initials(name):
            return "".join(word[0] for word in name.split(" "))

        def late_fee(days):
            return days * 2
    """,
    "test_desk.py": """
        from desk import initials, late_fee

        def test_initials():
            assert initials("Ann Lee") == "AL"

        def test_late_fee():
            assert late_fee(3) == 6
    """,
}
MEND = ("desk.py", 'name.split(" ")', "name.split()")
CAP = ("desk.py", "return days * 2", "return min(days * 2, 20)")


def fix(repo, goal, *flags):
    return traceback_json("fix", "--repo", repo, "--goal", goal, "--allow-unsandboxed", *flags)[1]


def fix_initials(repo, *repairs):
    with ModelServer(repairer=repairs, planner=[reply("ask", question="?")]) as server:
        goal = 'initials("Ann  Lee") should be "AL"'
        flags = ("--base-url", server.url, "--max-calls", len(repairs))
        env = {"TRACEBACK_REPAIRER_MODEL": "scripted"}
        arguments = ("fix", "--repo", repo, "--goal", goal, "--allow-unsandboxed", *flags)
        return traceback_json(*arguments, env=env)[1], server.asked("repairer")


def test_the_repairer_gets_the_counter_example_and_tries_again(make_project):
    result, asked = fix_initials(make_project(LIBRARY), edits(MEND, CAP), edit(*MEND))
    assert "late_fee(" in asked[1].text and "and is now 20" in asked[1].text
    assert ("min(" in result["diff"], result["held_out"]["findings"]) == (False, [])


def test_with_no_better_patch_it_is_offered_as_a_behaviour_change(make_project):
    result, _ = fix_initials(make_project(LIBRARY), edits(MEND, CAP))
    assert (result["status"], result["flagged_tests"]) == ("verification_gap_remains", [])
    first = result["findings"][0]
    assert (first["kind"], first["message"][:10]) == ("behaviour_change", "`late_fee(")


def test_the_search_does_not_get_a_shared_default_verified(make_project):
    repo = make_project(
        {
            "money.py": """
                def number(value, places=1):
                    return f"{value:.{places}f}"

                def invoice_line(value):
                    return "$" + number(value)

                def weight(kilos):
                    return number(kilos) + " kg"
            """,
            "test_money.py": """
                from money import number

                def test_number():
                    assert number(1.26, 1) == "1.3"
            """,
        }
    )
    result = fix(repo, 'invoice_line(4.5) should be "$4.50"')
    assert result["reason"] in ("behaviour_changed", "needs_answer")
    assert "weight(" in result["message"]


SLUG = "def slug(title):\n    return title.lower().replace(' ', '-')\n"
SUGGESTION = """
    from pages import slug

    def test_a_german_street():
        slug("Stra\\u00dfe")
"""


@pytest.mark.parametrize("answer", [reply("tests", SUGGESTION), "No idea."])
def test_verify_runs_the_scenarios_that_a_model_writes(make_project, answer):
    test = "from pages import slug\ndef test_slug():\n    assert slug('A b') == 'a-b'\n"
    repo = make_project({"pages.py": SLUG, "test_pages.py": test})
    write_files(repo, {"pages.py": SLUG.replace("lower", "casefold")})
    commit_all(repo, "Fold the case of slugs")
    with ModelServer(other=[answer]) as server:
        arguments = ("--base", "HEAD~1", "--repo", repo, "--allow-unsandboxed", *server.flags)
        _, result = traceback_json("verify", *arguments)
    prompt = server.requests[0].text
    assert "Fold the case of slugs" in prompt and "+    return title.casefold()" in prompt
    assert "def test_slug():" in prompt
    if answer == "No idea.":
        assert "The model gave no usable scenarios." in result["not_checked"]
    else:
        assert (result["reason"], result["model_calls"]) == ("behaviour_changed", 1)
        assert "ß" in result["message"] and result["findings"][0]["test"]
