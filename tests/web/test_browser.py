"""The pages in headless Chromium."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support import model_server as scripted
from tests.support.model_server import SHOP_EDIT, SHOP_GAPS, SHOP_GOAL, SHOP_PLAN, ModelServer
from tests.support.projects import commit_all, copy_fixture, git, traceback_json, write_files
from tests.support.questions import FEES, FEES_GOAL, PINNED, right_fee
from tests.support.results import FILE, SOURCE, full_result, large_audit, ledger_audit, store_run
from tests.support.serving import PATIENCE_SECONDS, chromium, held, serving
from tests.support.watching import wait_for
from traceback_bot.report.html import export
from traceback_bot.store.runs import RunFolder

pytestmark = pytest.mark.e2e
MARKUP = "</script><img src=x onerror=window.ran=1><script>window.ran=1</script>"
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page on which a script error or a refusal by the content policy fails the test."""
    problems = []
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Security Policy" in said.text and problems.append(said))
        yield page
    assert problems == []


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def tab_to(page, target):
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("The keyboard does not reach it.")


def test_from_a_goal_through_a_stop_and_a_resume_to_an_applied_patch_by_keyboard(page, shop):
    release = threading.Event()
    slow_edit = held(SHOP_EDIT, release)
    with (
        ModelServer(planner=[SHOP_PLAN], repairer=[slow_edit], gap_closer=[SHOP_GAPS]) as model,
        serving(shop, *model.flags, "--allow-unsandboxed") as server,
    ):
        page.goto(server.address)
        tab_to(page, page.locator("#goal"))
        page.keyboard.type(SHOP_GOAL + "\n")
        status = page.locator("#status-title")
        expect(page.locator("#timeline")).to_contain_text("Asking the repairer")
        expect(page.locator("[aria-current=step]")).to_have_text("Repair")

        tab_to(page, page.get_by_role("button", name="Stop"))
        page.keyboard.press("Enter")
        expect(status).not_to_have_text("Running")
        release.set()
        expect(status).to_have_text("Stopped")

        tab_to(page, page.get_by_role("button", name="Resume"))
        page.keyboard.press("Enter")
        expect(status).to_have_text("Verified within scope")
        assert len(model.asked("planner")) == 1
        assert git(shop, "status", "--porcelain") == ""

        with page.expect_download() as download:
            page.get_by_role("link", name="Download the patch").click()
        assert "+    if amount >= 100:" in download.value.path().read_text()
        tab_to(page, page.get_by_role("button", name="Apply the patch"))
        page.keyboard.press("Enter")
        expect(page.locator("#status output.good")).not_to_be_empty()
    assert "amount >= 100" in (shop / FILE).read_text()
    assert "flagged for review" in git(shop, "diff")


def start_fix(page, server, goal):
    page.goto(server.address)
    page.fill("#goal", goal)
    press(page, "Start a fix")


def press(page, name):
    page.get_by_role("button", name=name).click()


def answer(page, text):
    page.fill("#expect", text)
    page.locator(".answer button").click()


def expect_status(page, words):
    expect(page.locator("#status-title")).to_contain_text(words)


@pytest.mark.parametrize(
    ("goal", "question", "reply"),
    [
        ("The sum is wrong", "Which call goes wrong", "from fees import fee\nfee(7) == 21"),
        (
            "The fee is wrong\n\n```python\n>>> fee(7)\n14\n```",
            "What exactly should fee(7) return",
            "21",
        ),
        ("assert feee(7) == 21", "Is fee meant?", "yes"),
        ("assert fee(0) == 0", "Which call still goes wrong", "fee(7) == 21"),
        ("assert fee(7) == 21\nassert gone(1) == 2", "was not used", "drop gone(1)"),
    ],
    ids=["no example", "no result", "a mistyped name", "not reproduced", "an unused example"],
)
def test_a_question_about_the_report_is_answered(page, make_project, goal, question, reply):
    with serving(make_project(FEES), "--allow-unsandboxed") as server:
        start_fix(page, server, goal)
        expect(page.locator(".asked")).to_contain_text(question)
        answer(page, "no idea")
        expect(page.locator("#question output")).to_contain_text("holds no example")
        expect(page.locator("#expect")).to_have_value("no idea")
        answer(page, reply)
        expect(page.locator("#timeline")).to_contain_text("Answered")
        expect(page.locator("#done-test")).to_contain_text("fee(7) == 21")
        expect(page.locator("#diff")).to_contain_text("days * 3")
        expect(page.locator(".asked", has_text=question)).to_have_count(0)


