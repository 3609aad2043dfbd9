"""Adds the cases up, and ends the run: its files, its gate, its summary and its exit code."""

import shutil
import signal
import threading
from collections.abc import Generator, Mapping
from contextlib import nullcontext
from typing import Any

import pytest

from pytest_ntom.core.heap import heap_set_aside
from pytest_ntom.core.text import printable
from pytest_ntom.plugin.options import NAME, junit_file, only_looking
from pytest_ntom.plugin.outcomes import STATUS, unpack
from pytest_ntom.plugin.parsing import wrong_cases_to_show
from pytest_ntom.report.publishing import Publication, publish
from pytest_ntom.runs.folders import PAGE
from pytest_ntom.runs.recording import Accounts
from pytest_ntom.runs.session import Conclusion, Session

_FEW_CASES = 3
"""Whoever selects no more than this wants to see them."""


class Controller:
    def __init__(self, config: pytest.Config, session: Session) -> None:
        self._config = config
        self._session = session
        self._entries = session.recorder.entries
        self._show = wrong_cases_to_show(config)
        self._workers: dict[object, Accounts] = {}
        self._wrong: list[pytest.TestReport] = []
        self._stopped = ""
        self._other_tests_ran = False
        self._publication: Publication | None = None
        _take_sigterm_as_interruption(config)

    def pytest_report_header(self) -> list[str]:
        plan, gates = self._session.plan, self._session.gates
        lines = [f"{', '.join(plan.specs)}, probe {', '.join(plan.settings.probes)}"] * bool(
            plan.specs
        )
        flags = [arg.partition("=")[0] for arg in self._config.invocation_params.args]
        if plan.specs and flags.count("--model") + flags.count("--ntom-model") > 1:
            lines.append("of the repeated --model, the last one wins. To run several, write a,b,c.")
        lines += [
            f"the gate can't pass. {each}" for each in (gates.known_obstacles() if gates else ())
        ]
        return [printable(f"ntom: {line}") for line in lines]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(
        self, report: pytest.TestReport
    ) -> tuple[str, str, tuple[str, dict[str, bool]]] | None:
        if report.failed and getattr(report, STATUS, None) == "wrong":
            return "wrong", "w", ("WRONG", {"yellow": True})
        return None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        sent = vars(report).pop(NAME, None)  # pytest keeps every report to the end.
        if sent is None:
            self._other_tests_ran |= report.when == "call" and not report.skipped
            return
        entry, accounts = unpack(sent)
        if report.failed and getattr(report, STATUS, None) == "wrong":
            self._wrong.append(report)
        if entry:
            self._entries.append(entry)
        if accounts:
            self._workers[getattr(report, "node", None)] = accounts

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._stopped = self._stopped or f"{report.nodeid} could not be collected."

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if sent := getattr(node, "workeroutput", {}).get(NAME):
            self._workers[node] = unpack(sent).accounts or {}
        if error:
            self._stopped = self._stopped or f"A worker stopped early ({error}). Run again."

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        status, here = session.exitstatus, self._config.invocation_params.dir
        idle = not (self._entries or self._stopped or self._session.plan.gated)
        if idle or only_looking(self._config.option) or status == pytest.ExitCode.USAGE_ERROR:
            return
        stops = [entry for entry in self._entries if entry.stop]
        stopped = self._stopped or _why_stopped(session)
        if stopped and stops:  # One model's stop may have ended the others' runs too.
            stopped = stops[-1].stop
        conclusions = self._session.conclude(list(self._workers.values()), stopped)
        self._publication = publication = publish(self._session, conclusions, here / "reports")
        if publication.folder and publication.screens:
            page = publication.folder / PAGE
            shown = page.relative_to(here) if page.is_relative_to(here) else page
            publication.closing.append(f"Report: {shown}")
        self._add_gates_to_junit(conclusions)
        complete = all(each.run.complete for each in conclusions.values())
        only_wrong = session.testsfailed == len(self._wrong) and complete
        if publication.problem or any(stop.bad_input for stop in stops):
            session.exitstatus = pytest.ExitCode.USAGE_ERROR
        elif (
            status == pytest.ExitCode.OK
            or (status == pytest.ExitCode.TESTS_FAILED and only_wrong)
            or (status == pytest.ExitCode.NO_TESTS_COLLECTED and self._session.plan.gated)
        ):
            session.exitstatus = self._exit_code(conclusions)

    # With -p no:terminal there is no such hook.
    @pytest.hookimpl(wrapper=True, tryfirst=True, optionalhook=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None]:
        # The summary gives each cause once, where pytest would give it for every case.
        errors = terminalreporter.stats.get("error", [])
        every_error = errors[:]
        errors[:] = [report for report in errors if not hasattr(report, STATUS)]
        try:
            yield
        finally:
            errors[:] = every_error
        few = len(self._entries) <= _FEW_CASES or self._config.getoption("maxfail")
        for report in self._wrong[: _FEW_CASES * bool(few) if self._show is None else self._show]:
            terminalreporter.write_sep("_", printable(report.head_line or ""), yellow=True)
            terminalreporter.write_line(report.longreprtext)
        if self._publication is not None:
            terminalreporter.write_sep("=", "ntom", bold=True)
            terminalreporter.write_line(
                self._publication.text(
                    width=shutil.get_terminal_size().columns,
                    colour=terminalreporter.hasmarkup,
                    verbose=self._config.getoption("verbose") > 0,
                )
            )

    @pytest.hookimpl(wrapper=True)
    def pytest_unconfigure(self) -> Generator[None]:
        # pytest collects garbage here, to find what tests have leaked. Cases leak nothing.
        with nullcontext() if self._other_tests_ran else heap_set_aside():
            yield

    def _exit_code(self, conclusions: Mapping[str, Conclusion]) -> pytest.ExitCode:
        ends = conclusions.values()
        if any(not each.run.complete or (each.gate and not each.gate.passed) for each in ends):
            return pytest.ExitCode.TESTS_FAILED
        ran = (
            self._other_tests_ran or self._session.plan.dry_run or any(e.run.records for e in ends)
        )
        return pytest.ExitCode.OK if ran else pytest.ExitCode.NO_TESTS_COLLECTED

    def _add_gates_to_junit(self, conclusions: Mapping[str, Conclusion]) -> None:
        junit = junit_file(self._config, self._config.option)
        for label, each in conclusions.items():
            if junit and each.gate:
                from pytest_ntom.plugin.junit import add_gate_case

                add_gate_case(junit, "gate" + f"[{label}]" * (len(conclusions) > 1), each.gate)


def _take_sigterm_as_interruption(config: pytest.Config) -> None:
    """A cancelled CI job then writes its answers as an incomplete run, as Ctrl-C does."""
    in_main = threading.current_thread() is threading.main_thread()
    if in_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        config.add_cleanup(_restore_sigterm)


def _restore_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _why_stopped(session: pytest.Session) -> str:
    if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
        return "pytest met an internal error."
    if reason := session.shouldfail or session.shouldstop:
        return f"pytest was {reason}." if str(reason).startswith("stopping") else f"{reason}."
    if session.exitstatus == pytest.ExitCode.INTERRUPTED:
        return "It was interrupted. Run again to go on from the cached replies."
    return ""
