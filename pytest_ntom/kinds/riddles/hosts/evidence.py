"""How the embedded host tells whether a story bears a statement out.

An entailment model's own verdict is yes to much that merely sounds like the story. Its inner state
knows better, so that is weighed instead, with two cheap signs from the fact sheet. The weights are
a logistic regression's, from benchmarks/host_weights.py. After any change here or to them, raise
`RULES_VERSION` in embedded.py.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.kinds.riddles.statements import sentences
from pytest_ntom.kinds.riddles.words import topic_words, topics

WEIGHTS = "host_weights.yaml"
_FULL_SHEET = 10
"""The sheet's signs were weighed on full sheets. With fewer true facts, they are left out."""
_YES, _YES_WITHOUT_SHEET = 0.5, 0.0
"""In log-odds, set on the tuning part of benchmarks/host.py. A person says no more readily than the
labels behind the weights do; but without a sheet, less of what is true is spelt out."""
_NO_SIGNS = (0.0, 0.0)
_KEPT_WORDS = 360
"""A longer story and sheet don't fit the model, and are read in part for each question."""
_STORY_WORDS = 180


class TextModels(Protocol):
    def similarity(self, a: str, b: str) -> float:
        """The cosine of the two texts' embeddings."""

    def impressions(
        self, pairs: Sequence[tuple[str, str]], *, keep: bool = True
    ) -> list[list[float]]:
        """For each story and statement, the entailment model's mean state over the statement.

        With `keep`, the stories will be asked about again.
        """

    def close_impression(self, story: str, statement: str) -> list[float]:
        """The same, with the story read anew in the light of this statement."""


class _Vocabulary(NamedTuple):
    topics: set[str]
    true: set[str]
    only_false: set[str]


def truths(models: TextModels, claims: Sequence[tuple[Riddle, str]]) -> list[bool]:
    """Whether each statement is true in its riddle."""
    return [
        _weighed(signs) > (_YES if _has_sheet(riddle) else _YES_WITHOUT_SHEET)
        for (riddle, _), signs in zip(claims, evidence(models, claims), strict=True)
    ]


def support(models: TextModels, text: str, statements: Sequence[str]) -> list[float]:
    """The log-odds that each statement is true by the text alone."""
    read = models.impressions([(text, statement) for statement in statements], keep=False)
    return [_weighed([1.0, *_NO_SIGNS, *impression]) for impression in read]


def close_support(models: TextModels, text: str, statement: str) -> float:
    """As `support`, but surer, at the cost of reading the text again."""
    return _weighed([1.0, *_NO_SIGNS, *models.close_impression(text, statement)])


def evidence(models: TextModels, claims: Sequence[tuple[Riddle, str]]) -> list[list[float]]:
    """All that is weighed for each statement, after a 1 for the bias."""
    read = models.impressions([(_story(models, *claim), claim[1]) for claim in claims])
    return [
        [1.0, *_signs(models, *claim), *impression]
        for claim, impression in zip(claims, read, strict=True)
    ]


def true_story(riddle: Riddle) -> str:
    return " ".join([riddle.opening, riddle.solution, *riddle.facts.true])


def true_sentences(riddle: Riddle) -> list[str]:
    return [*sentences(riddle.opening), *sentences(riddle.solution), *riddle.facts.true]


def nearness(models: TextModels, text: str, others: Iterable[str]) -> float:
    return max((models.similarity(text, other) for other in others), default=0.0)


def nearest(models: TextModels, texts: Sequence[str], to: Sequence[str], room: int) -> list[str]:
    """The texts that bear most on a matter, up to about so many words, in their own order."""
    chosen = set()
    for text in sorted(texts, key=lambda text: -nearness(models, text, to)):
        if room > 0:
            chosen.add(text)
            room -= len(text.split())
    return [text for text in dict.fromkeys(texts) if text in chosen]


def _story(models: TextModels, riddle: Riddle, statement: str) -> str:
    story = true_story(riddle)
    if len(story.split()) <= _KEPT_WORDS:
        return story
    return " ".join(nearest(models, true_sentences(riddle), [statement], _STORY_WORDS))


def _has_sheet(riddle: Riddle) -> bool:
    return len(riddle.facts.true) >= _FULL_SHEET and bool(riddle.facts.false)


def _signs(models: TextModels, riddle: Riddle, statement: str) -> tuple[float, float]:
    """How much nearer it lies to a true fact than to another, and a word of it to a false one."""
    if not _has_sheet(riddle):
        return _NO_SIGNS
    facts, known = riddle.facts, _vocabulary(riddle)
    others = nearness(models, statement, (*facts.false, *facts.irrelevant))
    leanings = (
        nearness(models, word, known.only_false) - nearness(models, word, known.true)
        for word in topic_words(statement)
        if not topics(word) <= known.topics
    )
    return nearness(models, statement, facts.true) - others, max([0.0, *leanings])


@lru_cache(256)
def _vocabulary(riddle: Riddle) -> _Vocabulary:
    true = true_story(riddle)
    known = topics(true)
    false = topic_words(" ".join(riddle.facts.false))
    return _Vocabulary(known, set(topic_words(true)), {w for w in false if not topics(w) <= known})


def _weighed(signs: Sequence[float]) -> float:
    return sum(weight * sign for weight, sign in zip(_weights(), signs, strict=True))


@cache
def _weights() -> list[float]:
    weights: list[float] = read_fixture(WEIGHTS)
    return weights
