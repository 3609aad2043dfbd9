"""Several models' scores, twins and shortcuts, in tables with a column for each model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase

from pytest_ntom.core.blocks import (
    Block,
    Cell,
    Chart,
    Finding,
    Note,
    Section,
    Selection,
    Table,
    estimate,
    percent,
    table,
)
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, by_suite_and_probe, without_errors
from pytest_ntom.kinds.questions.contrasts import Contrast, contrasts
from pytest_ntom.kinds.questions.scores import ScoreRow
from pytest_ntom.kinds.questions.sections import robustness
from pytest_ntom.kinds.questions.sections.differences import differences, disagreements
from pytest_ntom.kinds.questions.sections.scores import bar, behind, paper_table
from pytest_ntom.kinds.questions.summary import Summary

Runs = Mapping[str, Summary]
Rows = Mapping[tuple[str, str, str], Mapping[str, ScoreRow]]
"""For each suite, probe and split, each run's row."""


def side_by_side(runs: Runs) -> list[Section]:
    tested = contrasts({label: summary.answers for label, summary in runs.items()})
    marked, rows = _Marked(runs, tested), _rows(runs)
    totals = {key: models for key, models in rows.items() if key[2] == ALL}
    key = Note(
        "Percentages, with 95% intervals. Joint: stories with every question right."
        + " Beats: is significantly ahead of." * any(each.significant for each in tested),
        "quiet",
    )
    scores: list[Block] = [marked.suites(totals), key, *_caveats(runs)] if totals else []
    papers = [replace(each, folded=True) for each in _as_in_the_paper(runs, totals)]
    splits = grouped((key for key in rows if key[2] != ALL), lambda key: key[:2])
    by_split = [marked.splits({key: rows[key] for key in sorted(its)}) for its in splits.values()]
    return [
        Section("Scores", [*scores, *_charts(runs, totals), *papers], scores),
        differences(tested),
        disagreements(runs),
        Section("Splits", [replace(each, folded=len(by_split) > 1) for each in by_split]),
        _shortcuts(runs),
        _variants(runs),
    ]


def beside_gate(runs: Runs) -> list[Section]:
    totals = {key: models for key, models in _rows(runs).items() if key[2] == ALL}
    scores: list[Block] = [*_as_in_the_paper(runs, totals), *_caveats(runs)]
    return [Section("Scores", scores, scores)]


class _Marked:
    """Tables in which a score names, by letter, the models that it is significantly ahead of."""

    def __init__(self, runs: Runs, tested: Iterable[Contrast]) -> None:
        letters = ("".join(p) for size in count(1) for p in product(ascii_uppercase, repeat=size))
        self._letters = dict(zip(runs, letters, strict=False))
        self._leads = grouped(
            (each for each in tested if each.significant),
            lambda each: (each.suite, each.probe, each.split, each.measure, each.ranked[0]),
        )

    def suites(self, totals: Rows) -> Table:
        lines = []
        for (suite, probe, _), models in totals.items():
            lines.append({"Suite": suite, "Probe": probe} | self._cells(models, "accuracy"))
            if any(row.has_joint for row in models.values()):
                named = {"Suite": f"{suite} joint", "Probe": probe}
                lines.append(named | self._cells(models, "joint"))
        return table(lines, ["Suite", "Probe"])

    def splits(self, rows: Rows) -> Table:
        suite, probe, _ = next(iter(rows))
        lines = [{"Split": key[2]} | self._cells(its, "accuracy") for key, its in rows.items()]
        return table(lines, ["Split"], f"{suite} ({probe}) by split")

    def _cells(self, models: Mapping[str, ScoreRow], measure: str) -> dict[str, Cell | str]:
        cells: dict[str, Cell | str] = {}
        for label, letter in self._letters.items():
            score, leads = Cell("-"), []
            if row := models.get(label):
                score = estimate(row.accuracy, row.interval, link=behind(row))
                if measure == "joint":
                    score = estimate(row.joint, row.joint_interval, link=behind(row))
                leads = self._leads.get((row.suite, row.probe, row.split, measure, label), [])
            beaten = " ".join(self._letters[each.ranked[1]] for each in leads)
            cells[f"{letter}: {label}"] = _of_model(score, label)
            cells[f"{letter} beats"] = Cell(beaten, tone="good")
        return cells


def _rows(runs: Runs) -> Rows:
    rows: dict[tuple[str, str, str], dict[str, ScoreRow]] = {}
    for label, summary in runs.items():
        for row in summary.scores:
            if row.questions:
                rows.setdefault((row.suite, row.probe, row.split), {})[label] = row
    return rows


