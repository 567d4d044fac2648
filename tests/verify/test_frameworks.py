"""The behaviour check works wherever a project's tests do."""

import re

import pytest

from tests.support.changes import assert_its_test_shows_it, pair, verify


def first_finding(repo, files):
    result = verify(repo, files)
    assert result.reason in ("behaviour_changed", "evidence_against"), result.message
    assert_its_test_shows_it(repo, result.findings[0])
    return result.findings[0].message


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("numpy-scaling-overwrites-input", ".tolist()"),
        ("pandas-groupby-loses-blank-region", "region"),
        ("anyio-lease-not-returned", "await pool.submit"),
    ],
)
def test_arrays_frames_and_async_tests(make_project, name, said):
    case = pair(name)
    assert said in first_finding(make_project(case["base"]), case["wrong"])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("role-check-above-route", "headers=VOLUNTEER"),
        ("default-filter-hides-zero", "n/a"),
    ],
)
def test_routes_and_templates(make_project, name, said):
    case = pair(name)
    assert said in first_finding(make_project(case["base"]), case["wrong"])


DJANGO = {
    "conftest.py": """
        import django
        import pytest
        from django.conf import settings
        from django.test.utils import setup_databases, setup_test_environment

        settings.configure(
            INSTALLED_APPS=["shop"],
            ROOT_URLCONF="shop.views",
            DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        )
        django.setup()


        @pytest.fixture(scope="session", autouse=True)
        def database():
            setup_test_environment()
            setup_databases(0, False)
        """,
    "shop/__init__.py": "",
    "shop/models.py": """
        from django.db import models


        class Item(models.Model):
            name = models.CharField(max_length=20)
            stock = models.IntegerField()
        """,
    "shop/views.py": """
        from django.http import JsonResponse
        from django.urls import path

        from shop.models import Item


        def sell(request, name):
            for item in Item.objects.filter(name=name):
                item.stock -= 1
                item.save()
            return JsonResponse({"sold": name})


        urlpatterns = [path("sell/<name>", sell)]
        """,
    "test_shop.py": """
        from django.test import TestCase

        from shop.models import Item


        class SellTest(TestCase):
            def test_sell(self):
                Item.objects.create(name="tea", stock=3)
                with self.assertNumQueries(2):
                    self.client.post("/sell/tea")
                self.assertEqual(Item.objects.get().stock, 2)
        """,
}


def test_djangos_client_and_models(make_project):
    views = DJANGO["shop/views.py"].replace(".filter(name=name)", ".all()")
    assert "self.client.post(" in first_finding(make_project(DJANGO), {"shop/views.py": views})


def test_looking_at_djangos_tables_adds_no_query_to_a_tests_count(make_project):
    views = DJANGO["shop/views.py"].replace(
        "item.save()", "item.save()\n                item.save()"
    )
    before = {
        **DJANGO,
        "shop/views.py": views,
        "test_shop.py": DJANGO["test_shop.py"].replace("Queries(2)", "Queries(3)"),
    }
    assert verify(make_project(before), DJANGO).conditions["held_out"] == "met"


STARLETTE = {
    "web.py": """
        from starlette.applications import Starlette
        from starlette.responses import JSONResponse
        from starlette.routing import Route


        async def page(request):
            number = request.path_params["number"]
            return JSONResponse({"page": number}, 200 if number > 0 else 404)


        app = Starlette(routes=[Route("/pages/{number:int}", page)])
        """,
    "test_web.py": """
        from starlette.testclient import TestClient

        from web import app


        def test_page():
            assert TestClient(app).get("/pages/3").status_code == 200
        """,
}


def test_starlettes_client(make_project):
    web = STARLETTE["web.py"].replace("number > 0", "number >= 0")
    assert "was 404, and is now 200" in first_finding(make_project(STARLETTE), {"web.py": web})


GREET = """
    import click


    @click.command()
    @click.option("--times", default=1)
    def greet(times):
        for _ in range(times):
            click.echo("hello")


    if __name__ == "__main__":
        greet()
"""
IN_THE_RUNNER = """
    from click.testing import CliRunner

    from greet import greet


    def test_twice():
        assert CliRunner().invoke(greet, ["--times", "2"]).output == "hello\\nhello\\n"
"""
IN_A_CHILD = """
    import subprocess
    import sys


    def test_twice():
        command = [sys.executable, "greet.py", "--times", "2"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.stdout == "hello\\nhello\\n"
"""


@pytest.mark.parametrize("test", [IN_THE_RUNNER, IN_A_CHILD], ids=["click", "child process"])
def test_a_command_line(make_project, test):
    repo = make_project({"greet.py": GREET, "test_greet.py": test})
    greet = GREET.replace("range(times)", "range(times or 1)")
    assert re.search("was b?'', and is now b?'hello", first_finding(repo, {"greet.py": greet}))


MARKUP = {
    "markup.py": """
        import re


        def render(text):
            text = re.sub(r"\\[([^]]*)\\]", r"<a>\\1</a>", text)
            return re.sub(r"\\*([^*]*)\\*", r"<b>\\1</b>", text)
        """,
    "test_markup.py": """
        import pytest

        from markup import render


        @pytest.mark.parametrize(
            ("text", "html"),
            [
                ("see *this one* now", "see <b>this one</b> now"),
                ("see [that page] first", "see <a>that page</a> first"),
            ],
        )
        def test_render(text, html):
            assert render(text) == html
        """,
}


def test_a_parser_gets_constructs_that_no_single_test_has(make_project):
    """Only a link inside bold text shows the change."""
    markup = MARKUP["markup.py"].replace("[^*]*", "(?:[^*<]|<(?!a>))*")
    said = first_finding(make_project(MARKUP), {"markup.py": markup})
    assert "*" in said.partition(" was ")[0] and "<a>" in said
