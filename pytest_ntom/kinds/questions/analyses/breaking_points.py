"""The breaking points of stories of growing depth: in the report, the gate and a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from pytest_ntom.core.blocks import (
    Block,
    Cell,
    Curves,
    Finding,
    Link,
    Note,
    Point,
    Section,
    Selection,
    Table,
    counted,
    estimate,
    table,
)
from pytest_ntom.core.grouping import grouped
from pytest_ntom.kinds.gating import PairedScore
from pytest_ntom.kinds.protocol import Findings
from pytest_ntom.kinds.questions.breaking import (
    HALF,
    SPLITS,
    Curve,
    Pair,
    by_depth,
    by_order,
    first_broken,
    twin_pairs,
)
from pytest_ntom.kinds.questions.pairing import AnswerPair
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.world.open.levels import MAX_DEPTH, level_of

_TITLE = "Breaking points"
_MEASURE = "twin pairs"
_KEY = Note(
    "A model breaks at the first level where it gets fewer than half of the twin pairs right. "
    "The 95% interval runs from the last level that it clearly held to the first where it clearly "
    "broke. Controls ask for a fact that takes as many steps as the belief.",
    "quiet",
)


def findings(summary: Summary) -> Findings:
    groups = twin_pairs(summary.answers)
    has_several_suites = len({suite for suite, _ in groups}) > 1
    figures: dict[str, list[dict[str, Any]]] = {"breaking_points": [], "breaking_orders": []}
    blocks: list[Block] = []
    brief: list[Finding] = []
    for (suite, probe), pairs in groups.items():
        curves, orders = by_depth(pairs), by_order(pairs)
        lead, link = f"{suite} ({probe}): " * (len(groups) > 1), {"suite": suite, "probe": probe}
        key = {"probe": probe} | ({"suite": suite} if has_several_suites else {})
        figures["breaking_points"] += [
            key | {"of": of, "depth": curve.point, "interval": list(curve.interval)}
            for of, curve in curves.items()
        ]
        before = _in_the_baseline(summary, suite, probe)
        points = [
            f"{of}s {_point(curve, end='the deepest level of')}{_was(before.get(of), curve)}"
            for of, curve in curves.items()
        ]
        if orders:
            found = {"order": orders.point, "interval": list(orders.interval)}
            figures["breaking_orders"].append(key | found)
            points.append(f"nested beliefs {_point(orders, 'order')}")
        notes = [*_reading(curves), *_caveats(summary, suite, probe, curves)]
        brief.append(Finding("Breaking point", [lead + points[0], *points[1:]], lines=4))
        brief += [Finding("", [note.text], note.tone) for note in notes]
        blocks += [Note(f"{lead}Breaking point: {'; '.join(points)}."), *notes]
        blocks += [*_depth_charts(lead, curves, before, link), _depth_table(lead, curves, link)]
        blocks += _order_blocks(lead, orders) if orders else []
    sections = [Section(_TITLE, [*blocks, _KEY], brief)] if groups else []
    return Findings(sections=sections, figures=figures)


def paired_scores(pairs: Sequence[AnswerPair]) -> Iterator[PairedScore]:
    """Each level's share of pairs. A breaking point can fall while no accuracy does."""
    before, after = (twin_pairs(pair[side] for pair in pairs) for side in (0, 1))
    for (suite, probe), new in after.items():
        both = zip(before[suite, probe], new, strict=True)
        for split, level in grouped(both, lambda twice: twice[1].split).items():
            outcomes = ((now.cluster, was.is_right, now.is_right) for was, now in level)
            yield PairedScore.of(suite, probe, outcomes, split=split, measure=_MEASURE)


def side_by_side(summaries: Mapping[str, Summary]) -> list[Section]:
    models: dict[tuple[str, str], dict[str, list[Pair]]] = {}
    for label, summary in summaries.items():
        for key, pairs in twin_pairs(summary.answers).items():
            models.setdefault(key, {})[label] = pairs
    tables: list[Block] = []
    charts: list[Block] = []
    for (suite, probe), asked in models.items():
        curves = {label: by_depth(pairs) for label, pairs in asked.items()}
        rows = [
            {"Model": label}
            | {f"{of.capitalize()}s": _point(curve) for of, curve in curves[label].items()}
            | {"Nested beliefs": _point(orders, "order") if (orders := by_order(pairs)) else ""}
            for label, pairs in asked.items()
        ]
        tables.append(table(rows, ["Model"], f"Where each breaks in {suite} ({probe})"))
        for of in SPLITS:
            lines = {
                label: _line(its[of], of, {"suite": suite, "probe": probe, "model": label})
                for label, its in curves.items()
                if of in its
            }
            charts += [_chart(f"{suite} ({probe}): {of}s", lines)] if lines else []
    return [Section(_TITLE, [*tables, *charts, _KEY], tables)] if models else []


# In words


def _point(curve: Curve, unit: str = "depth", end: str = "") -> Cell:
    low, high = curve.interval
    interval = f"({low}-{high})" if high else f"({low} or more)"
    if curve.point:
        return Cell(f"at {unit} {curve.point}", interval)
    return Cell(f"beyond {end or unit} {max(curve.levels)}", interval * (low < max(curve.levels)))


def _was(before: Mapping[int, float] | None, curve: Curve) -> str:
    if not before or (point := first_broken(before)) == curve.point:
        return ""
    return f", was at {point}" if point else f", was beyond {max(before)}"


