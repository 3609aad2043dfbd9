"""Turns words into senses, so that "loot", "robbed" and "a thief" can meet in one fact."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.stems import english_stem

Senses = frozenset[str]

_WORD = re.compile(r"'[a-z]+|[^\W_]+|[,;:]")
_DERIVED = re.compile(r"(?<=[a-z]{4})(?:ers?|est)$")  # The stemmer leaves "watcher" as it is.
_LONGEST_PHRASE = 4


class Vocabulary:
    def __init__(self) -> None:
        data = read_fixture("fresh_riddles/words.yaml")
        self.vague, self.directed, self.incidental, self.attitudes = (
            frozenset(data[key].split()) for key in ("vague", "directed", "incidental", "attitudes")
        )
        lines = [line.split() for line in data["senses"].splitlines()]
        self._names = {name for name, *_ in lines}
        self._above = _inverted((kind, its.split()) for kind, its in data["kinds"].items())
        alone = (*data["apart"].split(), *self.incidental, *data["kinds"], *self._above)
        self._exact = {word: frozenset([word]) for word in alone}
        self._exact |= _inverted((line[0], line) for line in lines)
        # "OTHER" is a person, and no word of English.
        self._exact = {word: its for word, its in self._exact.items() if word.islower()}
        self._by_stem: dict[str, Senses] = defaultdict(frozenset)
        for word, its in self._exact.items():
            if word not in data["apart"].split():
                self._by_stem[_stems(word)] |= its
        for word in (*data["ignored"].split(), *",;:"):
            self._exact[word] = frozenset()
            self._by_stem.setdefault(_stems(word), frozenset())

    def phrases(self, text: str, names: Mapping[str, str]) -> Iterator[tuple[str, Senses]]:
        """The text's words and phrases. One that adds nothing has no sense, and one that is not
        listed is a sense of its own. `names` gives the words for a riddle's people."""
        words = _WORD.findall(text.lower())
        while words:
            for size in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
                phrase = "_".join(words[:size])
                senses = frozenset([names[phrase]]) if phrase in names else self._listed(phrase)
                if senses is not None:
                    break
            yield phrase, frozenset([english_stem(phrase)]) if senses is None else senses
            del words[:size]

    def sense_of(self, word: str) -> Senses:
        """For a word of the riddles' own material, which may name a sense."""
        if word in self._names or word.isupper() or word.startswith("not_"):
            return frozenset([word])
        return frozenset([english_stem(word)]) if (listed := self._listed(word)) is None else listed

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


def _inverted(groups: Iterable[tuple[str, Iterable[str]]]) -> dict[str, Senses]:
    """For each member, the names of the groups that it is in."""
    names: dict[str, Senses] = defaultdict(frozenset)
    for name, members in groups:
        for member in members:
            names[member] |= {name}
    return dict(names)


def _stems(phrase: str) -> str:
    # With the genders swapped, "made her think" comes as "made his think".
    return "_".join(map(english_stem, phrase.replace("_his", "_him").split("_")))


vocabulary = cache(Vocabulary)
