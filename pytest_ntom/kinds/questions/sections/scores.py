"""The headline table, and the paper's figures beside it."""

from collections.abc import Iterator, Sequence

from pytest_ntom.core.blocks import (
    Bar,
    Block,
    Cell,
    Chart,
    Finding,
    Note,
    Section,
    Table,
    Tone,
    estimate,
    percent,
    table,
)
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL
from pytest_ntom.kinds.questions.published import MAJORITY, ScoreKey, paper
from pytest_ntom.kinds.questions.scores import ScoreRow
from pytest_ntom.kinds.questions.summary import Summary

_ROWS_ON_A_SCREEN = 14
_LABELS = ("Suite", "Probe")
_DETAILS = ("Stories right", "Unreadable", "Errors", "Audited", "Repeats (SD)")


def headline(summary: Summary) -> Section:
    if not summary.totals:
        return Section("Scores", [])
    rows = [
        {"Suite": row.suite, "Probe": row.probe} | figures(row, summary) for row in summary.totals
    ]
    key = Note(
        "Figures are percentages, with 95% intervals that count a story and its variants once. "
        "Joint: stories with every question right. Majority: always the most frequent answer.",
        "quiet",
    )
    compact: list[Block | Finding] = [table(rows, _LABELS, without=_DETAILS)]
    compact.append(Finding("Paper", _paper_key(summary), "quiet"))
    if len(rows) > _ROWS_ON_A_SCREEN and len(summary.probes) > 1:
        compact = [_by_probe(summary), *_beside_probes(summary)]
    blocks: list[Block] = [
        table(rows, _LABELS),
        key,
        *(Note(f"Paper: {whose}.", "quiet") for whose in _paper_key(summary)),
        *_against_the_field(summary),
    ]
    return Section("Scores", blocks, [*compact, *_details(summary)])


def behind(row: ScoreRow) -> dict[str, str]:
    """The link to the answers that a row counts."""
    return {"suite": row.suite, "probe": row.probe, "split": row.split}


def figures(row: ScoreRow, summary: Summary) -> dict[str, Cell | str]:
    """One row's cells, for a suite or for a split."""
    link = behind(row)
    return {
        "Correct": f"{row.correct}/{row.questions}",
        "Accuracy": estimate(row.accuracy, row.interval, link=link),
        "Stories right": f"{row.joint_correct}/{row.stories}" if row.has_joint else "",
        "Joint": estimate(row.joint, row.joint_interval, link=link) if row.has_joint else "",
        "Majority": percent(row.share(row.majority_correct)),
        "Audited": "" if row.audited_correct is None else percent(row.share(row.audited_correct)),
        "Repeats (SD)": _over_repeats(row),
        "Unreadable": Cell(str(row.unreadable or ""), "", "warn", link | {"verdict": "unreadable"}),
        "Errors": Cell(str(row.errors or ""), "", "bad", link | {"verdict": "error"}),
        "Paper": _published(row, summary),
    }


def bar(label: str, row: ScoreRow, summary: Summary, tone: Tone = "plain") -> Bar:
    key = (row.suite, row.probe, row.split)
    gate, change = summary.gate, summary.accuracy_changes.get(key)
    return Bar(
        label=label,
        share=row.accuracy or 0.0,
        interval=row.interval,
        count=f"{row.correct}/{row.questions}",
        majority=row.share(row.majority_correct) if row.split == ALL else None,
        before=change.before if change and change.pairs == row.questions else None,
        others={name: figure / 100 for name, figure in paper().models(ScoreKey(*key)).items()},
        tone="bad" if gate and change in gate.regressions else tone,
        link=behind(row),
    )


def _by_probe(summary: Summary) -> Table:
    """A row per suite, for a run with more suites and probes than a screen has lines."""
    rows = []
    for suite, totals in grouped(summary.totals, lambda row: row.suite).items():
        scored = {row.probe: row for row in totals}
        cells = [Cell(suite)]
        for row in map(scored.get, summary.probes):
            cells.append(estimate(row.accuracy, row.interval) if row else Cell("-"))
            cells.append(Cell(percent(row.joint) if row and row.has_joint else ""))
        rows.append(cells)
    columns = [name for probe in summary.probes for name in (probe, "joint")]
    return Table(["Suite", *columns], rows, labels=1)


def _beside_probes(summary: Summary) -> Iterator[Finding]:
    """The columns that a table by probe has no room for."""
    # A probe that leaves questions out has another majority, so the fullest speaks for a suite.
    suites = grouped(summary.totals, lambda row: row.suite).values()
    fullest = [max(rows, key=lambda row: row.questions / row.repeats) for rows in suites]
    majority = [f"{row.suite} {percent(row.share(row.majority_correct))}" for row in fullest]
    yield Finding("Majority", majority, lines=4)
    published = [
        f"{summary.name(row.suite, row.probe)} {shown.replace(', ', ' joint ').removeprefix('- ')}"
        for row in summary.totals
        if (shown := _published(row, summary))
    ]
    yield Finding("Paper", published, lines=2)


def _published(row: ScoreRow, summary: Summary) -> str:
    accuracy, joint = (
        summary.published.get(ScoreKey(row.suite, row.probe, row.split, joint))
        for joint in (False, True)
    )
    if joint is None:
        return "" if accuracy is None else str(accuracy)
    return f"{'-' if accuracy is None else accuracy}, {joint}"


def _over_repeats(row: ScoreRow) -> str:
    if row.repeat_sd is None:
        return ""
    return f"{percent(row.repeat_mean)} ({100 * row.repeat_sd:.1f})"


def _details(summary: Summary) -> Iterator[Finding]:
    """The columns for which one screen has no room."""
    totals = {summary.name(row.suite, row.probe): row for row in summary.totals}
    unreadable = [f"{name} {row.unreadable}" for name, row in totals.items() if row.unreadable]
    yield Finding("Unreadable", unreadable, "warn", lines=2)
    audited = [
        f"{name} {percent(row.share(row.audited_correct))}"
        for name, row in totals.items()
        if row.audited_correct is not None
    ]
    yield Finding("Audited labels", audited)
    repeats = [f"{name} {_over_repeats(row)}" for name, row in totals.items() if row.repeats > 1]
    most = max(row.repeats for row in totals.values())
    yield Finding(f"Mean (SD) of {most}", repeats, lines=2)


def _paper_key(summary: Summary) -> list[str]:
    model = paper().own_model(summary.run)
    return [f"accuracy, joint of {model} in {paper().source}"] if summary.published else []


def _against_the_field(summary: Summary) -> Iterator[Block]:
    answered = [row for row in summary.totals if row.questions]
    bars = [bar(summary.name(row.suite, row.probe), row, summary) for row in answered]
    if bars:
        yield Chart("Accuracy by suite", bars)
    yield from paper_table([row.suite for row in answered])


def paper_table(suites: Sequence[str]) -> Iterator[Block]:
    """The paper's models on those of the suites that are in its Table 2."""
    columns = {
        f"{subject.suite}{' joint' * subject.joint}": models
        for subject, models in paper().figures.items()
        if subject.suite in suites and subject.split == ALL and MAJORITY in models
    }
    if columns:
        rows = [
            {"Model": model} | {name: str(models[model]) for name, models in columns.items()}
            for model in next(iter(columns.values()))
        ]
        title = f"For scale: Table 2 of {paper().source}, with its own prompts and samples"
        yield table(rows, ["Model"], title, folded=True)
