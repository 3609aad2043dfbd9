"""Wakes the plugin when a run uses it. In any other run this is all there is of it."""

import os
from collections.abc import Generator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_ntom.plugin.options import NAME, ini_value, junit_file, only_looking


def withdraw_earlier_verdict(config: pytest.Config, given: object) -> None:
    """Done first of all, as even a mistyped option must not leave the last run's pass behind."""

    def path(key: str) -> Path | None:
        if text := getattr(given, key, None):
            return config.invocation_params.dir / Path(text).expanduser()
        text = ini_value(config, key)
        return (
            config.inipath.parent / Path(str(text)).expanduser()
            if text and config.inipath
            else None
        )

    if only_looking(given):
        return
    if report := path("ntom_report"):
        from pytest_ntom.runs.folders import withdraw_verdict

        withdraw_verdict(report, path("ntom_baseline"))
    if junit := junit_file(config, given):
        with suppress(OSError):  # pytest replaces the file only at the end of a run.
            if f'<testcase classname="{NAME}" name="gate'.encode() in junit.read_bytes():
                junit.unlink()


class Trigger:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._active = False

    def activate(self) -> None:
        if not self._active:
            self._active = True
            from pytest_ntom.plugin.activation import activate

            withdraw_earlier_verdict(self._config, self._config.option)
            activate(self._config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, obj: object) -> None:
        # The last moment at which fixtures can be added for this test.
        if not self._active and callable(obj):
            marks = vars(obj).get("pytestmark") if type(obj).__name__ == "function" else None
            own = any(mark.name == NAME for mark in marks) if isinstance(marks, list) else False
            if own or collector.get_closest_marker(NAME):
                self.activate()

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        found = yield
        marked = file_path.stem.lower().endswith(".ntom")
        if not marked and (found or file_path not in self._named):
            return found
        from pytest_ntom.plugin.item_files import collect_item_file, holds_items

        # In a run that has not asked for this plugin, a stray file stays pytest's to refuse.
        wanted = marked or self._active or holds_items(file_path)
        suite = collect_item_file(file_path, parent) if wanted else None
        if suite is None:
            return found
        self.activate()
        return [*found, suite]

    @cached_property
    def _named(self) -> set[Path]:
        """The paths on the command line. pytest forgets one that lies within another."""
        here = self._config.invocation_params.dir
        return {Path(os.path.normpath(here / arg.partition("::")[0])) for arg in self._config.args}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # An xdist controller collects nothing, so it may first hear of a suite from a report.
        if not self._active and hasattr(report, NAME):
            self.activate()
            controller: Any = self._config.pluginmanager.get_plugin("ntom-Controller")
            controller.pytest_runtest_logreport(report)  # It has joined too late for this call.
