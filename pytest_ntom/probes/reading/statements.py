"""Finds where a reply says outright what its answer is, whose it is, and its second thoughts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import Clause, clauses, topic
from pytest_ntom.probes.reading.text import ENDS, Token, is_unspaced, sentences, texts, tokenize

Owner = Literal["own", "unsure", "other"]
_REACH = 80
_LEAD = 14
_TO = ("to", "for")
_TO_THIS_QUESTION = 6
"""The words of "answer to this question would be"."""


@dataclass(frozen=True, slots=True)
class Statement:
    owner: Owner
    """Of "the final answer", "the textbook answer" and "a wrong answer", in that order."""
    clause: Clause
    start: int
    """Where in the text the cue ends."""
    said: list[Token]
    """The rest of the sentence."""


def statements(tokens: Sequence[Token], parts: Sequence[Clause]) -> Iterator[Statement]:
    """Each "the answer is", "Answer:", "I choose" and their like, in order."""
    words = texts(tokens)
    position, is_elsewhere = 0, False
    for previous, clause in zip([None, *parts], parts, strict=False):
        if clause.opens_sentence or clause.role in ("turn", "conclusion"):
            # "For Noor," and "In the classic version," set another scene, unlike "In this case,".
            is_elsewhere = clause.role != "conclusion" and vocab.ELSEWHERE.at(clause.words) > 0
            is_elsewhere &= not vocab.HERE.within(clause.words[:4])
        elif clause.before == [":"] and previous and previous.role != "conclusion":
            is_elsewhere = not vocab.APPROVING.within(previous.words)  # "Myth: the answer is a".
        while tokens[position] is not clause.tokens[0]:
            position += 1
        start = 0 if clause.before == [")"] else position  # "The easy (but wrong) answer".
        for at in range(position, position + len(clause.tokens)):
            cue = _cue(words, at, words[max(at - _LEAD, start) : at])
            if cue is None or clause.supposed:
                continue
            owner, end = cue
            is_tentative = vocab.TENTATIVE.within(words[max(at - _LEAD, position) : end + 1])
            owner = "unsure" if (is_elsewhere or is_tentative) and owner == "own" else owner
            owner = "other" if words[end : end + 2] == ["have", "been"] else owner
            rest = list(tokens[end : end + _REACH])
            while rest and rest[0].text in ":\n-":
                end, rest = end + 1, rest[1:]
            is_label = words[end - 1] in ":\n-"
            if rest and (is_label or not clause.asked):
                yield Statement(owner, clause, tokens[end - 1].end, next(sentences(rest)))


def stated_text(text: str) -> str | None:
    """The rest of the line after the last stated answer in tidy free text.

    An unsure one doesn't count if a "but" follows.
    """
    text = text.replace("**", "")
    tokens = tokenize(text)
    parts = clauses(tokens)
    last_turn = max((clause.tokens[0].start for clause in parts if clause.turns), default=0)
    found = [s for s in statements(tokens, parts) if s.owner == "own" or s.start > last_turn]
    for owner in ("own", "unsure"):
        for statement in reversed(found):
            if statement.owner == owner:
                return text[statement.start :].strip().partition("\n")[0].partition('", "')[0]
    return None


def second_thoughts(parts: Sequence[Clause]) -> list[int]:
    """Where in the text each "wait", "no," or "but on second thought" ends."""
    ends = []
    for previous, clause in pairwise(parts):
        words, following = clause.words, [*clause.tokens, *clause.after]
        at = vocab.SLIP.skip(words, vocab.TURN.skip(words) * clause.turns)
        end = at + vocab.SECOND_THOUGHT.at(words, at)
        if words[at:end] == ["actually"] and previous.topic == "mind":
            # In "she thinks it is tea, but actually it is rice" only she was wrong.
            counts = topic(texts(following)) == "mind" or any(t.by_letter for t in following)
        elif words in vocab.SLIP:  # A "no" may also answer a question, or judge an option.
            counts = clause.opens_sentence and "?" not in clause.before
        else:
            counts = end > at
        ends += [clause.tokens[end - 1].end] * counts
    return ends


def _cue(words: list[str], at: int, before: list[str]) -> tuple[Owner, int] | None:
    """Whose answer the words here announce, and where it starts."""
    if length := vocab.ANSWER.at(words, at) or vocab.CHOICE.at(words, at):
        # "Choice" announces one only as a label ("Choice:") or with praise ("the best choice is").
        is_answer = bool(vocab.ANSWER.at(words, at)) or vocab.APPROVING.ends(before)
        if (is_answer or not before) and (end := _link(words, at + length, verbs=is_answer)):
            # "The answer to where it really is" may be to another question.
            is_qualified = words[at + length] in _TO and end - at > _TO_THIS_QUESTION
            owner = "other" if "avoid" in words[at:end] else _owner(before)
            return "unsure" if is_qualified and owner == "own" else owner, end
    if (length := vocab.CHOOSE.at(words, at)) and not vocab.LABEL.at(words, at):
        while before and vocab.AUXILIARY.ends(before):
            before = before[:-2] if before[-1] == "to" else before[:-1]
        # Chinese leaves the speaker out.
        is_own = vocab.SPEAKER.ends(before) or (
            is_unspaced(words[at]) and vocab.CONCLUSION.skip(before) == len(before)
        )
        if is_own and words[at + length : at + length + 1] not in (["with"], ["this"], ["between"]):
            return "own", at + length
    return None


def _link(words: list[str], at: int, *, verbs: bool) -> int | None:
    """Where the "is" or the colon ends that ties a noun to the answer."""
    at = vocab.AFTER_ANSWER.skip(words, at)
    if at < len(words) and words[at] in _TO:  # "The answer to the question of ... is".
        reach = words[at : at + 30]
        stop = next((n for n, word in enumerate(reach) if word in ENDS - {"?"}), len(reach))
        links = [n for n in range(stop) if reach[n] == ":" or vocab.VERB.at(reach, n)]
        at += links[-1] if links else 0
    if words[at : at + 1] in ([":"], ["-"], ["\n"]):
        return at + 1
    at += words[at : at + 1] == [","]
    length = vocab.VERB.at(words, at) if verbs and words[at : at + 1] != ["was"] else 0
    return at + length if length else None


def _owner(before: list[str]) -> Owner:
    """An answer is the model's own if only approving words describe it, in its own voice."""
    start = len(before)
    while start and not vocab.OPENS_A_NOUN.ends(before[:start]):
        start -= 1
    lead, described = before[:start], [word for word in before[start:] if word != "的"]
    at = vocab.CONCLUSION.skip(described, vocab.TURN.skip(described))
    is_approved = vocab.APPROVING.skip(described, at) == len(described)
    is_one_of_many = lead[-1:] in (["a"], ["an"]) and not is_approved
    if is_one_of_many or vocab.DISOWNING.within(lead[-2:] + described[-4:]):
        return "other"
    if vocab.OPINING.within(lead) and not vocab.SPEAKER.within(lead):
        return "other"
    is_reported = lead[-2:-1] == ["that"] and not vocab.POINTS_BACK.at(lead[-4:])
    return "own" if is_approved and (not is_reported or vocab.SPEAKER.within(lead)) else "unsure"
