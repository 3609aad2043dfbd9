"""The wheel, used in an empty folder, beside the oldest version of each library that it allows."""

import json
import os
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from support.runs import rightly

ROOT = Path(__file__).parents[1]
UV = sys.executable, "-m", "uv"
PLACES = {
    "pytest_ntom": "pytest_ntom",
    "fixtures": "pytest_ntom/bundled/fixtures",
    "suites": "pytest_ntom/bundled/suites",
}
SHIPPED = {".py", ".typed", ".yaml", ".ini", ".gitignore", ".html", ".css", ".js"}
PUBLISHED = {
    *("triangle_copa", "social_iqa", "tomi", "tomi_prime"),
    *("epistemic", "adv_csfb", "tom_k", "faux_pas"),
}


def run(*command, cwd=None):
    # Nothing of the checkout or of this pytest run may reach the new environment.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST_"))}
    done = subprocess.run(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout


def succeed(*command, cwd=None):
    code, output = run(*command, cwd=cwd)
    assert code == 0, output
    return output


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    succeed(*UV, "build", "--wheel", "--out-dir", folder, ROOT)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def scripts(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=os.name != "nt")
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [requirement.replace(">=", "==") for requirement in needed]
    succeed(*UV, "pip", "install", "--python", folder, "--only-binary=:all:", wheel, *oldest)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.fixture
def project(scripts, tmp_path):
    succeed(scripts / "ntom", "init", cwd=tmp_path)
    return tmp_path


def evaluate(scripts, project):
    """The output on one line, and run.json."""
    options = "--model", "baseline:random", "suites/", "--ntom-sample=6", "--ntom-search=3"
    options += "--ntom-depth=1,2", "-k", "classic or not test_adversarial"
    output = succeed(scripts / "pytest", *options, cwd=project)
    (record,) = project.glob("reports/*/run.json")
    assert "<table" in record.with_name("report.html").read_text(encoding="utf-8")
    return " ".join(output.split()), json.loads(record.read_text())


def test_the_wheel_carries_the_package_suites_and_fixtures_and_nothing_else(wheel):
    expected = {
        f"{place}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.suffix in SHIPPED
    }
    with zipfile.ZipFile(wheel) as archive:
        carried = {name for name in archive.namelist() if ".dist-info/" not in name}
        assert any(name.endswith("/LICENSE") for name in archive.namelist())

    assert carried == expected
    assert {"pytest_ntom/py.typed", "pytest_ntom/report/templates/page.html"} <= carried


def test_the_environment_has_its_own_copy_and_no_torch(scripts, tmp_path):
    find = "import importlib.util as u; print(u.find_spec('torch'), u.find_spec('pytest_ntom'))"

    torch, package = succeed(scripts / "python", "-c", find, cwd=tmp_path).split(maxsplit=1)

    assert torch == "None"
    assert scripts.parent.name in package


def test_with_no_data_to_be_had_the_other_suites_give_tables(scripts, project, monkeypatch):
    monkeypatch.delenv("NTOM_DATA", raising=False)

    words, record = evaluate(scripts, project)

    assert "Suite Probe Correct Accuracy" in words
    assert {"example", "fresh"} <= {row["suite"] for row in record["scores"]}
    assert PUBLISHED | {"riddles"} <= {row["suite"] for row in record["not_run"]}


def test_with_the_data_every_suite_but_riddles_gives_a_table(scripts, project, data_dir):
    words, record = evaluate(scripts, project)

    for suite in PUBLISHED | {"example", "fresh"}:
        assert f" {suite} mc " in words
    (riddles,) = (row for row in record["not_run"] if row["suite"] == "riddles")
    assert "[local]" in riddles["reason"]


def test_workers_ask_a_server_and_the_gate_holds(scripts, ntom, server):
    api = server(rightly)
    command = scripts / "pytest", "--model=gpt-4", ntom.items(20), "--junitxml=junit.xml"
    succeed(*command, "--ntom-report=old", "--ntom-min=own=1", cwd=ntom.path)
    api.answer = lambda request: "a"

    code, output = run(*command, "-n2", "--ntom-baseline=old", cwd=ntom.path)

    assert (code, len(api.requests)) == (1, 40)
    assert "pytest-8.0.0" in output
    assert "Gate failed against gpt-4: 1 regression" in output


def test_a_local_model_without_the_extra_gets_one_message(scripts, project):
    options = "--model", "google/flan-t5-small", "suites/test_fresh.py"

    code, output = run(scripts / "pytest", *options, cwd=project)

    assert code == pytest.ExitCode.USAGE_ERROR
    assert output.count("[local]") == 1
    assert "Traceback" not in output
