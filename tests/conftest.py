import gc
import os
import sys
from functools import cached_property
from importlib.metadata import PathDistribution, distributions
from pathlib import Path

import pytest

from support.runs import Project
from support.server import Server

DATA = Path(os.environ["NTOM_DATA"]).resolve() if os.environ.get("NTOM_DATA") else None
HF_HOME = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")

if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that share a core spend it on waiting.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def data_dir():
    if DATA is None or not DATA.is_dir():
        pytest.skip("needs the published sets: point NTOM_DATA at a folder that holds them")
    return DATA


@pytest.fixture(scope="session")
def reference_dir(data_dir):
    folder = data_dir.parent / "reference"
    if not folder.is_dir():
        pytest.skip("needs the recorded replies, in a folder `reference` beside NTOM_DATA")
    return folder


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's cache or key, and NTOM_DATA survives a change of folder."""
    monkeypatch.setenv("NTOM_HOME", str(tmp_path_factory.mktemp("home")))
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "AZURE_OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NTOM_MIRROR", "none")  # Nor the real addresses of data.
    monkeypatch.setenv("HF_HOME", HF_HOME)  # pytester moves the home folder.
    if DATA is not None:
        monkeypatch.setenv("NTOM_DATA", str(DATA))


@pytest.fixture(scope="module", autouse=True)
def small_heap():
    """Or every collection of garbage would scan all the libraries that earlier tests imported."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def server(monkeypatch):
    """`server(answer)` starts a loopback API, and points OPENAI_BASE_URL at it."""
    started = []

    def start(answer):
        started.append(Server(answer))
        monkeypatch.setenv("OPENAI_BASE_URL", started[-1].url)
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture(scope="session")
def installed():
    """Or each of a thousand runs of pytest would read every library's metadata again."""

    class Remembered(PathDistribution):
        entry_points = cached_property(PathDistribution.entry_points.fget)
        files = cached_property(PathDistribution.files.fget)
        metadata = cached_property(PathDistribution.metadata.fget)

    return [Remembered(each._path) for each in distributions()]


@pytest.fixture
def pytester(pytester, monkeypatch, installed):
    """pytester would unload every library that a run imports, and numpy can't be loaded twice."""

    def forget_the_projects_modules(_):
        for name in sys.modules.keys() - loaded:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.startswith(str(pytester.path)):
                del sys.modules[name]

    loaded = set(sys.modules)
    # These come with the tests' own libraries, and slow every run. `-p NAME` brings one back.
    unused = "anyio", "huggingface_hub", "platformdirs", "rerunfailures", "timeout"
    monkeypatch.setenv("PYTEST_ADDOPTS", " ".join(f"-p no:{name}" for name in unused))
    monkeypatch.setattr("importlib.metadata.distributions", lambda: installed)
    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", forget_the_projects_modules)
    return pytester


@pytest.fixture
def ntom(pytester):
    """`ntom("--model", "gpt-4", "suites/test_fresh.py")` runs pytest in a project of its own."""
    return Project(pytester)