def test_a_choice_takes_a_bare_value_and_a_slip_is_taken_back(page, make_project):
    with serving(make_project(FEES), "--allow-unsandboxed") as server:
        start_fix(page, server, FEES_GOAL)
        question = page.locator(".asked").inner_text()
        answer(page, "'a long way off'")
        expect_status(page, "Attempt limit reached")
        expect(page.locator("#expect")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the earlier patch").click()
        assert "days * 3" in download.value.path().read_text()
        press(page, "Take the answer back")
        expect(page.locator(".asked")).to_have_text(question)
        answer(page, right_fee(question))
        expect_status(page, "Verified within scope")


def test_whether_tests_pin_the_bug_is_answered_with_two_buttons(page, shop):
    write_files(shop, PINNED)
    with serving(shop, "--allow-unsandboxed") as server:
        start_fix(page, server, (shop / "issue.md").read_text())
        press(page, "No, they are right")
        expect(page.locator("#status")).to_contain_text("which must keep passing")
        press(page, "Take the answer back")
        press(page, "Yes, they pin the bug")
        expect(page.locator("#worst")).to_contain_text("test_pin pins the bug")
        expect(page.locator("#question")).to_have_count(0)


def test_a_behaviour_change_is_answered_either_way(page, shop):
    write_files(shop, {FILE: (shop / FILE).read_text().replace("> 100", ">= 100")})
    _, result = traceback_json("verify", "--repo", shop, "--base", "main", "--allow-unsandboxed")
    with serving(shop, "--allow-unsandboxed") as server:
        address = f"{server.origin}/runs/{result['run']}#token={server.token}"
        page.goto(address)
        page.get_by_role("button", name="Not intended").first.click()
        expect(page.locator("h1")).to_contain_text(f"Restore what {FILE} did before")
        expect(page.locator("#done-test")).to_contain_text("as_before")
        page.goto(address)
        page.get_by_role("button", name="Intended", exact=True).first.click()
        expect(page.locator("#findings output.good")).to_contain_text("Added a test")
    assert "said to be intended" in git(shop, "diff", "tests")


def test_a_new_servers_model_takes_over_asks_and_repairs(page, shop):
    with serving(shop, "--allow-unsandboxed") as server:
        start_fix(page, server, SHOP_GOAL)
        expect_status(page, "Blocked")
        path = page.url.removeprefix(server.origin)
    asks = scripted.reply("ask", "assert discounted(100) == ...", question="What does 100 cost?")
    with (
        ModelServer(
            planner=[asks, SHOP_PLAN], repairer=[SHOP_EDIT], gap_closer=[SHOP_GAPS]
        ) as model,
        serving(shop, *model.flags, "--allow-unsandboxed") as server,
    ):
        page.goto(f"{server.origin}{path}#token={server.token}")
        press(page, "Run again")
        expect(page.locator(".asked")).to_have_text("What does 100 cost?")
        answer(page, "90")
        expect_status(page, "Verified within scope")
        assert "discounted(100) == 90" in model.asked("planner")[1].text
        expect(page.locator("#timeline")).to_contain_text("The repairer replied")

        write_files(shop, PINNED)
        press(page, "Apply the patch")
        expect(page.locator("#status output.bad")).to_contain_text("tick “Although it is not")
        expect(page.get_by_role("link", name="Read that check.")).to_be_visible()
        page.get_by_label("Although it is not Verified").check()
        press(page, "Apply the patch")
        expect(page.locator("#status output.good")).to_contain_text(f"Changed {FILE}")
        page.reload()
        expect(page.locator("#status output.good")).to_contain_text(f"Applied. Changed {FILE}")
        page.get_by_role("link", name="Runs").click()
        expect(page.locator("#runs li", has_text="Applied")).to_have_count(1)
    assert "amount >= 100" in (shop / FILE).read_text()


def test_a_run_that_ran_out_of_time_is_resumed_with_more_and_audited_again(page, make_project):
    repo = make_project(FEES)
    _, cut = traceback_json("audit", "--repo", repo, "--time-limit", "0.001")
    with serving(repo) as server:
        page.goto(f"{server.origin}/runs/{cut['run']}#token={server.token}")
        page.get_by_label("time-limit").fill("10m")
        press(page, "Resume")
        expect_status(page, "the tests are weak")
        write_files(repo, {"test_more.py": "from fees import *\ndef test(): assert fee(7) == 14"})
        press(page, "Audit again")
        expect_status(page, "Verified within scope")
        page.get_by_role("link", name="Test strength").click()
        press(page, "Audit again")
        expect_status(page, "Verified within scope")
        assert len(RunFolder.all()) == 3


def test_what_is_typed_into_the_start_forms_is_kept(page, make_project):
    with serving(make_project(FEES)) as server:
        page.goto(server.address)
        page.fill("#paths", "fess.py")
        press(page, "Start an audit")
        expect(page.locator("output.bad")).to_contain_text("did you mean fees.py?")
        expect(page.locator("#paths")).to_have_value("fess.py")

        log = "".join(f"[ü] {n}: /a/b → {{c}}\n" for n in range(19_000))
        report = f"The fee\n\n```python\nassert fee(0) == 0\n```\n\n```text\n{log}```"
        assert len(report.encode()) > 450_000
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.evaluate("text => navigator.clipboard.writeText(text)", report)
        page.press("#goal", "Control+V")
        page.press("#goal", "Enter")
        expect(page.locator("#status")).to_contain_text("examples already work here: fee(0)")
        expect(page.locator("h1")).to_have_text("The fee")


def test_after_back_the_mutants_shown_are_those_that_the_filter_names(page, shop):
    store_run(full_result(), repo=shop)
    with serving(shop) as server:
        page.goto(f"{server.origin}/runs/r1")
        expect(page.locator(".mutants li")).to_have_count(5)
        page.get_by_label("Not killed").check()
        page.get_by_role("link", name="Runs").click()
        page.go_back()
        expect(page.get_by_label("Not killed")).to_be_checked()
        expect(page.locator(".mutants li")).to_have_count(4)


def test_markup_in_a_report_a_test_name_and_a_models_reply_stays_text(page, shop):
    named = f"import pytest\n@pytest.mark.parametrize('_', [{MARKUP!r}])\ndef test_a(_): assert 0\n"
    write_files(shop, {"tests/test_named.py": named})
    commit_all(shop)
    reply = scripted.edit(FILE, "    if amount > 100:", "    if amount >= 100:", summary=MARKUP)
    with (
        ModelServer(planner=[SHOP_PLAN], repairer=[reply], gap_closer=[SHOP_GAPS]) as model,
        serving(shop, *model.flags, "--allow-unsandboxed") as server,
    ):
        page.goto(server.address)
        page.fill("#goal", f"{SHOP_GOAL} {MARKUP}")
        page.get_by_text("Add a report").click()
        page.get_by_label("The report").fill(MARKUP)
        page.get_by_role("button", name="Start a fix").click()
        for place in ("h1", "#not-checked", "#report", "#timeline"):
            expect(page.locator(place)).to_contain_text(MARKUP)
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        page.get_by_role("link", name="Runs").click()
        expect(page.locator("#runs")).to_contain_text(MARKUP)
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_the_export_works_alone_and_markup_in_source_and_mutants_stays_text(page, tmp_path):
    file = tmp_path / "run.html"
    file.write_text(export(full_result(MARKUP), (), {FILE: f"{SOURCE}# {MARKUP}\n"}), "utf-8")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".source .line").last).to_contain_text(MARKUP)
    expect(page.locator(".mutants ins").nth(1)).to_have_text(f"99{MARKUP}")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert fetched == [file.as_uri()]
    page.get_by_label("Not killed").check()
    expect(page.locator(".mutants li")).to_have_count(4)
    page.get_by_role("button", name="Mutants on line 2").click()
    expect(page.locator(".mutants li")).to_have_count(5)


