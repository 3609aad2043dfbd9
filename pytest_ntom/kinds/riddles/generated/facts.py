"""What is true in a story, as facts made of senses. The material's own heading gives their form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from pytest_ntom.kinds.riddles.generated.questions import HERO, PEOPLE, row_of
from pytest_ntom.kinds.riddles.generated.structure import Story
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, Vocabulary, vocabulary_of

_FACT = re.compile(r"(?:([^:]*?)([!?]?):)?([^|]*)\|?([^|]*)\|?(.*)")
_NAME = re.compile(r"\$\w+|\b[A-Z]+\b")
_NONE = frozenset[str]()


class Fact(NamedTuple):
    subject: Senses
    verbs: Senses
    """What the subject does or is. "~rob" is "was robbed"."""
    objects: Senses
    rest: Senses
    senses: Senses
    """All of these, all else that is true of it, and all that is inside."""
    inner: "Fact | None" = None
    """What is believed, wanted or pretended."""
    is_unreal: bool = False
    """It would have happened, and did not."""


def facts_of(story: Story) -> Iterator[Fact]:
    vocabulary = vocabulary_of(story)
    texts = (story.outline.facts, *(option.facts for option in story.chosen))
    lines = [line for text in texts for line in _lines(text)]
    words: dict[str, str] = defaultdict(str)
    for name, is_named, more in (line.partition(" = ") for line in lines):
        words[name] += f" {more}" * bool(is_named)

    @cache
    def meaning(name: str) -> Senses:
        if name[0] != "$":
            within = map(meaning, _names(words[name]))
            return _senses(words[name], vocabulary).union(vocabulary.implied([name]), *within)
        if not (option := story.options.get(name[1:])):  # A twist goes with several plots.
            return _NONE
        return _told(story.filled(option.text), vocabulary) | _senses(option.words, vocabulary)

    for line in lines:
        if " = " not in line:
            meanings = tuple((name, meaning(name)) for name in _names(line))
            yield from _facts(line, meanings, vocabulary)


@cache
def _lines(text: str) -> list[str]:
    """With each line that opens with ">" put after the last one that ended in it."""
    lines, heading = [], ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.endswith(">"):
            heading = line[:-1]
        else:
            lines.append(heading * line.startswith(">") + line)
    return lines


@lru_cache(2**15)
def _facts(
    line: str, meanings: tuple[tuple[str, Senses], ...], vocabulary: Vocabulary
) -> tuple[Fact, ...]:
    """Rival stories share most of their lines."""
    own, _, inside = line.partition(">")
    found = _FACT.fullmatch(own.strip())
    assert found, line
    subject, verbs, objects, rest = (
        _senses(side, vocabulary).union(
            *(senses for name, senses in meanings if name in _names(side))
        )
        for side in (found[1] or "", found[3], found[4], found[5])
    )
    subject = verbs if found[1] is None else subject
    subject |= {"THEY"} if "THIRD" in subject else set()
    if HERO in subject and "accident" not in verbs | objects | rest:
        objects |= {"deliberate"}
    inner = _facts(inside, meanings, vocabulary)[0] if inside else None
    senses = subject.union((v.lstrip("~") for v in verbs), objects, rest)
    senses |= inner.senses if inner else _NONE
    fact = Fact(subject, verbs, objects, rest, senses, inner, is_unreal=found[2] == "?")
    wanted = Fact(subject, frozenset(["want"]), _NONE, _NONE, senses | {"want"}, fact)
    return (fact, wanted) if found[2] == "!" else (fact,)


@cache
def _names(text: str) -> list[str]:
    return _NAME.findall(text)


@lru_cache(2**15)
def _senses(text: str, vocabulary: Vocabulary) -> Senses:
    """Of the words that are no names."""
    words = _NAME.sub("", text).split()
    each = ({word} if word[0] == "~" else vocabulary.sense_of(word) for word in words)
    return vocabulary.implied(_NONE.union(*each))


@cache
def _told(text: str, vocabulary: Vocabulary) -> Senses:
    things = (term.senses for term in row_of(text, vocabulary) if not term.senses & PEOPLE)
    return vocabulary.implied(_NONE.union(*things))
