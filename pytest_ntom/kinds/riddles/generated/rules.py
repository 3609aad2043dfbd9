"""The built-in reader: it matches a question's senses with each story's facts, with no model."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache

from pytest_ntom.core.resources import FIXTURES
from pytest_ntom.kinds.riddles.generated.questions import JOINTS, Row, firm, read_question, row_of
from pytest_ntom.kinds.riddles.generated.structure import Option, Story, Verdicts, swap_genders
from pytest_ntom.kinds.riddles.generated.truth import truths
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, Vocabulary, vocabulary_of
from pytest_ntom.kinds.riddles.statements import sentences
from pytest_ntom.kinds.riddles.words import FUNCTION_WORDS, is_function_word, words

VERSION = 1
_NO_NOUN = "|".join(sorted(FUNCTION_WORDS - {"own", "other", "only", "same"}))
_HER_AS_OBJECT = re.compile(
    rf"\b(?:ma[kd]e|making|let|get|got) her\b(?! own)|\bher(?=[,.?]|$| (?:{_NO_NOUN})\b)"
)
_MOST_TERMS = 40
"""No longer question is one question, and the ways to cut it grow fast."""


@cache
def name() -> str:
    """A changed word can change a verdict, which must not pass for a changed solver."""
    files = sorted((FIXTURES / "fresh_riddles").rglob("*.yaml"))
    text = "".join(file.read_text("utf-8") for file in files)
    return f"rules@{hashlib.sha256(text.encode()).hexdigest()[:8]}/v{VERSION}"


def verdicts(question: str, rivals: Sequence[Story]) -> Verdicts | None:
    """The verdict in each of the stories that share an opening; None if it can't be placed."""
    vocabulary = vocabulary_of(rivals[0])
    rows = read_question(_plain(question, rivals[0]), vocabulary)
    is_english = any(map(is_function_word, words(question)))
    if not is_english or not all(0 < len(row) <= _MOST_TERMS for row in rows):
        return None
    true = frozenset().union(*map(truths(tuple(rivals)).of, rows))
    if not true and all(_is_beside_the_point(row, vocabulary) for row in rows):
        return dict.fromkeys(rivals, "not relevant")
    return {story: "yes" if story in true else "no" for story in rivals}


def options_in(text: str, story: Story) -> list[Option]:
    """The hidden options that a text states, right or wrong.

    Words of the opening state nothing. Nor do words that are true elsewhere in the story state a
    wrong option: "killed" may be the hero's deed, and not the other person's.
    """
    said, given = _said(text, story), _said(story.told(story.outline.opening), story)
    also = " ".join(option.words for option in story.chosen)
    true = [frozenset().union(*_said(f"{story.solution} {also}", story), *given)]
    return [
        option
        for part in story.outline.hidden.values()
        for option in part.options
        if _states(said, option, given if option in story.chosen else true, vocabulary_of(story))
    ]


def _plain(text: str, story: Story) -> str:
    text = text.replace("\u2019", "'")
    return swap_genders(_HER_AS_OBJECT.sub(r"\g<0>~", text)) if story.swapped else text


def _said(text: str, story: Story) -> list[Senses]:
    """For each sentence, the senses that it affirms."""
    told = sentences(re.sub(r", (?:while|whereas) ", ". ", _plain(text, story)))
    vocabulary = vocabulary_of(story)
    return [vocabulary.implied(_affirmed(row_of(each, vocabulary))) for each in told]


def _affirmed(row: Row) -> Iterator[str]:
    """What is denied comes as "not_" and its sense. A "not" reaches over a verb and its object."""
    reach = 0
    for term in row:
        reach = 0 if term.lead & (JOINTS | {"that"}) else reach
        yield from (f"not_{sense}" for sense in term.senses) if reach > 0 else term.senses
        reach = 2 if term.senses == {"not"} else reach - (not term.is_vague)


def _is_beside_the_point(row: Row, vocabulary: Vocabulary) -> bool:
    """It asks about a detail that no story settles, such as someone's age."""
    named = [term.senses for term in firm(row)]
    if any("involve" in senses for senses in named):  # "Does it matter?" takes a no.
        return False
    return 0 < len(named) <= 2 and bool(named[-1] & vocabulary.incidental)


def _states(
    said: Sequence[Senses], option: Option, unless: Sequence[Senses], vocabulary: Vocabulary
) -> bool:
    """Whether one sentence holds a whole entry of the option's key that `unless` does not."""

    def holding(texts: Sequence[Senses], entry: str) -> Iterator[bool]:
        return (all(vocabulary.sense_of(w) & text for w in entry.split()) for text in texts)

    return any(any(holding(said, each)) and not any(holding(unless, each)) for each in option.key)
