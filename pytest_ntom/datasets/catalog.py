"""Suites by name: published, generated, registered from Python, or read from a user's file."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from pytest_ntom.core.errors import NtomError, unknown
from pytest_ntom.core.items import Item, as_suite
from pytest_ntom.core.settings import Settings
from pytest_ntom.datasets.published.download import hashes
from pytest_ntom.datasets.published.sources import published_suites
from pytest_ntom.datasets.samples import sample, spread_sample

Reader: TypeAlias = Callable[[int], Iterable[Item]]

_SEEDS_APART = 1_000_003
"""A generated suite's worked examples are those of a seed this much higher."""


class _Generated(NamedTuple):
    maker: str
    """`module:function`, imported only when needed. It takes a seed and a number of questions."""
    source: str = ""
    """The published set that it starts from."""
    takes_settings: bool = False
    """It takes the Settings instead."""


# The published suites are listed with their files, in fixtures/sources.yaml.
_GENERATED = {
    "fresh": _Generated("world.fresh:fresh_items"),
    "depth": _Generated("world.open.depth:depth_items", takes_settings=True),
    "fresh_perturbed": _Generated("datasets.perturbed:perturbed_fresh_items"),
    "tomi_perturbed": _Generated("datasets.perturbed:read_tomi_perturbed", source="tomi"),
}
_added: dict[str, Reader] = {}

# Users could always take any other name, so theirs wins over a suite that was added since.
_NOT_FOR_FILES = (
    *("triangle_copa", "social_iqa", "tomi", "tomi_prime", "tomi_perturbed", "epistemic"),
    *("adv_csfb", "tom_k", "faux_pas", "adversarial", "riddles"),
)
_NOT_FOR_READERS = (*_NOT_FOR_FILES, "fresh", "fresh_perturbed")


def register_dataset(name: str, read: Reader) -> None:
    """Makes a suite of the items that `read(seed)` gives, for the `ntom` mark and `evaluate`."""
    if name in _NOT_FOR_READERS or not re.fullmatch(r"[\w-]+", name):
        raise NtomError(f"A data set can't be called {name!r}. Choose one word that is not taken.")
    _added[name] = read


def is_registered(name: str | Path) -> bool:
    return name in _added


def suite_or_file(name: str | PathLike[str], folder: Path = Path()) -> str | Path:
    """A suite's name has no dot, and a file's has."""
    return name if isinstance(name, str) and "." not in name else folder / name


@dataclass(frozen=True, slots=True)
class Sample:
    items: list[Item]
    hashes: dict[str, str]
    """Of the published files behind it, or of all the items in a user's file."""
    pool: list[Item] = field(default_factory=list)
    """Where the settings ask for worked examples, more items of the kind to take them from."""


def load_suite(suite: str | Path, settings: Settings, other_kinds: Collection[str] = ()) -> Sample:
    """The sample that the settings ask for, of a suite or of a user's item file.

    `other_kinds` are the suites that are not made of items, for the message on a misspelt name.
    """
    size = settings.sample if isinstance(settings.sample, int) else None
    if isinstance(suite, Path):
        whole = _read_file(suite)
        return Sample(sample(whole, size, settings.seed), {"items": _hash(whole)}, whole)
    if suite in _added:
        whole = _checked(suite, _added[suite](settings.seed))
        return Sample(sample(whole, size, settings.seed), {}, whole)
    if suite in _GENERATED:
        source = _GENERATED[suite].source
        others = replace(settings, seed=settings.seed + _SEEDS_APART, sample=None)
        pool = _generate(suite, others) if settings.shots else []
        return Sample(_generate(suite, settings), hashes(source) if source else {}, pool)
    if suite not in published_suites():
        raise unknown("suite", suite, [*published_suites(), *_GENERATED, *other_kinds, *_added])
    entry = published_suites()[suite]
    size = entry.sample if settings.sample is None else size
    whole = getattr(entry.reader, f"read_{suite}")(settings.seed)
    if unit := getattr(entry.reader, "sampling_unit", None):
        items = spread_sample(whole, size, settings.seed, unit)
    else:
        items = sample(whole, size, settings.seed)
    return Sample(as_suite(suite, items), hashes(entry.folder), whole)


def _generate(suite: str, settings: Settings) -> list[Item]:
    entry = _GENERATED[suite]
    module, function = entry.maker.split(":")
    make = getattr(import_module(f"pytest_ntom.{module}"), function)
    size: Sequence[int] = [settings.sample] if isinstance(settings.sample, int) else []
    return as_suite(suite, make(settings) if entry.takes_settings else make(settings.seed, *size))


def _hash(items: Iterable[Item]) -> str:
    """Unlike the file's bytes, it stays the same when the file is sorted or saved again."""
    asked = sorted((i.id, i.story_id, i.story, i.question, i.options, i.answer) for i in items)
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()


def _checked(name: str, items: Iterable[Item]) -> list[Item]:
    """Items from a user's code as a suite, unless they could only be scored wrongly."""
    items = as_suite(name, items)
    if not items:
        raise NtomError(f"The data set {name} has no items. Give it at least one.")
    repeated, count = Counter(item.id for item in items).most_common(1)[0]
    if count > 1:
        raise NtomError(f"The data set {name} has the id {repeated!r} twice. Make each id unique.")
    for item in items:
        if item.options and not (item.answer in item.options and 2 <= len(item.options) <= 26):
            raise NtomError(
                f"The item {item.id!r} of {name} needs 2 to 26 options, and one of them "
                f"as its answer. It has {list(item.options)} and {item.answer!r}."
            )
    return items


def _read_file(path: Path) -> list[Item]:
    from pytest_ntom.datasets.userfiles import read_items, suite_name

    name = suite_name(path)
    if name in _NOT_FOR_FILES:
        raise NtomError(
            f"{path} would be reported as the built-in suite {name}. Give the file another name."
        )
    return as_suite(name, read_items(path))
