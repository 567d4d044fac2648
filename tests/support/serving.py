"""Long-running commands as real processes, and a browser to point at the server."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.parse
import urllib.request
from contextlib import contextmanager, suppress

import psutil

from tests.support.projects import ROOT

PATIENCE_SECONDS = 240  # generous, because the machine may be busy
_QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def held(reply, release):
    """A scripted model's reply that waits for an event."""
    return lambda _: release.wait(PATIENCE_SECONDS) and reply


@contextmanager
def running(*arguments, env=None, **options):
    """Runs the command, and kills whatever is left of it at the end."""
    process = subprocess.Popen(
        [sys.executable, "-m", "traceback_bot", *map(str, arguments)],
        env={**os.environ, "TRACEBACK_PYTHON": sys.executable, **(env or {})},
        text=True,
        **{"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, **options},
    )
    with process:
        try:
            yield process
        finally:
            kill_tree(process)


def kill_tree(process):
    """As a power cut would: nothing gets to react to the death of anything else."""
    if process.poll() is not None:
        return
    parent = psutil.Process(process.pid)
    parent.suspend()
    family = [parent, *parent.children(recursive=True)]
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for member in family:
            with suppress(psutil.NoSuchProcess):
                act(member)
    process.wait()


class Server:
    def __init__(self, process):
        self.process = process
        self.address = re.search(r"http://\S+", process.stdout.readline())[0]
        self.origin, self.token = self.address.split("/#token=")

    def get(self, path):
        return self._send(urllib.request.Request(self.origin + path))

    def post(self, path, **fields):
        body = urllib.parse.urlencode(fields).encode()
        headers = {"Authorization": f"Bearer {self.token}"}
        code, text = self._send(urllib.request.Request(self.origin + path, body, headers))
        return code, json.loads(text)

    def _send(self, request):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()


@contextmanager
def serving(repo, *flags):
    with running("serve", "--repo", repo, "--port", 0, "--workers", 1, *flags) as process:
        yield Server(process)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        program = next(filter(None, found), None)  # or else Playwright's own
        yield playwright.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM)


@contextmanager
def firefox():
    """A Selenium driver for the system's own. It looks no name up, so it stays on this machine."""
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(str(ROOT / ".tools/geckodriver/bin/geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver
