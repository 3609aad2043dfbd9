"""Which differences between models are significant, and the questions behind them."""

from collections.abc import Iterator, Mapping, Sequence

from pytest_ntom.core.blocks import (
    Block,
    Cell,
    Note,
    Passage,
    Section,
    Table,
    counted,
    percent,
    table,
)
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, without_errors
from pytest_ntom.core.text import clipped
from pytest_ntom.kinds.gating import shown_difference, shown_p
from pytest_ntom.kinds.questions.contrasts import Contrast
from pytest_ntom.kinds.questions.summary import Summary

_MOST_UNFOLDED = 20
_MOST_QUOTED = 6
_DIFFERING = {"verdict": "differing"}


def differences(tested: Sequence[Contrast]) -> Section:
    if not tested:
        return Section("Differences", [])
    suites = [each for each in tested if each.split == ALL]
    found = [each for each in suites if each.significant]
    in_splits = [each for each in tested if each.significant and each.split != ALL]
    count = f"{len(found):,} of {len(suites):,} on whole suites"
    if len(tested) > len(suites):
        count += f", {len(in_splits):,} of {len(tested) - len(suites):,} on splits"
    headline = Note(
        f"Significant differences: {count}."
        if found or in_splits
        else "No difference is significant: the models are alike, or the sample is too small."
    )
    key = Note(
        "Leads are in points, on the questions that both models answered. p is from an exact, "
        "paired, two-sided test that counts a story and its variants once. It is corrected for "
        f"the {counted(len(tested), 'comparison')} made here. An interval leaves out zero only "
        "where the lead is significant.",
        "quiet",
    )
    tables = [
        _table(found, "Significant, on whole suites", folded=len(found) > _MOST_UNFOLDED),
        _table(in_splits, "Significant, on splits"),
        _table([each for each in suites if not each.significant], "Not significant"),
    ]
    return Section("Differences", [headline, *(t for t in tables if t.rows), key], [headline])


def disagreements(runs: Mapping[str, Summary]) -> Section:
    """The questions that some models got right and others wrong."""
    replies: dict[object, dict[str, Answer]] = {}
    for label, summary in runs.items():
        for answer in without_errors(summary.answers):
            replies.setdefault(answer.asked, {})[label] = answer
    shared = grouped((each for each in replies.values() if len(each) > 1), _where)
    differing = {where: list(filter(_differ, its)) for where, its in shared.items()}
    total = sum(map(len, differing.values()))
    if not total:
        return Section("Disagreements", [])
    rows: list[dict[str, Cell | str]] = [
        {
            "Suite": suite,
            "Probe": probe,
            "Models differ": Cell(
                f"{len(its)}/{len(shared[suite, probe])}",
                link={"suite": suite, "probe": probe} | _DIFFERING,
            ),
        }
        for (suite, probe), its in differing.items()
    ]
    lead = f"Some models are right and others wrong on {counted(total, 'question')}."
    blocks: list[Block] = [Note(lead, link=_DIFFERING), table(rows, ["Suite", "Probe"])]
    blocks += [_quoted(its[0]) for its in differing.values() if its][:_MOST_QUOTED]
    return Section("Disagreements", blocks)


def _table(tested: Sequence[Contrast], title: str, *, folded: bool = True) -> Table:
    return table(map(_row, tested), ["Score", "Ahead", "Behind"], title, folded=folded)


def _row(each: Contrast) -> dict[str, Cell | str]:
    ahead, behind = each.ranked
    low, high = each.interval
    words = each.suite, each.split * (each.split != ALL), "joint" * (each.measure == "joint")
    where = {"suite": each.suite, "probe": each.probe, "split": each.split}
    link = where | {"model": ahead, "against": behind} | _DIFFERING
    shares = sorted([each.first_share, each.second_share], reverse=True)
    return {
        "Score": Cell(f"{' '.join(filter(None, words))} ({each.probe})", link=link),
        "Ahead": ahead,
        "Behind": behind,
        "Lead (95%)": Cell(
            f"{100 * abs(each.difference):+.1f}",
            shown_difference((low, high) if ahead == each.first else (-high, -low)),
            link=link,
        ),
        "p": shown_p(each.adjusted_p),
        "Scores": " vs ".join(map(percent, shares)),
        "Pairs": f"{each.pairs:,}",
    }


def _where(replies: Mapping[str, Answer]) -> tuple[str, str]:
    answer = next(iter(replies.values()))
    return answer.item.suite, answer.probe


def _differ(replies: Mapping[str, Answer]) -> bool:
    return len({answer.correct for answer in replies.values()}) > 1


def _quoted(replies: Mapping[str, Answer]) -> Passage:
    item, (suite, probe) = next(iter(replies.values())).item, _where(replies)
    lines = [("Story", item.story), ("Question", item.question), ("Expected", item.answer)]
    link = {"suite": suite, "probe": probe, "id": item.id}
    return Passage(f"The first in {suite} ({probe})", [*lines, *_said(replies)], True, link)


def _said(replies: Mapping[str, Answer]) -> Iterator[tuple[str, str]]:
    for label, answer in replies.items():
        reply = clipped(" ".join([answer.reply, answer.follow_up]).strip(), 400)
        reading = f'read as "{answer.reading}"' if answer.reading is not None else "unreadable"
        yield label, f"{reply} ({reading}, {'right' if answer.correct else 'wrong'})".strip()
