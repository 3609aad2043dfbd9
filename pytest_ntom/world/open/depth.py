"""The suite `depth`: twin stories from a seed, at each of the depths that are asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.items import Item
from pytest_ntom.core.settings import Settings
from pytest_ntom.world.choices import Choices, seeded
from pytest_ntom.world.open.cheap_rules import cheap_answers
from pytest_ntom.world.open.draft import OPTIONS
from pytest_ntom.world.open.levels import MAX_DEPTH
from pytest_ntom.world.open.planner import plan_twins
from pytest_ntom.world.open.tales import Tale, twin_items

PAIRS = 50
"""In a level, unless a sample is asked for."""
# A level's pairs take these turns, so that a small sample has a belief and a control. Each is the
# order of the story, and whether it is asked about as a control.
_TURNS = (
    *((1, False), (1, True), (2, False), (3, False), (3, True), (4, False)),
    *((1, False), (2, True), (2, False), (3, False), (4, True), (4, False)),
)
# At depth 1 some rules can't miss. Their lead is capped, lest it outweigh all the others.
_LARGEST_LEAD = 8 * OPTIONS


class Pair(NamedTuple):
    id: str
    tales: tuple[Tale, Tale]

    @property
    def items(self) -> tuple[Item, Item]:
        return twin_items(*self.tales, self.id)


def depth_items(settings: Settings) -> list[Item]:
    """About as many questions as the sample asks for, and a belief and a control at each depth."""
    pairs = PAIRS
    if isinstance(settings.sample, int):
        pairs = max(2, round(settings.sample / 2 / len(settings.depth)))
    levels = [depth_pairs(settings.seed, depth) for depth in _checked(settings.depth)]
    return [item for level in levels for pair in islice(level, pairs) for item in pair.items]


def depth_stream(seed: int, depths: Sequence[int]) -> Iterator[Item]:
    """The suite's questions without end. The depths take turns, a pair at a time."""
    levels = [depth_pairs(seed, depth) for depth in _checked(depths)]
    return (item for pairs in zip(*levels, strict=True) for pair in pairs for item in pair.items)


def depth_pairs(seed: int, depth: int) -> Iterator[Pair]:
    """A level's pairs without end. They depend on nothing but the seed and the depth.

    Each is the one of a few candidates that leaves the cheap rules nearest to chance so far, in
    the level and in its order. Rejecting every story that a rule solves would make its answer
    a sure miss, and so a cue.
    """
    leads: Counter[tuple[str, str]] = Counter()
    asked: Counter[bool] = Counter()
    # Long stories leave the rules near chance by themselves. Before depth 4 nothing can.
    tries = 6 if 4 <= depth < 16 else 2
    for number in count():
        name = f"depth{depth}-s{seed}-{number:02}"
        choices = seeded(name)
        order, control = _TURNS[number % len(_TURNS)]
        positions = _positions(f"{seed} {depth} {control}", asked[control])
        asked[control] += 1
        candidates = [
            _arranged(plan_twins(choices, depth, order, control=control), positions, choices)
            for _ in range(tries)
        ]
        groups = ("control",) if control else ("belief", f"order {order}")
        gains = [_gains(tales, groups) for tales in candidates]
        costs = [
            sum(gain * (2 * leads[key] + gain) for key, gain in each.items()) for each in gains
        ]
        best = costs.index(min(costs))  # It adds least to the sum of the leads' squares.
        for key, gain in gains[best].items():
            leads[key] = max(-_LARGEST_LEAD, min(leads[key] + gain, _LARGEST_LEAD))
        yield Pair(name, candidates[best])


def _gains(tales: tuple[Tale, Tale], groups: Sequence[str]) -> Counter[tuple[str, str]]:
    """How far each rule gets ahead of chance on these twins, counted in each of the groups."""
    gains: Counter[tuple[str, str]] = Counter()
    for tale in tales:
        answer = tale.answer
        for rule, guess in cheap_answers(tale).items():
            for group in groups:
                gains[group, rule] += OPTIONS * (guess == answer) - 1
    return gains


def _positions(key: str, number: int) -> tuple[int, int]:
    """Where the twins' answers stand. In a round of five pairs, each position is right twice."""
    turn = seeded(f"{key} {number // OPTIONS}").shuffled(range(OPTIONS))
    return turn[number % OPTIONS], turn[(number + 1) % OPTIONS]


def _arranged(
    tales: tuple[Tale, Tale], positions: tuple[int, int], choices: Choices
) -> tuple[Tale, Tale]:
    placed = {position: str(tale.answer) for position, tale in zip(positions, tales, strict=True)}
    others = iter(choices.shuffled([x for x in tales[0].options if x not in placed.values()]))
    options = tuple(placed.get(position) or next(others) for position in range(OPTIONS))
    return tales[0].offering(options), tales[1].offering(options)


def _checked(depths: Sequence[int]) -> Sequence[int]:
    for depth in depths:
        if not 1 <= depth <= MAX_DEPTH:
            raise NtomError(f"There are no stories of depth {depth}. Ask for 1 to {MAX_DEPTH}.")
    return depths
