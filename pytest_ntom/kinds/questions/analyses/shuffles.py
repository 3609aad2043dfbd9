"""What the order of the options does to a model's answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from pytest_ntom.core.blocks import (
    Cell,
    Finding,
    Note,
    Section,
    Selection,
    estimate,
    percent,
    table,
)
from pytest_ntom.core.items import ALL, Answer, by_suite_and_probe
from pytest_ntom.datasets.published.measures import Counted, in_every_order, outcomes, share, vote
from pytest_ntom.kinds.protocol import Findings
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.stats.intervals import Interval

_TITLE = "Option order"
_LABELS = ("Suite", "Probe", "Model")
_KEY = Note(
    "Mean: accuracy over all orders. Vote: that of each question's commonest answer, where a tie "
    "is wrong. Moved: questions that did not get the same answer in every order.",
    "quiet",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class OrderEffect:
    """Over the questions that were answered in every order, and whose prompt shows it."""

    suite: str
    probe: str
    orders: int
    questions: int
    mean: float
    mean_interval: Interval
    vote: float
    vote_interval: Interval
    moved: float
    moved_interval: Interval


def effects(answers: Iterable[Answer]) -> list[OrderEffect]:
    return list(map(_effect, _reordered(answers)))


def findings(summary: Summary) -> Findings:
    found = effects(summary.answers)
    if not found:
        return Findings()
    entries = [
        f"{summary.name(each.suite, each.probe)} mean {percent(each.mean)} "
        f"vote {percent(each.vote)} moved {percent(each.moved)}"
        for each in sorted(found, key=lambda each: -each.moved)
    ]
    section = Section(
        _TITLE, [table(_rows(summary), _LABELS), _KEY], [Finding(_TITLE, entries, lines=3)]
    )
    return Findings(sections=[section], figures={"shuffles": list(map(asdict, found))})


def side_by_side(runs: Mapping[str, Summary]) -> list[Section]:
    rows = [row for label, summary in runs.items() for row in _rows(summary, label)]
    if not rows:
        return []
    rows.sort(key=lambda row: (str(row["Suite"]), str(row["Probe"])))
    brief = table(rows, _LABELS, _TITLE, without=["Orders", "Questions"])
    return [Section(_TITLE, [table(rows, _LABELS), _KEY], [brief])]


def _reordered(answers: Iterable[Answer]) -> Iterator[list[list[Answer]]]:
    """For each suite and probe, each question's answers in all the orders."""
    for asked in by_suite_and_probe(answers).values():
        if any(answer.item.shuffle for answer in asked):
            shown = [its for its in in_every_order(asked) if len({a.prompt for a in its}) > 1]
            yield from filter(None, [shown])


def _effect(questions: Sequence[Sequence[Answer]]) -> OrderEffect:
    (mean,) = share("mean", ALL, outcomes(answer for its in questions for answer in its))
    (votes,) = share("vote", ALL, [vote(its) for its in questions])
    (moved,) = share("moved", ALL, [Counted(its[0].item, _moved(its)) for its in questions])
    return OrderEffect(
        suite=questions[0][0].item.suite,
        probe=questions[0][0].probe,
        orders=len(questions[0]),
        questions=mean.count,
        mean=mean.value,
        mean_interval=mean.interval,
        vote=votes.value,
        vote_interval=votes.interval,
        moved=moved.value,
        moved_interval=moved.interval,
    )


def _moved(copies: Sequence[Answer]) -> bool:
    return len({answer.reading for answer in copies}) > 1


def _rows(summary: Summary, model: str = "") -> Iterator[dict[str, Cell | str]]:
    for questions in _reordered(summary.answers):
        effect = _effect(questions)
        link = {"suite": effect.suite, "probe": effect.probe} | ({"model": model} if model else {})
        moved = Selection(
            f"Answers that moved with the order of the options: {', '.join(link.values())}",
            [answer for its in questions if _moved(its) for answer in its],
            model,
        )
        yield {
            "Suite": effect.suite,
            "Probe": effect.probe,
            "Model": model,
            "Orders": str(effect.orders),
            "Questions": f"{effect.questions:,}",
            "Mean": estimate(effect.mean, effect.mean_interval, link=link),
            "Vote": estimate(effect.vote, effect.vote_interval, link=link),
            "Moved": estimate(
                effect.moved, effect.moved_interval, link=moved if effect.moved else None
            ),
        }
