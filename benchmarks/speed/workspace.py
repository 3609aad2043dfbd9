"""An empty project in which commands are timed."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pytest_ntom.core.resources import SUITES, user_cache


class Timing(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def median(timings: Iterable[Timing]) -> Timing:
    ordered = sorted(timings)
    return ordered[len(ordered) // 2]


def wait(process: "subprocess.Popen[Any]", start: float) -> Timing:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


class Workspace:
    def __init__(self, path: Path, peers: Path, *, trial: bool) -> None:
        self.path, self.peers, self.trial = path, peers.resolve(), trial
        shutil.copytree(SUITES, path / "suites")
        self.environment = dict(os.environ, NTOM_HOME=str(user_cache()), OPENAI_API_KEY="none")
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # No one is to compile twice.
        # The tests' own plugins. One keeps every wrong answer's traceback, which doubles memory.
        self.environment["PYTEST_ADDOPTS"] = "-p no:rerunfailures -p no:timeout"
        if data := os.environ.get("NTOM_DATA"):
            self.environment["NTOM_DATA"] = str(Path(data).resolve())

    def size(self, usual: int, trial: int) -> int:
        return trial if self.trial else usual

    def time(self, command: Sequence[object]) -> Timing:
        log = self.path / "output.log"
        with log.open("w") as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.path,
                env=self.environment,
                stdout=output,
                stderr=output,
            )
            timing = wait(process, start)
        if process.returncode:
            sys.exit(f"{process.args} failed:\n{log.read_text()[-3000:]}")
        return timing

    def pytest(self, *args: object) -> Timing:
        return self.time([sys.executable, "-m", "pytest", *args])

    def ntom(self, *args: object) -> Timing:
        """A run that writes all its reports, from an empty cache."""
        shutil.rmtree(self.path / "cache", ignore_errors=True)
        return self.pytest("--ntom-cache=cache", "--ntom-report=run", *args)

    @property
    def answers(self) -> list[dict[str, Any]]:
        """The last run's."""
        return read_lines(self.path / "run" / "answers.jsonl")

    @property
    def run(self) -> Any:
        return json.loads((self.path / "run" / "run.json").read_text())

    def write_lines(self, name: str, rows: Iterable[object]) -> Path:
        (self.path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self.path / name


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]