def test_without_the_token_the_page_says_so_and_starts_nothing(page, shop):
    with serving(shop) as server:
        page.goto(server.origin)
        expect(page.locator("#read-only")).to_be_visible()
        page.get_by_role("button", name="Start an audit").click()
        expect(page.locator("output.bad")).to_contain_text("needs the token")
        page.goto(server.address)
        expect(page.locator("#read-only")).to_be_hidden()
        assert "token" not in page.url
        server.process.kill()
        expect(page.locator("#offline")).to_be_visible()


def open_export(page, tmp_path, result, sources):
    (tmp_path / "run.html").write_text(export(result, (), sources), "utf-8")
    page.goto((tmp_path / "run.html").as_uri())


def test_gaps_are_listed_by_function_weakest_first_and_each_is_below_its_own_def(page, tmp_path):
    open_export(page, tmp_path, *ledger_audit())
    expect(page.locator(".function > summary strong")).to_have_text(["untested", "patchy"])
    patchy = page.locator("#function-2")
    expect(patchy.locator("summary").first).to_contain_text("2 gaps in 3 mutants")
    expect(patchy.locator(".line").first).to_contain_text("def patchy(x):")
    expect(patchy).not_to_contain_text("def untested")
    expect(patchy.locator(".line.bad .badge")).to_have_text("2")

    page.locator(".file > summary").click()
    definitions = page.locator(".file .line code", has_text="def ")
    expect(definitions).to_have_text(
        [f"def {name}(x):" for name in ("solid", "patchy", "untested")]
    )
    expect(page.locator(".file .line.bad .badge")).to_have_text(["2", "1"])


