"""What a published suite's own measures are made of: shares, means over groups, F1 and votes.

A reader declares them as `measures(answers)`. It is given its suite's answers under one probe,
without the errors, and needs none of the set's files.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, Item, without_errors
from pytest_ntom.stats.intervals import Interval, share_interval


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    name: str
    split: str
    value: float
    """From 0 to 1."""
    interval: Interval
    count: int
    """The distinct questions, or pairs of them, on which it rests."""
    headline: bool
    """One of the few that stand for the suite where there is little room."""


class Counted(NamedTuple):
    """A question, or a story by its first question, and whether it counts."""

    item: Item
    right: bool


class Classified(NamedTuple):
    item: Item
    true: Hashable
    predicted: Hashable | None
    """None for an unreadable reply."""


def within(split: str, item: Item) -> bool:
    return split == ALL or split in item.splits


def outcomes(answers: Iterable[Answer]) -> list[Counted]:
    return [Counted(answer.item, answer.correct) for answer in answers]


def stories(answers: Iterable[Answer]) -> list[list[Answer]]:
    """The answers by story, each repeat apart. Each order and wording is a story already."""
    return list(grouped(answers, lambda answer: (answer.item.story_id, answer.repeat)).values())


def joint_outcomes(answers: Iterable[Answer]) -> list[Counted]:
    """For each story that was answered in full, whether all of it is right."""
    return [
        Counted(story[0].item, all(answer.correct for answer in story))
        for story in stories(answers)
        if len(story) >= story[0].item.story_size
    ]


def in_every_order(answers: Sequence[Answer]) -> list[list[Answer]]:
    """Each question's answers over the option orders, if it was answered in them all."""
    orders = len({answer.item.shuffle for answer in answers})
    asked = grouped(
        without_errors(answers), lambda a: (question_id(a.item), a.item.wording, a.repeat)
    )
    return [copies for copies in asked.values() if len(copies) == orders]


def vote(copies: Sequence[Answer]) -> Counted:
    """Goes by the commonest reading, which may be none. A tie is no answer."""
    (reading, votes), *others = Counter(answer.reading for answer in copies).most_common()
    chosen = next(answer for answer in copies if answer.reading == reading)
    return Counted(chosen.item, chosen.correct and all(fewer < votes for _, fewer in others))


def question_id(item: Item) -> str:
    return item.copy_of or item.id


def share(
    name: str, split: str, counted: Sequence[Counted], *, headline: bool = False
) -> list[Measure]:
    """Like the other measures, a list of one, or of none where there is nothing to count."""
    return mean_share(name, split, [counted], headline=headline)


def mean_share(
    name: str, split: str, groups: Sequence[Sequence[Counted]], *, headline: bool = False
) -> list[Measure]:
    """The plain mean of the groups' shares. Without one of the groups it would be another mean."""
    if not all(groups):
        return []
    # The interval takes whole weights, so each group has the same large number to share out.
    weighed = [(outcome, 10**12 // len(group)) for group in groups for outcome in group]
    clusters = [
        (sum(weight for outcome, weight in part if outcome.right), sum(w for _, w in part))
        for _, part in sorted(grouped(weighed, lambda entry: entry[0].item.cluster).items())
    ]
    count = len({question_id(outcome.item) for outcome, _ in weighed})
    return [
        Measure(
            name=name,
            split=split,
            value=fmean(fmean(outcome.right for outcome in group) for group in groups),
            interval=share_interval(clusters, count),
            count=count,
            headline=headline,
        )
    ]


def macro_f1(
    name: str, split: str, classified: Sequence[Classified], *, headline: bool = False
) -> list[Measure]:
    """The mean F1 of the classes that are true or predicted. An unreadable reply is a miss.

    F1 is no sum over stories. For its interval each story gets the share of the score that
    leaving it out reveals (Tukey's jackknife), and then counts as it would in an accuracy.
    """
    if not classified:
        return []
    whole = _confusion(classified)
    value = _f1(whole)
    parts = [part for _, part in sorted(grouped(classified, lambda c: c.item.cluster).items())]
    rests = [whole - _confusion(part) for part in parts]
    pulls = [rest.total() * (value - _f1(rest)) if rest else 0.0 for rest in rests]
    drift = sum(pulls) / len(classified)
    clusters = [
        (len(part) * (value - drift) + pull, len(part))
        for part, pull in zip(parts, pulls, strict=True)
    ]
    count = len({question_id(each.item) for each in classified})
    interval = share_interval(clusters, count)
    return [
        Measure(
            name=name, split=split, value=value, interval=interval, count=count, headline=headline
        )
    ]


def _confusion(classified: Iterable[Classified]) -> Counter[tuple[Hashable, Hashable]]:
    return Counter((each.true, each.predicted) for each in classified)


def _f1(confusion: Counter[tuple[Hashable, Hashable]]) -> float:
    named: Counter[Hashable] = Counter()
    for (true, predicted), count in confusion.items():
        named[true] += count
        named[predicted] += count
    del named[None]
    return fmean(2 * confusion[label, label] / count for label, count in named.items())