def _reading(curves: Mapping[str, Curve]) -> Iterator[Note]:
    """Minds or things, where the intervals tell."""
    if curves.keys() != SPLITS.keys():
        return
    beliefs, controls = curves["belief"], curves["control"]
    for depth, level in controls.levels.items():
        if depth == beliefs.interval[1] and level.interval[0] >= HALF:
            yield Note(f"At depth {depth} it keeps track of things, but not of minds.")
        elif depth == beliefs.point and level.interval[1] < HALF:
            yield Note(f"At depth {depth} it loses track of things too, not just of minds.")


def _caveats(
    summary: Summary, suite: str, probe: str, curves: Mapping[str, Curve]
) -> Iterator[Note]:
    broken = [curve.levels[curve.point] for curve in curves.values() if curve.point]
    if cut_off := sum(answer.ending == "cut_off" for level in broken for answer in level.answers):
        replies = counted(cut_off, "reply was", "replies were")
        yield Note(f"Where it broke, {replies} cut off. Raise --ntom-max-tokens.", "warn")
    lost = (a for a in summary.answers if a.error and (a.item.suite, a.probe) == (suite, probe))
    if depths := sorted({level[0] for answer in lost if (level := level_of(answer.item))}):
        listed = ", ".join(map(str, depths))
        yield Note(f"Pairs that got no reply are left out, at depth {listed}.", "warn")
    elif len(broken) < len(curves):
        deepest = max(max(curve.levels) for curve in curves.values())
        further = sorted({min(factor * deepest, MAX_DEPTH) for factor in (2, 4)})
        if deepest < MAX_DEPTH:
            yield Note(f"To go further: --ntom-depth {','.join(map(str, further))}")


def _in_the_baseline(summary: Summary, suite: str, probe: str) -> dict[str, dict[int, float]]:
    """The baseline's share of pairs at each depth, over those that both runs answered."""
    shares: dict[str, dict[int, float]] = {}
    for change in summary.gate.changes if summary.gate else ():
        if (change.suite, change.probe, change.measure) == (suite, probe, _MEASURE):
            split, depth = change.split.split("/")
            (of,) = (of for of in SPLITS if SPLITS[of] == split)
            shares.setdefault(of, {})[int(depth)] = change.before
    return shares


# In curves and tables


def _depth_charts(
    lead: str,
    curves: Mapping[str, Curve],
    before: Mapping[str, Mapping[int, float]],
    link: dict[str, str],
) -> Iterator[Curves]:
    lines = {f"{of}s": _line(curve, of, link) for of, curve in curves.items()}
    for of, shares in before.items():
        lines[f"baseline's {of}s"] = [Point(*each) for each in sorted(shares.items())]
    yield _chart(f"{lead}Beliefs and controls", lines)
    # A careful reasoner may never break. What each depth costs it is then the finding.
    if any(any(_thinking(curve).values()) for curve in curves.values()):
        yield Curves(
            title=f"{lead}Thinking",
            lines={
                f"{of}s": [Point(*each) for each in _thinking(curve).items()]
                for of, curve in curves.items()
            },
            x_label="Depth",
            y_label="Thinking tokens a question",
            log_x=True,
            shares=False,
        )


def _depth_table(lead: str, curves: Mapping[str, Curve], link: dict[str, str]) -> Table:
    rows: list[dict[str, Cell | str]] = []
    for of, curve in curves.items():
        thinking = _thinking(curve)
        rows += [
            {
                "Of": f"{of}s",
                "Depth": str(depth),
                "Pairs": f"{level.right}/{len(level.pairs)}",
                "Both right": estimate(
                    level.share,
                    level.interval,
                    "warn" if depth == curve.point else "plain",
                    _link(link, of, depth),
                ),
                "Thinking tokens": f"{thinking[depth]:,.0f}" if any(thinking.values()) else "",
            }
            for depth, level in curve.levels.items()
        ]
    return table(rows, ["Of"], f"{lead}Twin pairs by depth")


def _order_blocks(lead: str, curve: Curve) -> Iterator[Block]:
    deepest = max(pair.depth for level in curve.levels.values() for pair in level.pairs)
    title = f"{lead}Beliefs by order, up to depth {deepest}"
    points, rows = [], []
    for order, level in curve.levels.items():
        link = Selection(f"{lead}Order {order}, up to depth {deepest}", level.answers)
        points.append(Point(order, level.share, level.interval, link))
        rows.append(
            {
                "Order": Cell(str(order)),
                "Pairs": Cell(f"{level.right}/{len(level.pairs)}"),
                "Both right": estimate(level.share, level.interval, link=link),
            }
        )
    yield _chart(title, {"beliefs": points}, "Order")
    yield table(rows, ["Order"], title)


def _chart(title: str, lines: Mapping[str, Sequence[Point]], x_label: str = "Depth") -> Curves:
    return Curves(
        title=title,
        lines=lines,
        x_label=x_label,
        y_label="Twin pairs right",
        log_x=x_label == "Depth",
        threshold=HALF,
    )


def _line(curve: Curve, of: str, link: dict[str, str]) -> list[Point]:
    return [
        Point(depth, level.share, level.interval, _link(link, of, depth))
        for depth, level in curve.levels.items()
    ]


def _link(link: dict[str, str], of: str, depth: int) -> Link:
    return link | {"split": f"{SPLITS[of]}/{depth}"}


def _thinking(curve: Curve) -> dict[int, float]:
    return {
        depth: fmean(answer.reasoning_tokens for answer in level.answers)
        for depth, level in curve.levels.items()
    }
