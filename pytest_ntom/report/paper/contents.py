"""What a paper on some runs can show: each kind's own exhibits, and the comparison's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from itertools import count

from pytest_ntom.core.blocks import Curves, Note, Section, Table
from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.exhibits import Estimate, Exhibit, Graph, as_exhibit, plotted, without_sweeps
from pytest_ntom.core.run import Run
from pytest_ntom.kinds.registry import kinds_in
from pytest_ntom.report.comparison import side_by_side


def contents(runs: Mapping[str, Run]) -> dict[str, Exhibit]:
    """By a name that can be a file's."""
    own = [each for kind in kinds_in(*runs.values()) for each in kind.exhibits(runs)]
    shared = [each for part in side_by_side(without_sweeps(runs)) for each in _exhibits(part)]
    named: dict[str, Exhibit] = {}
    for exhibit in own + shared:
        stem = re.sub(r"[^a-z0-9]+", "-", exhibit.name.lower())[:60].strip("-")
        name = next(n for i in count(1) if (n := f"{stem}-{i}" if i > 1 else stem) not in named)
        named[name] = replace(exhibit, name=name)
    return named


def require(library: str, purpose: str) -> None:
    if not find_spec(library):
        raise NtomError(f"{purpose} need {library}. Install pytest-ntom with its extra [paper].")


def _exhibits(section: Section) -> Iterator[Exhibit]:
    keys = [b.text for b in section.blocks if isinstance(b, Note) and b.tone in ("quiet", "warn")]
    has_main_table = any(isinstance(block, Table) for block in section.brief)
    for block in section.blocks:
        if isinstance(block, Table | Curves):
            title = ": ".join(filter(None, [section.title, block.title]))
            caption = " ".join([f"{title}.", *keys])
            if isinstance(block, Curves):
                yield plotted(title, caption, _plot(block))
            elif block.rows and not (block.folded and has_main_table):
                yield as_exhibit(title, caption, block)


def _plot(curves: Curves) -> Graph:
    return Graph(
        estimates=[
            Estimate(series, f"{point.x:g}", point.y, *(point.interval or (None, None)))
            for series, points in curves.lines.items()
            for point in points
        ],
        shape="lines",
        x_label=curves.x_label,
        y_label=curves.y_label + " (%)" * (curves.shares and "%" not in curves.y_label),
        log_x=curves.log_x,
        shares=curves.shares,
        threshold=curves.threshold,
    )
