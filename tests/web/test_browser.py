"""The pages in headless Chromium."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support import model_server as scripted
from tests.support.model_server import SHOP_EDIT, SHOP_GAPS, SHOP_GOAL, SHOP_PLAN, ModelServer
from tests.support.projects import commit_all, copy_fixture, git, write_files
from tests.support.results import FILE, SOURCE, full_result, large_audit, store_run
from tests.support.serving import PATIENCE_SECONDS, chromium, held, serving
from tests.support.watching import wait_for
from traceback_bot.report.html import export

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


def test_a_question_is_answered_on_the_page(page, shop):
    with serving(shop, "--allow-unsandboxed") as server:
        page.goto(server.address)
        page.fill("#goal", "The discount is wrong")
        page.get_by_role("button", name="Start a fix").click()
        expect(page.locator("#status-title")).to_have_text("Blocked")
        send = page.get_by_role("button", name="Answer and go on")
        page.fill("#expect", "no idea")
        send.click()
        expect(page.locator("#question output")).to_contain_text("holds no example")
        page.fill("#expect", "from shop.pricing import discounted\nassert discounted(100) == 90")
        send.click()
        expect(page.locator("#done-test")).to_contain_text("discounted(100) == 90")
        expect(page.locator("#timeline")).to_contain_text("Answered")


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