def _of_model(cell: Cell, label: str) -> Cell:
    """Its link leads to one model's answers. A selection's name must be unique on the page."""
    if isinstance(cell.link, Selection):
        return replace(
            cell, link=replace(cell.link, name=f"{label}: {cell.link.name}", model=label)
        )
    if isinstance(cell.link, Mapping):
        return replace(cell, link={**cell.link, "model": label})
    return cell


def _as_in_the_paper(runs: Runs, totals: Rows) -> Iterator[Table]:
    """As its Table 2."""

    def cell(row: ScoreRow | None) -> str:
        return percent(row.accuracy) + f", {percent(row.joint)}" * row.has_joint if row else "-"

    for probe, keys in grouped(totals, lambda key: key[1]).items():
        rows = [
            {"Model": label} | {key[0]: cell(totals[key].get(label)) for key in keys}
            for label, summary in runs.items()
            if probe in summary.probes
        ]
        yield table(rows, ["Model"], f"Accuracy, joint score (%) under {probe}")


def _caveats(runs: Runs) -> Iterator[Note]:
    if unlike := _asked_differently(runs):
        suites = ", ".join(unlike)
        yield Note(f"The runs did not answer the same questions and prompts in: {suites}.", "warn")
    for label, summary in runs.items():
        if unreadable := sum(row.unreadable for row in summary.totals):
            share = f"{unreadable:,} of {sum(row.questions for row in summary.totals):,}"
            link = {"model": label, "verdict": "unreadable"}
            yield Note(f"{label}: {share} replies are unreadable, and count as wrong.", link=link)


def _asked_differently(runs: Runs) -> Sequence[str]:
    asked: dict[tuple[str, str], set[frozenset[object]]] = {}
    for summary in runs.values():
        for key, answers in by_suite_and_probe(without_errors(summary.answers)).items():
            questions = frozenset((a.item.id, a.prompt, a.item.answer) for a in answers)
            asked.setdefault(key, set()).add(questions)
    return [f"{suite} ({probe})" for (suite, probe), sets in asked.items() if len(sets) > 1]


def _charts(runs: Runs, totals: Rows) -> Iterator[Block]:
    for (suite, probe, _), models in totals.items():
        bars = [
            replace(bar(label, row, runs[label]), link=behind(row) | {"model": label})
            for label, row in models.items()
        ]
        yield Chart(f"{suite} ({probe})", bars)
    yield from paper_table([suite for suite, _, _ in totals])


def _by_model(
    runs: Runs,
    labels: Sequence[str],
    title: str,
    cells: Callable[[Summary], Mapping[tuple[str, ...], Cell]],
) -> list[Block]:
    """A table of each run's cells, given by the words that start their rows. None if empty."""
    rows: dict[tuple[str, ...], dict[str, Cell]] = {}
    for label, summary in runs.items():
        for key, cell in cells(summary).items():
            rows.setdefault(key, {})[label] = _of_model(cell, label)
    lines = [
        [*map(Cell, key), *(its.get(label, Cell("-")) for label in runs)]
        for key, its in rows.items()
    ]
    return [Table([*labels, *runs], lines, len(labels), title)] if lines else []


def _shortcuts(runs: Runs) -> Section:
    if not any(robustness.shortcuts(summary).blocks for summary in runs.values()):
        return Section("Shortcuts", [])
    found = _by_model(
        runs,
        ["Suite", "Probe", "Shortcut"],
        "",
        lambda s: {(f.suite, f.probe, f.name): robustness.followed(f, s) for f in s.shortcuts},
    )
    key = "How often a model gave the shortcut's answer where that is wrong. A dash: not detected."
    names = {label: dict.fromkeys(f.name for f in s.shortcuts) for label, s in runs.items()}
    entries = [f"{label}: {' and '.join(its)}" for label, its in names.items() if its]
    return Section(
        "Shortcuts",
        [*found, Note(key, "quiet") if found else Note("No shortcut was detected.")],
        [Finding("Shortcuts", entries or ["none detected"], "warn" if found else "plain", 4)],
    )


def _variants(runs: Runs) -> Section:
    twins = _by_model(
        runs,
        ["Suite", "Probe"],
        "Twins with both right (%)",
        lambda s: {(row.suite, row.probe): robustness.both_right(row, s) for row in s.twins},
    )
    flips = _by_model(
        runs,
        ["Suite", "Probe", "Perturbation"],
        "Answers that changed though the right one did not (%)",
        lambda s: {
            (row.suite, row.probe, row.perturbation): robustness.flipped(row, s)
            for row in s.flips
            if not row.should_flip
        },
    )
    gaps = _by_model(
        runs,
        ["Suite", "Probe"],
        "Memorization: accuracy on published stories less that on renamed copies",
        lambda s: {(row.suite, row.probe): robustness.gap(row) for row in s.renaming_gaps},
    )
    return Section("Variants", [*twins, *flips, *gaps], twins)
