"""Each way to install gives a `traceback demo` that runs outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.projects import ROOT, write_project

PACKAGED = ("bot", "fixtures/shop", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder / name)
    return write_project(folder, {})


def pip(*arguments):
    offline = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(way, source, tmp_path):
    requirement = f"git+{source.as_uri()}"
    if way == "wheel":
        pip("wheel", source, "--wheel-dir", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site,) = venv.glob("lib/*/site-packages")
    pip("install", requirement, "--target", site)
    # Borrowing the dependencies saves a download, and leaves the checkout out of reach.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    command = [venv / "bin/python", site / "bin/traceback", "demo"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "Behaviour change: `subtotal(" in ended.stdout
    assert "Verified within scope" in ended.stdout
    data = [p.relative_to(source / "bot") for p in (source / "bot").rglob("*") if p.is_file()]
    assert [path for path in data if not (site / path).exists()] == []
