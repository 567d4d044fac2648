"""A Django project that is run by `manage.py` is told what it lacks. tests/e2e runs it for real."""

import sys
from contextlib import ExitStack

import pytest

from tests.support.django_shop import django_shop
from tests.support.projects import traceback_json
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.workspace.tree import take_slot

SHOP = django_shop()
COLLECTED = {**SHOP, "shop/test_stock.py": SHOP["shop/tests.py"]}
REMEDY = "by manage.py, with the settings in site_config.settings; install pytest-django"


@pytest.mark.parametrize(
    ("files", "error"), [(SHOP, "pytest finds no tests"), (COLLECTED, "ImproperlyConfigured")]
)
def test_the_audit_and_the_doctor_name_the_missing_plug_in(make_project, files, error):
    repo = make_project(files)
    result = api.audit("shop", repo=repo, python=sys.executable, allow_unsandboxed=True)
    assert (result.status, result.score) == (api.Status.BLOCKED, None)
    assert error in result.message and REMEDY in result.message

    code, report = traceback_json("doctor", "--repo", repo, "--python", sys.executable)
    said = {check["name"]: check["message"] for check in report["checks"]}
    assert (code, REMEDY in said["tests"]) == (api.Status.BLOCKED.exit_code, True)


RUNTESTS = "import os, django\nos.environ['DJANGO_SETTINGS_MODULE'] = 'tests.settings'\n"
INLINE = "from django.conf import settings\nsettings.configure(INSTALLED_APPS=['shop'])\n"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"runtests.py": RUNTESTS}, ("runtests.py", "tests.settings")),
        ({"manage.py": INLINE}, ("manage.py", None)),
        ({"pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = mine\n"}, None),
        ({"conftest.py": INLINE}, None),
        ({"manage.py": "print('a script of our own')\n"}, None),
    ],
)
def test_the_settings_come_from_the_runner_unless_pytest_has_its_own(make_project, more, expected):
    with workspace_on(make_project({**SHOP, **more})) as workspace:
        assert (workspace.django and workspace.django[:2]) == expected


def test_no_two_worktrees_have_one_number_and_numbers_are_used_again():
    with ExitStack() as first:
        with ExitStack() as second:
            assert [take_slot(first), take_slot(second), take_slot(first)] == [1, 2, 3]
        assert take_slot(first) == 2
