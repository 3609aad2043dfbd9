"""The tables and figures of a paper, as plain data. LaTeX, figures and data frames draw on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pytest_ntom.core.blocks import Cell, Table, estimate
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.run import Run


class Estimate(NamedTuple):
    """One figure: a cell of a table, a bar, or a point of a line."""

    series: str
    column: str
    value: float
    low: float | None = None
    high: float | None = None
    cases: int | None = None
    source: str = ""
    """Who published it. Empty for a run's own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Graph:
    estimates: Sequence[Estimate]
    shape: Literal["bars", "lines"] = "bars"
    """Under `lines`, each column is a number."""
    x_label: str = ""
    y_label: str = "Accuracy (%)"
    log_x: bool = False
    shares: bool = True
    threshold: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Exhibit:
    name: str
    caption: str
    records: Sequence[Mapping[str, object]] = field(repr=False)
    """The numbers behind it."""
    table: Table | None = None
    rule_at: int = 0
    """The first of the table's published rows, if it has any."""
    plot: Graph | None = None


def without_sweeps(runs: Mapping[str, Run]) -> dict[str, Run]:
    """A model's sampled runs are only for a table of temperatures, if it has a greedy run too."""
    kept: dict[str, Run] = {}
    for spec, labels in grouped(runs, lambda label: runs[label].model.spec).items():
        greedy = [label for label in labels if not runs[label].settings.temperature]
        is_alone = len(greedy) == 1 < len(labels)
        kept |= {spec if is_alone else label: runs[label] for label in greedy or labels}
    return kept


def plotted(name: str, caption: str, plot: Graph) -> Exhibit:
    records = [each._asdict() for each in plot.estimates]
    return Exhibit(name=name, caption=caption, records=records, plot=plot)


def tabled(
    name: str, caption: str, estimates: Sequence[Estimate], columns: Iterable[str]
) -> Exhibit:
    """A row for each series, with shares as percentages. The runs' own come first."""
    columns = list(columns)
    series = grouped(estimates, lambda each: (each.series, each.source))
    rows = []
    for (label, _), its in series.items():
        cells = {each.column: _cell(each) for each in its}
        rows.append([Cell(label), *(cells.get(column, Cell("-")) for column in columns)])
    own = sum(not source for _, source in series)
    return Exhibit(
        name=name,
        caption=caption,
        records=[each._asdict() for each in estimates],
        table=Table(["Model", *columns], rows, 1),
        rule_at=own % len(rows),
    )


def as_exhibit(name: str, caption: str, table: Table) -> Exhibit:
    """A report's table as it is. What stands aside in a cell gets a column of its own."""
    records = [
        {
            column + suffix: text
            for column, cell in zip(table.columns, row, strict=True)
            for suffix, text in (("", cell.text), (" aside", cell.aside))
            if text
        }
        for row in table.rows
    ]
    return Exhibit(name=name, caption=caption, records=records, table=table)


def _cell(each: Estimate) -> Cell:
    if each.low is None or each.high is None:
        return Cell(f"{round(100 * each.value, 2):g}")  # As precise as it was published.
    return estimate(each.value, (each.low, each.high))
