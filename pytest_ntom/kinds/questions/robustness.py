"""How answers hold up between variants of one story: twins, perturbed and renamed copies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pytest_ntom.core.items import Answer, Item, without_errors
from pytest_ntom.stats.intervals import Interval, difference_interval, share_interval

RENAMED = "renamed"
Pair: TypeAlias = tuple[Answer, Answer]
"""The answer to an item that another refers to, and the answer to that other."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Twins:
    """Pairs of stories that differ in one detail and have opposite answers."""

    suite: str
    probe: str
    pairs: int
    both_right: int
    interval: Interval

    @property
    def share(self) -> float:
        return self.both_right / self.pairs

    def failed(self, answers: Iterable[Answer]) -> list[Answer]:
        """The pairs that are not both right, each twin after the other."""
        pairs = _own_pairs(self, answers, _earlier_twin)
        return [answer for pair in pairs if not _both_right(pair) for answer in pair]


@dataclass(frozen=True, slots=True, kw_only=True)
class Flips:
    """How often one perturbation changed the model's answer."""

    suite: str
    probe: str
    perturbation: str
    should_flip: bool
    """Whether these copies have another right answer than their originals."""
    pairs: int
    """Pairs with two readable replies."""
    flipped: int
    both_right: int
    interval: Interval
    """For the share that flipped."""

    @property
    def share(self) -> float:
        return self.flipped / self.pairs

    def changed(self, answers: Iterable[Answer]) -> list[Answer]:
        """The pairs that flipped, each copy after its original."""
        kinds = _by_perturbation(_own_pairs(self, answers, lambda item: item.original))
        pairs = kinds[self.should_flip, self.perturbation]
        return [answer for pair in pairs if _flipped(pair) for answer in pair]


@dataclass(frozen=True, slots=True, kw_only=True)
class RenamingGap:
    """Accuracy on published stories less that on renamed copies: a sign of memorization."""

    suite: str
    probe: str
    pairs: int
    published_right: int
    renamed_right: int
    interval: Interval

    @property
    def gap(self) -> float:
        return (self.published_right - self.renamed_right) / self.pairs


def twins(answers: Iterable[Answer]) -> list[Twins]:
    """Per suite and probe. A pair counts once per repeat, if both its questions got a reply."""
    groups = _pairs(answers, _earlier_twin)
    return [
        Twins(
            suite=suite,
            probe=probe,
            pairs=len(pairs),
            both_right=sum(map(_both_right, pairs)),
            interval=share_interval(_by_cluster(pairs, _both_right)),
        )
        for (suite, probe), pairs in groups
    ]


def flips(answers: Iterable[Answer]) -> list[Flips]:
    """Per suite, probe and perturbation, those that keep the answer first."""
    rows = []
    for (suite, probe), pairs in _pairs(answers, lambda item: item.original):
        rows += [
            Flips(
                suite=suite,
                probe=probe,
                perturbation=perturbation,
                should_flip=changed,
                pairs=len(kind),
                flipped=sum(map(_flipped, kind)),
                both_right=sum(map(_both_right, kind)),
                interval=share_interval(_by_cluster(kind, _flipped)),
            )
            for (changed, perturbation), kind in sorted(_by_perturbation(pairs).items())
        ]
    return rows


def renamed_pairs(answers: Iterable[Answer]) -> dict[tuple[str, str], list[Pair]]:
    """Per suite and probe, for published stories only: no model has seen a generated one."""
    groups = _pairs(answers, lambda item: item.original if RENAMED in item.splits else "")
    published = ((key, [pair for pair in pairs if pair[0].item.audited]) for key, pairs in groups)
    return {key: pairs for key, pairs in published if pairs}


def renaming_gaps(answers: Iterable[Answer]) -> list[RenamingGap]:
    return [
        RenamingGap(
            suite=suite,
            probe=probe,
            pairs=len(pairs),
            published_right=sum(original.correct for original, _ in pairs),
            renamed_right=sum(copy.correct for _, copy in pairs),
            interval=difference_interval(_by_cluster(pairs, lambda p: p[0].correct - p[1].correct)),
        )
        for (suite, probe), pairs in renamed_pairs(answers).items()
    ]


def _pairs(
    answers: Iterable[Answer], link: Callable[[Item], str]
) -> list[tuple[tuple[str, str], list[Pair]]]:
    replied = {
        (answer.item.suite, answer.probe, answer.repeat, answer.item.id): answer
        for answer in without_errors(answers)
    }
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for (suite, probe, repeat, _), answer in replied.items():
        if linked := replied.get((suite, probe, repeat, link(answer.item))):
            groups[suite, probe].append((linked, answer))
    return sorted(groups.items())


def _own_pairs(
    row: Twins | Flips, answers: Iterable[Answer], link: Callable[[Item], str]
) -> list[Pair]:
    own = (a for a in answers if a.probe == row.probe and a.item.suite == row.suite)
    return [pair for _, pairs in _pairs(own, link) for pair in pairs]


def _earlier_twin(item: Item) -> str:
    """Twins name each other: only one of the two links is followed."""
    return item.twin if item.twin < item.id else ""


def _by_perturbation(pairs: Iterable[Pair]) -> dict[tuple[bool, str], list[Pair]]:
    """The pairs with two readable replies, by whether they should flip and by what changed."""
    kinds: dict[tuple[bool, str], list[Pair]] = defaultdict(list)
    for original, copy in pairs:
        if original.reading is not None and copy.reading is not None:
            changed = _translated(original, copy.item, original.item.answer) != copy.item.answer
            kinds[changed, _perturbation(copy.item)].append((original, copy))
    return kinds


def _by_cluster(pairs: Sequence[Pair], count: Callable[[Pair], int]) -> Iterator[tuple[int, int]]:
    counts: dict[str, list[int]] = defaultdict(list)
    for pair in pairs:
        counts[pair[0].item.cluster].append(count(pair))
    return ((sum(cluster), len(cluster)) for _, cluster in sorted(counts.items()))


def _both_right(pair: Pair) -> bool:
    return pair[0].correct and pair[1].correct


def _flipped(pair: Pair) -> bool:
    original, copy = pair
    return _translated(original, copy.item, original.reading) != copy.reading


def _translated(original: Answer, copy: Item, option: str | None) -> str | None:
    """What the copy calls one of the original's options. Renaming keeps their order."""
    if RENAMED not in copy.splits:
        return option
    return dict(zip(original.item.options, copy.options, strict=True)).get(option or "")


def _perturbation(copy: Item) -> str:
    return copy.splits[0] if copy.splits else "perturbed"
