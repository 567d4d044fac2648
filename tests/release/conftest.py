import sys

import pytest

from tests.release.stored import STORED, copy_replacing, make_shop
from tests.support.model_server import ModelServer
from traceback_bot.store.files import home


@pytest.fixture
def model_server():
    """Stands where the stored runs had their model. It has no replies to give."""
    with ModelServer() as server:
        yield server


@pytest.fixture
def places(tmp_path, model_server):
    """What each placeholder in the stored files stands for in this test."""
    return {
        "/stored/python": sys.executable,
        "/stored/server": model_server.url,
        "/stored/home": home(),
        "/stored/queue": home(),
        "/stored/project": tmp_path / "project",
    }


@pytest.fixture
def repo(places):
    """The checkout that the release's runs were made in, with those runs in the state folder."""
    copy_replacing(STORED / "home", home(), places)
    return make_shop(places["/stored/project"])
