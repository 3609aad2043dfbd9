"""Where a model breaks: the first level at which it gets under half of the twin pairs right.

A level is a depth or an order. Twins have the same sentences and different answers, so a pair is
right only for a model that followed the story.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from math import inf
from typing import NamedTuple

from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import Answer, without_errors
from pytest_ntom.stats.intervals import Interval, share_interval
from pytest_ntom.world.open.levels import level_of

HALF = 0.5
SPLITS = {"belief": "depth", "control": "control"}
"""What a curve can be of, and how the splits of its levels are named."""


class Pair(NamedTuple):
    answers: tuple[Answer, Answer]
    depth: int
    order: int
    """0 for a control."""

    @property
    def of(self) -> str:
        return "belief" if self.order else "control"

    @property
    def split(self) -> str:
        return f"{SPLITS[self.of]}/{self.depth}"

    @property
    def cluster(self) -> str:
        return self.answers[0].item.cluster

    @property
    def is_right(self) -> bool:
        return all(answer.correct for answer in self.answers)


@dataclass(frozen=True)
class Level:
    pairs: Sequence[Pair]

    @property
    def answers(self) -> list[Answer]:
        return [answer for pair in self.pairs for answer in pair.answers]

    @cached_property
    def right(self) -> int:
        return sum(pair.is_right for pair in self.pairs)

    @property
    def share(self) -> float:
        return self.right / len(self.pairs)

    @cached_property
    def interval(self) -> Interval:
        """A pair that is asked again, or in other words, still counts once."""
        askings = grouped(self.pairs, lambda pair: pair.cluster).values()
        sums = [(sum(pair.is_right for pair in each), len(each)) for each in askings]
        return share_interval(sums, len(sums))


@dataclass(frozen=True)
class Curve:
    levels: Mapping[int, Level]
    """In rising order, and never empty."""

    @property
    def point(self) -> int | None:
        """None if the model held at every level."""
        return first_broken({at: level.share for at, level in self.levels.items()})

    @property
    def interval(self) -> tuple[int, int | None]:
        """From the last level up to which it clearly held to the first at which it clearly broke.

        The lower end is a test in fixed sequence, so it needs no correction for the number of
        levels. The true point may lie between two levels, which is why that end is one that held.
        """
        held = takewhile(lambda at: self.levels[at].interval[0] >= HALF, self.levels)
        upper_ends = {at: level.interval[1] for at, level in self.levels.items()}
        return max(held, default=1), first_broken(upper_ends)


def first_broken(shares: Mapping[int, float]) -> int | None:
    return min((at for at, share in shares.items() if share < HALF), default=None)


def twin_pairs(answers: Iterable[Answer]) -> dict[tuple[str, str], list[Pair]]:
    """By suite and probe, the seeded pairs in which both twins got a reply."""
    replied = {
        (answer.item.suite, answer.probe, answer.repeat, answer.item.id): answer
        for answer in without_errors(answers)
        if answer.item.twin
    }

    def pairs() -> Iterator[Pair]:
        for (suite, probe, repeat, name), answer in replied.items():
            twin = replied.get((suite, probe, repeat, answer.item.twin))
            if twin and name < twin.item.id and (level := level_of(answer.item)):
                yield Pair((answer, twin), *level)

    return grouped(pairs(), lambda pair: (pair.answers[0].item.suite, pair.answers[0].probe))


def by_depth(pairs: Iterable[Pair]) -> dict[str, Curve]:
    """The curves of beliefs and of controls, as far as there are pairs for them."""
    groups = grouped(pairs, lambda pair: pair.of)
    return {of: _curve(grouped(groups[of], lambda p: p.depth)) for of in SPLITS if of in groups}


def by_order(pairs: Sequence[Pair]) -> Curve | None:
    """At the depths before first-order beliefs break, lest a limit of depth pass for one of order.

    None if there is no such depth.
    """
    first = by_depth(pair for pair in pairs if pair.order == 1).get("belief")
    if not first or first.point == min(first.levels):
        return None
    beliefs = (pair for pair in pairs if pair.order and pair.depth < (first.point or inf))
    return _curve(grouped(beliefs, lambda pair: pair.order))


def _curve(levels: Mapping[int, Sequence[Pair]]) -> Curve:
    return Curve({at: Level(levels[at]) for at in sorted(levels)})
