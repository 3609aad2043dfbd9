"""The first paper's tables and figures, for the runs' models beside the published ones.

Which scores each one shows is in fixtures/published_scores.yaml.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict

from pytest_ntom.core.exhibits import Estimate, Exhibit, Graph, plotted, tabled, without_sweeps
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL
from pytest_ntom.kinds.questions.contamination import contamination
from pytest_ntom.kinds.questions.contrasts import contrasts
from pytest_ntom.kinds.questions.published import MAJORITY, Layout, ScoreKey, paper
from pytest_ntom.kinds.questions.summary import Summary

Runs = Mapping[str, Summary]

_KEY = "Own scores come with 95% intervals."


def exhibits(runs: Runs) -> Iterator[Exhibit]:
    """Those for which a run has a score."""
    summaries = {id(summary.run): summary for summary in runs.values()}
    kept = without_sweeps({label: summary.run for label, summary in runs.items()})
    usual = {label: summaries[id(run)] for label, run in kept.items()}
    for name, layout in paper().layouts.items():
        if layout.shape == "temperatures":
            yield from _by_temperature(name, layout, runs)
        elif own := _own(layout.columns, usual):
            yield _beside_published(name, layout, own)
    yield from contamination(usual)
    yield from _overview(usual)


def _own(columns: Mapping[str, ScoreKey], runs: Runs) -> list[Estimate]:
    return [
        estimate
        for label, summary in runs.items()
        for column, subject in columns.items()
        if (estimate := _estimate(label, column, subject, summary))
    ]


def _estimate(series: str, column: str, subject: ScoreKey, summary: Summary) -> Estimate | None:
    for row in summary.by_suite_and_probe.get((subject.suite, subject.probe), ()):
        share = row.joint if subject.joint else row.accuracy
        if row.split == subject.split and share is not None:
            if subject.joint:
                return Estimate(series, column, share, *row.joint_interval, row.stories)
            return Estimate(series, column, share, *row.interval, row.questions)
    return None


def _published(layout: Layout, columns: Iterable[str]) -> list[Estimate]:
    return [
        Estimate(model, column, round(figure / 100, 6), source=paper().source)
        for model, figures in layout.rows.items()
        for column in columns
        if (figure := figures.get(column)) is not None
    ]


def _beside_published(name: str, layout: Layout, own: list[Estimate]) -> Exhibit:
    columns = [column for column in layout.columns if any(e.column == column for e in own)]
    published = _published(layout, columns)
    if layout.shape == "best":
        models = grouped((e for e in published if e.series != MAJORITY), lambda e: e.column)
        best = (max(its, key=lambda each: each.value) for its in models.values())
        majority = [each for each in published if each.series == MAJORITY]
        published = [*(each._replace(series="best model") for each in best), *majority]
    where = "Rows below the rule" if layout.shape == "table" else "Hatched bars"
    credit = f"{where} are from {paper().source}, with their own prompts and samples."
    caption = " ".join([layout.caption, _KEY, *[credit] * bool(published)])
    if layout.shape == "table":
        return tabled(name, caption, own + published, columns)
    in_order = sorted(own + published, key=lambda each: columns.index(each.column))
    return plotted(name, caption, Graph(estimates=in_order))


def _by_temperature(name: str, layout: Layout, runs: Runs) -> Iterator[Exhibit]:
    subject = next(iter(layout.columns.values()))
    own: dict[tuple[str, str], Estimate] = {}
    for label, summary in runs.items():
        column = f"{summary.run.settings.temperature or 0:g}"
        series = label if (summary.run.model.spec, column) in own else summary.run.model.spec
        if estimate := _estimate(series, column, subject, summary):
            own[series, column] = estimate
    if own:
        columns = sorted({*layout.columns, *(column for _, column in own)}, key=float)
        caption = f"{layout.caption} {_KEY} Rows below the rule are from {paper().source}."
        yield tabled(name, caption, [*own.values(), *_published(layout, columns)], columns)


def _overview(runs: Runs) -> Iterator[Exhibit]:
    """Every suite and probe, and the paired tests unrounded."""
    totals = dict.fromkeys((r.suite, r.probe) for summary in runs.values() for r in summary.totals)
    columns = {f"{suite} ({probe})": ScoreKey(suite, probe, ALL) for suite, probe in totals}
    if own := _own(columns, runs):
        yield plotted("accuracy", f"Accuracy by suite and probe. {_KEY}", Graph(estimates=own))
    if tests := contrasts({label: summary.answers for label, summary in runs.items()}):
        records = [
            {key: value for key, value in asdict(test).items() if key != "interval"}
            | dict(zip(("low", "high"), test.interval, strict=True))
            for test in tests
        ]
        yield Exhibit(name="tests", caption="", records=records)