def test_n_and_p_go_from_gap_to_gap_and_the_tests_that_missed_one_can_be_opened(page, tmp_path):
    open_export(page, tmp_path, *ledger_audit())
    page.locator("#function-2 .line.bad .badge").dblclick()  # hides its gaps
    page.locator("#function-2 > summary").click()
    for key, new_code, place in (("n", "31", 1), ("n", "/ 2", 2), ("p", "31", 1), ("p", "21", 3)):
        page.keyboard.press(key)
        expect(page.locator("li:focus ins")).to_have_text(new_code)
        expect(page.locator("li:focus")).to_be_in_viewport()
        expect(page.locator("#gap-place")).to_have_text(f"{place} of 3")
    page.keyboard.press("Tab")
    expect(page.locator("summary:focus")).to_contain_text("and 4 more")
    page.keyboard.press("Enter")
    missed_by = page.locator(".missed-by[open] div")
    expect(missed_by.nth(4)).to_have_text("tests/test_ledger.py::test_4")
    expect(missed_by.last).to_contain_text("2 more were not kept")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#gap-place")).to_have_text("1 of 3")


def test_the_last_of_many_gaps_is_one_key_away_and_typing_moves_nothing(page, shop):
    result, sources = large_audit(files=60, mutants_each=300)
    store_run(result.model_copy(update={"job": "verify", "question": "Why?"}), sources, repo=shop)
    with serving(shop) as server:
        page.goto(f"{server.origin}/runs/r1#token={server.token}")
        page.locator("#expect").press_sequentially("np")
        expect(page.locator("#gap-place")).to_be_empty()
        page.locator("#main").press("p")
        expect(page.locator("#gap-place")).to_have_text("9000 of 9000")
        expect(page.locator("#function-60 li:focus")).to_contain_text("299")


def test_ten_thousand_mutants_are_drawn_a_screenful_at_a_time(page, shop):
    store_run(*large_audit(files=2, mutants_each=5000), repo=shop)
    with serving(shop) as server:
        page.goto(f"{server.origin}/runs/r1")
        expect(page.locator("#mutants .section-head")).to_contain_text("5,000 of 10,000")
        drawn = wait_for(page.locator(".mutants li").count)
        assert page.locator("*").count() < 10_000
        page.get_by_role("button", name="Go on from line").click()
        assert page.locator(".mutants li").count() > drawn


def test_every_page_fits_a_narrow_screen_in_light_and_dark(page, shop):
    store_run(full_result("_a_long_name" * 12), repo=shop)
    page.set_viewport_size({"width": 340, "height": 700})
    background = "getComputedStyle(document.body).backgroundColor"
    with serving(shop) as server:
        for path in ("/", "/runs/r1", "/strength", "/nothing"):
            page.emulate_media(color_scheme="light")
            page.goto(server.origin + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 340
            light = page.evaluate(background)
            page.emulate_media(color_scheme="dark")
            assert page.evaluate(background) != light
        page.get_by_role("button", name="Switch between light and dark").click()
        page.reload()
        assert page.evaluate(background) == light
