"""Audits of a Django project that has no pytest settings, on sqlite and on a real PostgreSQL."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.audits import surprises
from tests.support.django_shop import django_shop
from tests.support.projects import ROOT, traceback_json
from traceback_bot import api

pytestmark = pytest.mark.e2e
PYTHON = ROOT / ".tools/django/bin/python"


def audit(repo, **settings):
    result = api.audit("shop/stock.py", repo=repo, python=str(PYTHON), workers=2, **settings)
    assert result.tests_passed == 1, result.message
    assert surprises(repo, result.audit) == []
    assert result.audit.gaps and not result.audit.undecided


def test_the_settings_and_tests_are_found_with_no_configuration(make_project):
    repo = make_project(django_shop())
    audit(repo)
    code, report = traceback_json("doctor", "--repo", repo, "--python", PYTHON)
    assert code == 0 and "site_config.settings" in str(report["checks"])


@pytest.fixture
def postgres():
    """The port and the log of a server on the loopback interface."""
    homes = [*Path("/usr/lib/postgresql").glob("*/bin"), ROOT / ".tools/postgres/bin"]
    programs = next(home for home in homes if (home / "postgres").exists())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:
        user = {"user": "nobody"} if os.getuid() == 0 else {}  # it refuses to run as root
        if user:
            shutil.chown(name, **user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{name}/data", *arguments]
            subprocess.run(command, check=True, cwd=name, stdout=subprocess.DEVNULL, **user)

        run("initdb", "--username=shop", "--auth=trust", "--no-sync")
        options = f"-p {port} -k {name} -h 127.0.0.1 -c fsync=off -c log_statement=ddl"
        run("pg_ctl", "--wait", "-l", f"{name}/log", "-o", options, "start")
        try:
            yield port, Path(name, "log")
        finally:
            run("pg_ctl", "--wait", "--mode=immediate", "stop")


def test_each_worker_has_a_database_of_its_own(make_project, postgres):
    port, log = postgres
    server = {"HOST": "127.0.0.1", "PORT": port, "USER": "shop", "NAME": "shop"}
    repo = make_project(django_shop(repr({"ENGINE": "django.db.backends.postgresql", **server})))

    shut_out = api.audit("shop/stock.py", repo=repo, python=str(PYTHON))
    assert shut_out.status is api.Status.BLOCKED
    assert "OperationalError" in shut_out.message and "`network: true`" in shut_out.message

    audit(repo, network=True, confirm=True)
    made = set(re.findall(r'CREATE DATABASE "(\w+)"', log.read_text()))
    assert len(made) > 1 and all(name.startswith("test_shop_traceback") for name in made)
