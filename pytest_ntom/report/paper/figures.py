"""Plots as vector files. It imports matplotlib."""

from collections.abc import Sequence
from io import BytesIO
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pytest_ntom.core.exhibits import Estimate, Graph
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.text import one_line

_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
"""Okabe and Ito's, which people with any common colour blindness can tell apart."""
_HATCHES = ("/////", ".....", "xxxxx", "\\" * 5)
_MARKERS = "os^DvP*X"
_BARS_PER_ROW = 42
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 8,
    "pdf.fonttype": 42,  # Publishers refuse Type 3.
    "svg.hashsalt": "ntom",
    "hatch.linewidth": 0.4,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}

Series = dict[str, list[Estimate]]


def drawn(plot: Graph) -> dict[str, bytes]:
    """By format. The same plot gives the same bytes."""
    own_first = sorted(plot.estimates, key=lambda each: bool(each.source))
    series = grouped(own_first, lambda e: one_line(e.series) + " (published)" * bool(e.source))
    columns = list(dict.fromkeys(each.column for each in plot.estimates))
    rows = 1 if plot.shape == "lines" else -(-len(columns) * (len(series) + 1) // _BARS_PER_ROW)
    rows = min(rows, len(columns))
    files = {}
    with rc_context(_STYLE):
        height = 0.5 + 2.2 * rows + 0.16 * len(series) / 2
        figure = Figure(figsize=(6.5, height), layout="constrained")
        per_row = -(-len(columns) // rows)
        for start in range(0, len(columns), per_row):
            axes = figure.add_subplot(-(-len(columns) // per_row), 1, start // per_row + 1)
            if plot.shape == "lines":
                handles = _lines(axes, plot, series)
            else:
                handles = _bars(axes, series, columns[start : start + per_row], per_row)
            axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
        figure.legend(handles, list(series), loc="outside upper center", ncols=2, frameon=False)
        for suffix, metadata in _UNDATED.items():
            figure.savefig(file := BytesIO(), format=suffix, metadata=metadata)
            files[suffix] = file.getvalue()
    return files


def _bars(axes: Axes, series: Series, columns: Sequence[str], places: int) -> list[Any]:
    width, handles = 0.84 / len(series), []
    for number, its in enumerate(series.values()):
        style = _bar_style(number, is_published=bool(its[0].source))
        handles.append(Patch(**style))
        for each in (each for each in its if each.column in columns):
            x = columns.index(each.column) + width * (number - (len(series) - 1) / 2)
            axes.bar(x, 100 * each.value, width * 0.92, **style)
            if each.low is not None and each.high is not None:
                axes.vlines(x, 100 * each.low, 100 * each.high, "black", linewidth=0.7)
            # A bar of height zero must not pass for a missing one.
            top = 100 * (each.high or each.value) + 1
            axes.text(x, top, f"{100 * each.value:.0f}", ha="center", va="bottom", size=6)
    labels = [fill(one_line(column), 14, break_long_words=False) for column in columns]
    axes.set_xticks(range(len(columns)), labels)
    axes.set(ylim=(0, 108), xlim=(-0.5, places - 0.5))
    return handles


def _bar_style(number: int, *, is_published: bool) -> dict[str, Any]:
    if is_published:
        hatch = _HATCHES[number % len(_HATCHES)]
        return {"facecolor": "white", "edgecolor": "0.3", "hatch": hatch, "linewidth": 0.5}
    again, colour = divmod(number, len(_COLOURS))
    return {"facecolor": _COLOURS[colour], "edgecolor": "white", "hatch": "-" * 3 * again}


def _lines(axes: Axes, plot: Graph, series: Series) -> list[Any]:
    scale, handles = 100 if plot.shares else 1, []
    for number, its in enumerate(series.values()):
        again, place = divmod(number, len(_COLOURS))
        xs, colour = [float(each.column) for each in its], _COLOURS[place]
        heights = [scale * each.value for each in its]
        style = ("-", "--", ":")[again % 3]
        handles += axes.plot(xs, heights, style, color=colour, marker=_MARKERS[place], ms=4)
        lows = [scale * (each.value if each.low is None else each.low) for each in its]
        highs = [scale * (each.value if each.high is None else each.high) for each in its]
        axes.fill_between(xs, lows, highs, color=colour, alpha=0.12, linewidth=0)
    if plot.threshold is not None:
        axes.axhline(scale * plot.threshold, color="0.5", linestyle=":", linewidth=0.8)
    if plot.log_x:
        ticks = sorted({each.column for each in plot.estimates}, key=float)
        axes.set_xscale("log")
        axes.set_xticks([float(tick) for tick in ticks], ticks)
        axes.minorticks_off()
    if plot.shares:
        axes.set_ylim(-2, 102)
    return handles
