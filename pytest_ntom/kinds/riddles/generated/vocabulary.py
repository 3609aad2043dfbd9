"""Turns words into senses, so that "loot", "robbed" and "a thief" can meet in one fact."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from typing import Any

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.stems import english_stem
from pytest_ntom.kinds.riddles.generated.structure import Outline, Story

Senses = frozenset[str]
Phrase = tuple[str, Senses]

_WORD = re.compile(r"'[a-z]+|[^\W_]+|[,;:]")
_DERIVED = re.compile(r"(?<=[a-z]{4})(?:ers?|est)$")  # The stemmer leaves "watcher" as it is.
_LONGEST_PHRASE = 5


class Vocabulary:
    def __init__(self, glossaries: Sequence[Mapping[str, Any]]) -> None:
        """A word that a later glossary lists loses the senses that it had in the earlier ones."""
        self.vague, self.directed, self.incidental, self.attitudes, apart = (
            frozenset(word for each in glossaries for word in each.get(key, "").split())
            for key in ("vague", "directed", "incidental", "attitudes", "apart")
        )
        kinds = [pair for each in glossaries for pair in each.get("kinds", {}).items()]
        self._above = _inverted((kind, its.split()) for kind, its in kinds)
        self._names: set[str] = set()
        self._people: Mapping[str, Senses] = {}
        alone = (*apart, *self.incidental, *dict(kinds), *self._above)
        self._exact = {word: frozenset([word]) for word in alone}
        for glossary in glossaries:
            lines = list(filter(None, map(str.split, glossary.get("senses", "").splitlines())))
            self._names.update(name for name, *_ in lines)
            listed = _inverted((line[0], line) for line in lines)
            listed |= dict.fromkeys((*glossary.get("ignored", "").split(), *",;:"), frozenset())
            self._exact |= listed
        # "OTHER" is a person, and no word of English.
        self._exact = {word: its for word, its in self._exact.items() if word == word.lower()}
        self._by_stem: dict[str, Senses] = defaultdict(frozenset)
        for word, its in self._exact.items():
            if word not in apart:
                self._by_stem[_stems(word)] |= its

    def naming(self, people: Iterable[tuple[str, str]]) -> "Vocabulary":
        """With the words for one riddle's people, who are given as (name, words)."""
        named = copy(self)
        named._people = {word: frozenset([name]) for name, its in people for word in its.split()}
        return named

    def phrases(self, text: str) -> Iterator[Phrase]:
        """The text's words and phrases. One that adds nothing has no sense, and one that is not
        listed is a sense of its own."""
        words = _WORD.findall(text.lower())
        while words:
            for size in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
                phrase = "_".join(words[:size])
                if (senses := self._people.get(phrase) or self._listed(phrase)) is not None:
                    break
            yield phrase, frozenset([english_stem(phrase)]) if senses is None else senses
            del words[:size]

    def sense_of(self, word: str) -> Senses:
        """For a word of the riddles' own material, which may name a sense."""
        if word in self._names or word.isupper() or word.startswith("not_"):
            return frozenset([word])
        listed = self._listed(word)
        return frozenset([english_stem(word)]) if listed is None else listed

    def implied(self, senses: Iterable[str]) -> Senses:
        """These and every kind above them."""
        found = frozenset(senses)
        above = {kind for sense in found for kind in self._above.get(sense, ())} - found
        return found | self.implied(above) if above else found

    def _listed(self, phrase: str) -> Senses | None:
        exact = self._exact.get(phrase)
        # "Arranged" is listed under "agree", and is still a form of "arrange".
        if exact and phrase.endswith(("ed", "ing")):
            return exact | self._by_stem.get(_stems(phrase), frozenset())
        if exact is not None:
            return exact
        forms = (phrase, _DERIVED.sub("", phrase))
        return next((self._by_stem[s] for s in map(_stems, forms) if s in self._by_stem), None)


def vocabulary_of(story: Story) -> Vocabulary:
    people = [each for option in story.chosen for each in option.names.items()]
    if not any(name == "OTHER" for name, _ in people):  # Someone whom the solver has found.
        people.append(("SHE", "she her hers woman lady"))
    return _with_people(story.outline, tuple(people))


@cache
def _with_people(outline: Outline, people: tuple[tuple[str, str], ...]) -> Vocabulary:
    return _of_outline(outline).naming(people)


@cache
def _of_outline(outline: Outline) -> Vocabulary:
    return Vocabulary([_usual_words(), *outline.glossaries])


@cache
def _usual_words() -> Any:
    return read_fixture("fresh_riddles/words.yaml")


def _inverted(groups: Iterable[tuple[str, Iterable[str]]]) -> dict[str, Senses]:
    """For each member, the names of the groups that it is in."""
    names: dict[str, Senses] = defaultdict(frozenset)
    for name, members in groups:
        for member in members:
            names[member] |= {name}
    return dict(names)


def _stems(phrase: str) -> str:
    return "_".join(map(english_stem, phrase.split("_")))
