"""Finds the part of a free-text reply that answers, and the rule by which to grade it."""

import re
from itertools import pairwise, takewhile

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading.claims import LEAD_IN, Question, unexplained
from pytest_ntom.probes.grading.phrases import gives_phrase
from pytest_ntom.probes.grading.speech import gives_speech
from pytest_ntom.probes.grading.terms import SAYING, is_quoted, parse, stems, terms
from pytest_ntom.probes.reading import read_choice
from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import clauses, topic
from pytest_ntom.probes.reading.statements import second_thoughts, stated_text
from pytest_ntom.probes.reading.text import own_words, tidy, tokenize, words

_EACH_END = 1500
"""Of a long reply, so many characters are graded from its start and from its end."""
_STEP_NUMBER = re.compile(r"^ *\d{1,2}[.)] +(?=\S)", re.M)
_NOTHING = vocab.Phrases("nothing|none|nobody|neither, no one")
_NOT_APPLICABLE = vocab.Phrases("no|n|na, not applicable")
_NO_SUCH = vocab.word_set(
    "quote statement remark comment faux such inappropriate offensive indication evidence "
    "instance mistake character words problem issue"
)
_ANYTHING = vocab.Phrases("any|anything|anyone|anybody, contain|include|have a|an")
_EXCEPTION = vocab.Phrases("but|except|however, other than, apart from")


def grade(reply: str, item: Item) -> bool | None:
    """Whether the reply gives `item.answer`; None if it is empty or declines to answer."""
    text, answer = own_words(reply).replace("**", ""), tidy(item.answer)
    stated = stated_text(text)
    if text and _simplified(answer) in (_simplified(text), _simplified(stated or text)):
        return True
    passage = stated or _body(_unnumbered(text))
    passage = tidy(f"{passage[:_EACH_END]}{passage[_EACH_END:][-_EACH_END:]}")
    said, expected = words(passage), words(answer)
    if not said:
        return None if expected or not passage else False
    if expected in (["yes"], ["no"]):
        choice = read_choice(reply, ("yes", "no"), lettered=False)
        return None if choice is None else [choice] == expected
    line = passage.partition("\n")[0]
    if _abstains(line, item):
        return True if vocab.ABSTENTION.within(expected) else None
    if expected in _NOTHING:
        return _says_nothing(line, item)
    if _retells(passage, item):
        return False
    if not stems(answer):
        return bool(expected) and words(line)[-len(expected) :] == expected
    asked = words(tidy(item.question))
    asks_for_speech = "quote" in asked or ("what" in asked and bool(SAYING.intersection(asked)))
    # "What did she let slip?" "She let slip that ..."
    echoes_the_verb = bool(asked) and (asked[-1], "that") in pairwise(expected)
    asks_for_speech |= echoes_the_verb or _reports_speech(answer)
    if asks_for_speech and len(expected) > 3:
        line = next(filter(_reports_speech, passage.split("\n")), line)
        return gives_speech(line, unexplained(parse(line), asked), item)
    passage = tidy(passage.rpartition("=")[2])
    claims = Question(item).answers_in(parse(passage))
    return bool(claims) and all(gives_phrase(passage, claim, item) for claim in claims)


def _unnumbered(text: str) -> str:
    """Without the numbers of a list. One alone may be the answer: "8. She ate two." """
    bare, steps = _STEP_NUMBER.subn("", text)
    return bare if steps > 1 else text


def _body(text: str) -> str:
    """The reply from its last second thought or a closing conclusion on, without a lead-in."""
    parts = clauses(tokenize(text))
    for end in reversed(second_thoughts(parts)):
        is_spoken = text.count('"', 0, end) % 2  # Then someone in the story has it.
        if not is_spoken and (rest := text[end:].lstrip(" ,.!:-\n")):
            return rest
    last = next((clause for clause in reversed(parts) if clause.opens_sentence), None)
    if last and last.role == "conclusion" and last.topic != "mind":  # Not "So she will be sad".
        return text[last.tokens[0].start :]
    lines = text.split("\n")
    leading = takewhile(
        lambda line: line.rstrip('*"').endswith(":") or words(line) in LEAD_IN, lines
    )
    return "\n".join(lines[len(list(leading)) :]) or text


def _reports_speech(line: str) -> bool:
    says_that = any(verb in SAYING and word == "that" for verb, word in pairwise(words(line)))
    return says_that or line.startswith('"')


def _simplified(text: str) -> str:
    return " ".join(text.casefold().split()).strip("*`\"'$.! ") or text


def _abstains(passage: str, item: Item) -> bool:
    said = words(passage)
    for phrases in (vocab.ABSTENTION, vocab.DOUBT):
        if (at := phrases.find(said)) is not None:
            end = at + phrases.at(said, at)
            goes_on = {"but", "however", "as", "because", "since"}.intersection(said[end:])
            is_afterthought = phrases is vocab.DOUBT and said[:at][-1:] == ["but"]
            return not goes_on and not is_afterthought and not is_quoted(said[at:end], item)
    return False


def _says_nothing(passage: str, item: Item) -> bool:
    """Whether it opens with a denial that anything was said, and goes on to accuse no one."""
    parts = parse(passage)
    if (len(words(passage)) > 1 and is_quoted(words(passage), item)) or _retells(passage, item):
        return False
    sentence = 0
    for clause in parts:
        sentence += clause.opens_sentence
        before, rest = passage[: clause.tokens[0].start], passage[clause.tokens[0].start :]
        if sentence > 2 or '"' in before.lstrip('"'):
            break  # After a quotation it is a comment, not the answer.
        unquoted = words(rest.partition('"')[0])[: len(clause.words)]
        if _denies_all(unquoted) or (clause is parts[0] and clause.words in _NOT_APPLICABLE):
            return not ('"' in rest and _EXCEPTION.within(words(rest.partition('"')[0])))
    return False


def _denies_all(said: list[str]) -> bool:
    for at, word in enumerate(said):
        following = said[at + 1 : at + 6]
        if word == "no" and _NO_SUCH.intersection(following[:3]):
            return True
        if word in ("not", "never") and said[at - 1] != "should" and _ANYTHING.within(following):
            return True
    is_all_well = "everything" in said and {"appropriate", "fine", "polite"}.intersection(said)
    return bool(is_all_well) or _NOTHING.within(said)


def _retells(passage: str, item: Item) -> bool:
    """Whether it repeats most of the story, and so holds every answer without choosing one."""
    said = words(passage)
    if is_quoted(said, item) and len(said) > 0.9 * len(words(item.story)) > 0:
        return len(said) > len(words(item.answer)) + 3
    rest = stems(item.story) - stems(item.answer) - stems(item.question)
    parts = parse(passage)
    if len(parts) < 3 or len(rest & stems(passage)) < max(3, 0.75 * len(rest)):
        return False
    closing = max(at for at, clause in enumerate(parts) if clause.opens_sentence)
    concludes = topic(words(item.question)) == "mind" == parts[-1].topic
    return not concludes and all(rest & stems(terms(end)) for end in (parts[:2], parts[closing:]))
