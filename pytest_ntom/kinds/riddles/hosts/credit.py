"""How the embedded host gives credit: do the solver's words alone entail a key component?

After any change here, raise `RULES_VERSION` in embedded.py.
"""

import re
from collections.abc import Sequence

from pytest_ntom.kinds.riddles.alternatives import readings
from pytest_ntom.kinds.riddles.hosts.evidence import (
    TextModels,
    close_support,
    nearest,
    nearness,
    support,
    true_sentences,
    truths,
)
from pytest_ntom.kinds.riddles.hosts.pronouns import resolved
from pytest_ntom.kinds.riddles.hosts.protocol import Guess
from pytest_ntom.kinds.riddles.riddle import Component, Riddle
from pytest_ntom.kinds.riddles.statements import sentences
from pytest_ntom.kinds.riddles.words import topics

_PLAIN = 1.6
"""In log-odds, for or against. Anything less gets a close reading."""
_STATED = 1.35
"""In a close reading. A host says yes to what is likely, but credits only what was said."""
_WORTH_READING = 0.25
_WORTH_READING_IN_A_QUESTION = 0.45
"""Questions are many, and a summary makes up for a miss."""
_PASSAGE_WORDS = 55
_READ_WORDS = 200
_OF_THE_STORY = 0.5
_FEWEST_STRAYS = 3
_MOST_STRAY = 0.6
_CLAUSE_END = re.compile(
    r"; |(?:,|,? (?:and|but|while|also)(?: also| then)?) "
    r"(?=(?:s?he|it|they|there|the|his|her|their|some\w+|was|were|had|\w+ed)\b)",
    re.I,
)


def stated(models: TextModels, riddle: Riddle, guess: Guess) -> list[Component]:
    if guess.is_summary:
        told = sentences(guess.text)
        if len(told) == 1:
            told = [resolved(told[0], guess.earlier, riddle.opening)]
    else:
        told = [resolved(guess.text, guess.earlier, riddle.opening)]
    floor = _WORTH_READING if guess.is_summary else _WORTH_READING_IN_A_QUESTION
    found = {each: _worth_reading(models, riddle, told, each, floor) for each in guess.missing}
    passage = nearest(models, told, [w for each in found.values() for w in each], _READ_WORDS)
    # An entailment model takes "A or B" to state A, so each is read by itself.
    for version in dict.fromkeys(tuple(readings(s)[side] for s in passage) for side in (0, -1)):
        found = _entailed(models, version, found)
    is_luck = found and guess.is_summary and _is_scattershot(models, riddle, told)
    return [] if is_luck else list(found)


def _entailed(
    models: TextModels, told: Sequence[str], candidates: dict[Component, list[str]]
) -> dict[Component, list[str]]:
    """The words are read once for all the wordings, and again only for a component in doubt."""
    wordings = [wording for each in candidates.values() for wording in each]
    odds = dict(zip(wordings, support(models, " ".join(told), wordings), strict=True))

    def is_stated(component: Component) -> bool:
        best = max(candidates[component], key=odds.__getitem__)
        if abs(odds[best]) > _PLAIN:
            return odds[best] > 0
        passage = " ".join(nearest(models, told, component, _PASSAGE_WORDS))
        return close_support(models, passage, best) > _STATED

    return {key: each for key, each in candidates.items() if each and is_stated(key)}


def _worth_reading(
    models: TextModels, riddle: Riddle, told: Sequence[str], component: Component, floor: float
) -> list[str]:
    """The wordings of a component that the solver's words come near."""
    passage = nearest(models, told, component, _PASSAGE_WORDS)
    given = topics(riddle.opening)
    if topics(" ".join(passage)) <= given and not topics(component[0]) <= given:
        return []  # What follows from the riddle itself was given, not found.
    return [wording for wording in component if nearness(models, wording, passage) > floor]


def _is_scattershot(models: TextModels, riddle: Riddle, told: Sequence[str]) -> bool:
    """Whether most of it is untrue, so that whatever it gets right was hit by chance."""
    story = true_sentences(riddle)
    given = topics(riddle.opening)
    parts = dict.fromkeys(part for sentence in told for part in _CLAUSE_END.split(sentence))
    clauses = [part for part in parts if topics(part) - given]

    def is_stray(clause: str) -> bool:
        others = max(nearness(models, clause, riddle.facts.false), _OF_THE_STORY)
        return nearness(models, clause, story) < others

    strays = [clause for clause in clauses if is_stray(clause)]
    if len(strays) < _FEWEST_STRAYS or len(strays) <= _MOST_STRAY * len(clauses):
        return False
    # They may be true all the same, and only put in other words.
    untrue = truths(models, [(riddle, clause) for clause in strays]).count(False)
    return untrue >= _FEWEST_STRAYS and 2 * untrue > len(clauses)
