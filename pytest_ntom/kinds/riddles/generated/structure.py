"""The hidden structure of a generated riddle: a plot, its twists, and one option for each part."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import Any

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.resources import FIXTURES, read_fixture
from pytest_ntom.kinds.riddles.record import Verdict

DIFFICULTIES = (1, 2, 3)
"""One more than the number of twists."""

_PAIRS = "he:she man:woman himself:herself wife:husband brother:sister son:daughter \
father:mother landlord:landlady widower:widow boyfriend:girlfriend men:women"
_SWAPS = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}
_SWAPS |= {"him": "her", "his": "her", "her": "his", "her~": "him", "hers": "his"}
_SWAPPABLE = re.compile(rf"\b(?:her~|(?:{'|'.join(_SWAPS)})\b)", re.I)


@dataclass(frozen=True, eq=False)
class Option:
    text: str
    why: str = ""
    """For an option of the opening, a sentence that ends the solution."""
    words: str = ""
    facts: str = ""
    key: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Part:
    options: tuple[Option, ...]
    hints: Sequence[str] = ()
    """Only a hidden part has any. They are the same for every option, so they rule none out."""


@dataclass(frozen=True, eq=False)
class Outline:
    """A plot with its twists."""

    name: str
    opening: str
    solution: str
    hint: str
    facts: str
    parts: Mapping[str, Part]
    glossaries: Sequence[Mapping[str, Any]]
    """What words mean in this plot and these twists, where that is not what they usually do."""

    @property
    def hidden(self) -> dict[str, Part]:
        return {name: part for name, part in self.parts.items() if part.hints}


@dataclass(frozen=True)
class Story:
    outline: Outline
    chosen: tuple[Option, ...]
    """In the order of the outline's parts."""
    swapped: bool
    """The hero is a woman."""

    @cached_property
    def options(self) -> dict[str, Option]:
        return dict(zip(self.outline.parts, self.chosen, strict=True))

    @property
    def solution(self) -> str:
        return self.told(" ".join([self.outline.solution, *(each.why for each in self.chosen)]))

    def filled(self, template: str) -> str:
        """The text as the material has it, with a man as the hero."""
        while "$" in template:
            template = re.sub(r"\$(\w+)", lambda part: self.options[part[1]].text, template)
        return " ".join(template.split())

    def told(self, template: str) -> str:
        text = self.filled(template)
        return swap_genders(text) if self.swapped else text.replace("her~", "her")

    def rivals(self) -> list["Story"]:
        """Every story with this opening, this one among them."""
        parts = zip(self.outline.parts.values(), self.chosen, strict=True)
        choices = [part.options if part.hints else (option,) for part, option in parts]
        return [Story(self.outline, chosen, self.swapped) for chosen in product(*choices)]


Verdicts = Mapping[Story, Verdict]


def swap_genders(text: str) -> str:
    def swapped(found: re.Match[str]) -> str:
        word = _SWAPS[found[0].lower()]
        return word.capitalize() if found[0][0].isupper() else word

    return _SWAPPABLE.sub(swapped, text)


def stories(seed: int, difficulty: int) -> Iterator[Story]:
    """Stories with different openings, each plot in turn. A longer sample extends a shorter one."""
    if difficulty not in DIFFICULTIES:
        raise NtomError(f"There is no difficulty {difficulty}. Choose 1, 2 or 3.")
    rng = random.Random(f"fresh_riddles/{seed}/{difficulty}")
    piles = [_shuffled(its, rng) for its in outlines(difficulty).values()]
    rng.shuffle(piles)
    while piles := [pile for pile in piles if pile]:
        for pile in piles:
            outline, shown = pile.pop()
            # Drawn apart from all else, so that no opening says anything of its solution.
            chosen = (
                option or rng.choice(part.options)
                for option, part in zip(shown, outline.parts.values(), strict=True)
            )
            yield Story(outline, tuple(chosen), swapped=rng.random() < 0.5)


def _shuffled(
    its: Sequence[Outline], rng: random.Random
) -> list[tuple[Outline, tuple[Option | None, ...]]]:
    openings = [
        (outline, shown)
        for outline in its
        for shown in product(*([None] if p.hints else p.options for p in outline.parts.values()))
    ]
    # Twists with few shown options would otherwise be rare.
    sizes = Counter(outline for outline, _ in openings)
    return sorted(openings, key=lambda opening: rng.random() ** sizes[opening[0]])


def outlines(difficulty: int) -> dict[str, list[Outline]]:
    """By plot."""
    return {
        name: [
            outline_of(name, *twists)
            for twists in map(str.split, ["", *plot["twists"]])
            if len(twists) == difficulty - 1
        ]
        for name, plot in material()["plots"].items()
    }


@cache
def material() -> Any:
    return read_fixture("fresh_riddles/common.yaml") | {
        folder: {
            path.stem: read_fixture(f"fresh_riddles/{folder}/{path.name}")
            for path in sorted((FIXTURES / "fresh_riddles" / folder).glob("*.yaml"))
        }
        for folder in ("plots", "twists")
    }


@cache
def outline_of(plot: str, *twists: str) -> Outline:
    """A twist's part replaces the plot's part of the same name."""
    layers = [material()["plots"][plot], *(material()["twists"][name] for name in twists)]
    parts: dict[str, Any] = {}
    for layer in layers:
        parts |= {key: material()["parts"][key] for key in layer.get("shared", ())} | layer["parts"]
    return Outline(
        "+".join([plot, *twists]),
        opening=" ".join(layer["opening"] for layer in layers),
        solution=" ".join(layer["solution"] for layer in layers),
        hint=layers[0]["hint"],
        facts="\n".join(layer["facts"] for layer in [material(), *layers]),
        parts={
            key: Part(tuple(Option(**each) for each in part["options"]), part.get("hints", ()))
            for key, part in parts.items()
        },
        glossaries=[layer.get("glossary", {}) for layer in layers],
    )
