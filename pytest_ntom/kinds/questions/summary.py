"""The figures of a run's answers, each computed once, for every report to share."""

from dataclasses import dataclass
from functools import cached_property

from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer
from pytest_ntom.core.run import Run
from pytest_ntom.kinds.gating import Change, GateResult
from pytest_ntom.kinds.questions import robustness
from pytest_ntom.kinds.questions.published import ScoreKey, paper
from pytest_ntom.kinds.questions.scores import ScoreRow, probe_spreads, score
from pytest_ntom.kinds.questions.shortcuts import Shortcut, diagnose


@dataclass(frozen=True)
class Summary:
    run: Run
    gate: GateResult | None = None

    @cached_property
    def answers(self) -> list[Answer]:
        return self.run.answers

    @cached_property
    def scores(self) -> list[ScoreRow]:
        return score(self.answers)

    @cached_property
    def totals(self) -> list[ScoreRow]:
        return [row for row in self.scores if row.split == ALL]

    @cached_property
    def by_suite_and_probe(self) -> dict[tuple[str, str], list[ScoreRow]]:
        return grouped(self.scores, lambda row: (row.suite, row.probe))

    @cached_property
    def probes(self) -> list[str]:
        return list(dict.fromkeys(row.probe for row in self.totals))

    @cached_property
    def published(self) -> dict[ScoreKey, int]:
        return paper().own_figures(self.run, self.scores)

    @cached_property
    def shortcuts(self) -> list[Shortcut]:
        return diagnose(self.answers)

    @cached_property
    def twins(self) -> list[robustness.Twins]:
        return robustness.twins(self.answers)

    @cached_property
    def flips(self) -> list[robustness.Flips]:
        return robustness.flips(self.answers)

    @cached_property
    def renaming_gaps(self) -> list[robustness.RenamingGap]:
        return robustness.renaming_gaps(self.answers)

    @cached_property
    def probe_spreads(self) -> dict[str, float]:
        return probe_spreads(self.answers)

    @cached_property
    def accuracy_changes(self) -> dict[tuple[str, str, str], Change]:
        changes = self.gate.changes if self.gate else ()
        return {(c.suite, c.probe, c.split): c for c in changes if c.measure == "accuracy"}

    def name(self, suite: str, probe: str) -> str:
        """The suite, with its probe where the run has several."""
        return f"{suite} ({probe})" if len(self.probes) > 1 else suite
