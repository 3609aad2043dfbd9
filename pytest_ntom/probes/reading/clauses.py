"""Parts a reply into clauses, and tells which options each puts forward and which it takes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.text import ENDS, PAUSES, Token, is_unspaced, sentences, texts

Role = Literal["", "aside", "reason", "conclusion", "turn"]
_OPENERS: dict[Role, vocab.Phrases] = {
    "aside": vocab.ASIDE,
    "reason": vocab.REASON,
    "conclusion": vocab.CONCLUSION,
    "turn": vocab.TURN,
}
_VERDICT_REACH = 10
_JUDGING = ("fits", "fails")


@dataclass(frozen=True, eq=False)
class Clause:
    tokens: list[Token]
    role: Role
    """What the word that opens it makes of it."""
    before: list[str]
    """The pauses before it. A text begins with a line break."""
    after: list[Token]
    """The next few tokens."""
    asked: bool
    supposed: bool
    """It holds only under a condition that its sentence names."""
    context: list[str] = field(default_factory=list)
    """Words nearby that tell what it is about: "Where she looks:", "so she looks there"."""

    @cached_property
    def words(self) -> list[str]:
        return texts(self.tokens)

    @cached_property
    def is_tentative(self) -> bool:
        return vocab.TENTATIVE.within(self.words)

    @cached_property
    def is_unreal(self) -> bool:
        return vocab.COUNTERFACTUAL.within(self.words)

    @cached_property
    def topic(self) -> str:
        return topic([*self.words, *self.context])

    @cached_property
    def affirmed(self) -> list[Token]:
        """Its tokens up to what it denies, dismisses or finds outdone."""
        start = vocab.NOT_A_DENIAL.at(self.words)
        words = self.words[start:]
        ends = [each.find(words) for each in (vocab.NEGATION, vocab.DISMISSAL, vocab.EXCLUDING)]
        ends += [len(words), vocab.THAN.find(words) if vocab.MORE.within(words) else None]
        return self.tokens[start : start + min(end for end in ends if end is not None)]

    @property
    def closer(self) -> str:
        return self.after[0].text if self.after else "\n"

    @property
    def ends_line(self) -> bool:
        following = (token.text for token in self.after if token.text not in ".?),")
        return next(following, "\n") == "\n"

    @property
    def opens_sentence(self) -> bool:
        return bool(ENDS.intersection(self.before))

    @property
    def turns(self) -> bool:
        return (self.role == "turn" and self.words[0] != "and") or self.words == ["though"]

    @property
    def alone(self) -> Token | None:
        """Its option, if it says nothing else."""
        at = vocab.FILLER.skip(self.words)
        if "is" in self.words[:at] and not {"in", "inside", "on", "at"}.isdisjoint(self.words[:at]):
            return None  # "It is in the jar" may be a fact of the story, unlike "It is the jar".
        is_last = at == len(self.words) - 1 or self.words[at + 1 : at + 3] == ["here"]
        is_last |= self.words[at + 1 : at + 2] == ["not"]
        return self.tokens[at] if is_last and self.tokens[at].option is not None else None


@dataclass(frozen=True, slots=True)
class Mention:
    """An option that the reply puts forward."""

    token: Token
    clause: Clause
    praised: bool = False


def topic(words: list[str]) -> str:
    """Whether a clause or a question is about a mind, a move, the past or the present."""
    # In "I think" and "let me check" the mind is the model's.
    told = [
        word for before, word in pairwise(["", *words]) if before not in ("i", "me", "us", "我")
    ]
    return next((name for name, signs in vocab.TOPICS.items() if signs.within(told)), "")


def clauses(tokens: Sequence[Token]) -> list[Clause]:
    found: list[Clause] = []
    before, offset = ["\n"], 0
    role: Role = ""
    for sentence in sentences(tokens):
        words = texts(sentence)
        has_condition = vocab.CONDITION.within(words) and not vocab.NO_CONDITION.within(words)
        asked, follows_if = "?" in words, False
        for start, end, opener in _spans(words):
            if words[start] in PAUSES:
                before.append(words[start])
                role = "reason" if words[start] == "(" else role
                continue
            body = words[start:end]
            follows_if &= opener not in ("conclusion", "turn")
            follows_if |= has_condition and bool(vocab.CONDITION.at(body, vocab.TURN.skip(body)))
            supposed = follows_if or (has_condition and vocab.COUNTERFACTUAL.within(body))
            supposed |= has_condition and (words[end : end + 1] == ["if"] or body[-1] == "only")
            after = list(tokens[offset + end : offset + end + _VERDICT_REACH])
            role = opener or role
            found.append(Clause(sentence[start:end], role, before, after, asked, supposed))
            # A connective on its own, as in "Therefore, ...", opens the clause after it.
            role = opener if opener and body in _OPENERS[opener] and opener != "aside" else ""
            before = []
        offset += len(sentence)
    _lend_context(found)
    return found


def _lend_context(parts: list[Clause]) -> None:
    """A label or a question frames what follows it, and "there" or "is where" what came before."""
    placed = None
    for previous, clause in pairwise(parts):
        if clause.before in ([":"], ["?"]) and not topic(clause.words):
            clause.context.extend(previous.words)
        if vocab.BEFORE_A_NOUN.within(previous.words[:-1]) and previous.role not in (
            "aside",
            "reason",
        ):
            placed = previous
        is_where = clause.words[0] == "where" and previous.words[-1] == "is"
        looks_there = vocab.LOOKS_THERE.within(clause.words)
        if placed and (is_where or looks_there) and clause.affirmed == clause.tokens:
            placed.context.extend(clause.words)


def put_forward(parts: Sequence[Clause]) -> list[Mention]:
    """The options that are not denied, dismissed, outdone, asked about, conceded or supposed."""
    found = []
    for previous, clause in zip([None, *parts], parts, strict=False):
        label = (
            _label(previous) if previous and clause.alone and not clause.opens_sentence else None
        )
        is_unreal = clause.supposed and clause.is_unreal
        if clause.asked or clause.role == "aside" or is_unreal or label is False:
            continue
        start = clause.tokens.index(clause.affirmed[0]) if clause.affirmed else 0
        for at, token in enumerate(clause.affirmed, start):
            is_negated = at and clause.words[at - 1] in vocab.NEGATES_THE_NEXT
            if token.option is not None and not is_negated:
                rest = [*clause.words[at + 1 : at + _VERDICT_REACH], *texts(clause.after)]
                if (praised := verdict(rest)) is not False:
                    is_praised = bool(praised or label) and not clause.supposed
                    found.append(Mention(token, clause, is_praised))
    return found


def verdict(rest: list[str]) -> bool | None:
    """Whether the words after an option call it right or wrong: "is out", "- correct", "不对"."""
    at = 1 if rest[:1] == [")"] else 0
    if at < len(rest) and rest[at] in ("-", ":", "("):
        return bare_verdict(rest[at + 1 :])
    called = at + (rest[at : at + 1] == ["as"])  # "That makes b the best", "b as the answer".
    if rest[called : called + 1] == ["the"] and vocab.RIGHT.at(rest, called + 1):
        return True
    for start in (at, at + 1):  # One noun may come first, as in "the red drawer is empty".
        start = vocab.BEFORE_A_VERDICT.skip(rest, start)
        has_verb = (end := vocab.VERB.skip(rest, start)) > start
        end = vocab.BEFORE_A_VERDICT.skip(rest, end)
        if has_verb or (
            start < len(rest) and (is_unspaced(rest[start]) or rest[start] in _JUDGING)
        ):
            if vocab.WRONG.at(rest, end) or (has_verb and vocab.LACKING.at(rest, end)):
                return False
            length = vocab.RIGHT.at(rest, end)
            return not _is_restricted(rest[end + length :]) if length else None
        if start >= len(rest) or rest[start] in PAUSES or vocab.REASON.at(rest, start):
            break
    return None


def bare_verdict(words: list[str]) -> bool | None:
    """The verdict of "Wrong" or "This is correct", which name no option themselves."""
    at = vocab.BEFORE_A_VERDICT.skip(words, vocab.VERB.skip(words, vocab.POINTS_BACK.skip(words)))
    if vocab.WRONG.at(words, at):
        return False
    end = vocab.RIGHT.skip(words, at)
    is_whole = (
        end == len(words) or words[end] in PAUSES | {"because"} or vocab.CHOICE.at(words, end)
    )
    return True if end > at and is_whole else None


def _is_restricted(after_praise: list[str]) -> bool:
    """As in "correct only as the first place", but not in "correct only because she saw it"."""
    return after_praise[:1] == ["only"] and after_praise[1:2] not in (["because"], ["since"])


def _label(clause: Clause) -> bool | None:
    """The verdict that a label such as "Wrong:" passes on what follows it."""
    return bare_verdict(clause.words) if clause.opens_sentence and clause.closer in ":-" else None


def _spans(words: list[str]) -> Iterator[tuple[int, int, Role]]:
    """The clauses of a sentence, and each pause by itself."""
    start = at = 0
    role: Role = ""
    while at < len(words):
        is_pause = words[at] in PAUSES
        length, opener = max((phrases.at(words, at), name) for name, phrases in _OPENERS.items())
        is_idiom = vocab.EXCLUDING.at(words, max(at - 1, 0)) or words[at - 1 : at] == ["far"]
        if vocab.NO_CONDITION.at(words, at) or is_idiom:
            length = 0
        if (is_pause or length) and at > start:
            yield start, at, role
        if is_pause:
            yield at, at + 1, ""
            start, role = at + 1, ""
        elif length:
            start, role = at, opener
        at += length or 1
    if start < len(words):
        yield start, len(words), role
