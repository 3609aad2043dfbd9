import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from support.checkpoints import FLAN, SMOL


def first(ntom, count):
    (ntom.path / "conftest.py").write_text(
        f"def pytest_collection_modifyitems(items): del items[{count}:]"
    )
    return "suites/test_tomi.py", "--ntom-sample=all"


def test_flan_matches_a_plain_loop_on_triangle_copa(ntom, data_dir):
    outcome = ntom("--model", FLAN, "suites/test_triangle_copa.py")

    assert outcome.score("triangle_copa")["correct"] == 61
    assert len(outcome.run["model"]["revision"]) == 40
    assert "Loading weights" not in outcome.output


def test_flan_matches_a_plain_loop_under_lm(ntom, data_dir):
    outcome = ntom("--model", FLAN, "--ntom-probe=lm", *first(ntom, 402))

    assert outcome.score("tomi", probe="lm")["correct"] == 304


@pytest.fixture
def served(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", SMOL, "--dtype=float32"]
    command += ["--host=127.0.0.1", f"--port={port}"]
    log = tmp_path / "server.log"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            assert process.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_real_server_gives_the_local_models_answers(ntom, served, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", served)
    options = "suites/test_fresh.py", "--ntom-sample=6", "--ntom-max-tokens=12"

    remote = ntom(f"--model=openai:{SMOL}", *options, "--ntom-probe=mc,lm")
    local = ntom(f"--model={SMOL}", *options)

    assert (remote.code, remote.answers) == (0, local.answers)
    assert "can't do the lm probe" in remote.words
