"""The rules that decide which option a marked reply chooses. The first that applies counts.

1. `corrected`: what it decides after a second thought, as in "Wait, no, b".
2. `stated`: the last answer that it states as its own, or a closing "so it must be b" after it.
3. `alone`: an answer that opens the reply or has a line to itself, outside a review of the options.
4. `praised`: the last option that it calls right, or states as an answer with a qualifier.
   If that was hedged ("it would seem to be a"), what it decides after a "but".
5. `in_prose`: the option that it puts forward, or of several the one that answers the question.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import Clause, Mention, clauses, put_forward, topic
from pytest_ntom.probes.reading.marks import MARK, NO_OPTION
from pytest_ntom.probes.reading.reviews import heads, is_filler, verdicts
from pytest_ntom.probes.reading.statements import Statement, second_thoughts, statements
from pytest_ntom.probes.reading.text import Token, texts, words

Rule = Callable[[], int | None]
_MOST_THOUGHTS = 3


class Reading:
    """One marked reply. Each rule gives an option's index, NO_OPTION, or None to pass."""

    def __init__(self, tokens: list[Token], question: str) -> None:
        self.tokens = tokens
        self.question = question
        self.clauses = clauses(tokens)

    def choice(self) -> int | None:
        return first_of(self.corrected, self.stated, self.alone, self.praised, self.in_prose)

    def outright(self) -> int | None:
        """The choice, unless it has to be gathered from prose."""
        return first_of(self.corrected, self.stated, self.alone, self.praised)

    def corrected(self) -> int | None:
        ends = second_thoughts(self.clauses)
        last_entry = max((token.start for token in self._reviewed), default=0)
        for end in [end for end in ends if end > last_entry][::-1][:_MOST_THOUGHTS]:
            rest = self._from(end)
            gives_up = vocab.ABSTENTION.within(texts(rest.tokens))
            prose = [rest.in_prose] if gives_up or rest.decides() else []
            if (option := first_of(rest.stated, rest.alone, rest.praised, *prose)) is not None:
                return option
        return None

    def stated(self) -> int | None:
        claims = [(s.start, self._claim(s)) for s in self.statements if s.owner == "own"]
        for last in self.mentions[-1:] if _last(claims) is not None else ():
            clause = last.clause
            is_flat = last.token.by_letter and not any(c.supposed for c in self.clauses[-4:])
            concludes = clause.role == "conclusion" and (clause.alone or last.praised)
            if is_flat and concludes and clause is self.clauses[-1]:  # "..., so it must be b."
                claims.append((last.token.start, last.token.option))
        return _last(claims)

    def alone(self) -> int | None:
        standing = {mention.token for mention in self.mentions}
        found = [
            head.alone
            for head in self._heads
            if head.alone not in self._reviewed and (head.ends_line or head is self.opening)
            if head.alone in standing or (head.asked and len(self.clauses) == 1)
        ]
        return _agreed([token for token in found if token])

    def praised(self) -> int | None:
        unsure = [(s.start, self._claim(s)) for s in self.statements if s.owner == "unsure"]
        approved = [token for token, is_right in self._reviewed.items() if is_right]
        if approved and not any(m.praised or _is_picked(m) for m in self._closing):
            return _agreed(approved)
        praised = [m for m in self.mentions if m.praised]
        firm = [m for m in praised if not m.clause.is_unreal]
        claims = unsure + [(m.token.start, m.token.option) for m in firm or praised]
        hedged = [start for start, option in unsure if option is not None] + [
            m.token.start
            for m in self.mentions
            if (m.praised or m.token.by_letter) and m.clause.is_tentative
        ]
        start = max(hedged, default=None)
        if start is not None and all(m.token.start <= start for m in firm):
            return first_of(lambda: self._after_but(start), lambda: _last(claims))
        return _last(claims)

    def in_prose(self) -> int | None:
        spelt = texts(self.tokens)
        found = (self._closing if self._reviewed else []) or self.mentions
        gives_cases = any(vocab.OTHERWISE.within(c.words) for c in {m.clause for m in found})
        if gives_cases and _agreed([t for t in self.tokens if t.option is not None]) == NO_OPTION:
            return NO_OPTION
        if (at := vocab.ABSTENTION.find(spelt)) is not None:
            if (turn := vocab.TURN.find(spelt[at:])) is None:
                return NO_OPTION
            found = [m for m in found if m.token.start > self.tokens[at + turn].start]
        asks_of_a_mind = self.question and self._topic == "mind"
        if asks_of_a_mind and all(map(_retells, {mention.clause for mention in found})):
            return None
        return self._answering(found)

    def decides(self) -> bool:
        """Whether it offers an option as its answer, and not merely as a fact of the story."""
        return any(
            _is_picked(m) or m.clause.role == "conclusion" or self._is_on_topic(m) or m.clause.alone
            for m in self.mentions
            if not m.clause.supposed
        )

    @cached_property
    def opening(self) -> Clause | None:
        """The first clause that says something."""
        return next((clause for clause in self.clauses if not is_filler(clause)), None)

    @cached_property
    def statements(self) -> list[Statement]:
        return list(statements(self.tokens, self.clauses))

    @cached_property
    def mentions(self) -> list[Mention]:
        """The options put forward, but for another's answer and those that a review rejects."""
        disowned = {
            next((token for token in statement.said if token.option is not None), None)
            for statement in self.statements
            if statement.owner == "other"
        } - self._reviewed.keys()
        return [
            Mention(m.token, m.clause, m.praised or bool(self._reviewed.get(m.token)))
            for m in put_forward(self.clauses)
            if m.token not in disowned and self._reviewed.get(m.token) is not False
        ]

    @cached_property
    def _closing(self) -> list[Mention]:
        """The mentions on the last line, if others come before and no review goes on in it."""
        start = max((token.start for token in self.tokens if token.text == "\n"), default=inf)
        if any(token.start > start for token in self._reviewed):
            return []
        return [mention for mention in self.mentions if mention.token.start > start]

    @cached_property
    def _heads(self) -> list[Clause]:
        return heads(self.clauses)

    @cached_property
    def _reviewed(self) -> dict[Token, bool | None]:
        return verdicts(self.clauses)

    def _from(self, start: int) -> "Reading":
        return Reading([token for token in self.tokens if token.start >= start], self.question)

    def _after_but(self, start: int) -> int | None:
        """What is decided after the next "but"."""
        turns = (c.tokens[0].start for c in self.clauses if c.turns and c.tokens[0].start > start)
        rest = self._from(next(turns, self.tokens[-1].end))
        return rest.in_prose() if rest.decides() else None

    def _claim(self, statement: Statement) -> int | None:
        said = [token for token in statement.said if token.text != "?"]
        if said and said[0] in self._reviewed:
            return None  # "Consider each answer:"
        parts = clauses(said)
        found = [m for m in put_forward(parts) if m.clause.role != "reason" or m.clause is parts[0]]
        if found and parts[0].alone is found[0].token:
            return found[0].token.option
        spelt = texts(said)
        if not found and MARK not in spelt:
            return NO_OPTION if vocab.NO_ANSWER.at(spelt) or vocab.ABSTENTION.at(spelt) else None
        return self._answering(found)

    def _answering(self, found: list[Mention]) -> int | None:
        """Narrows the mentions down until they agree."""
        found = [m for m in found if m.clause.role != "reason" and not m.clause.supposed] or found
        picked = [m for m in found if _is_picked(m)]
        closing = {m.token for m in self._closing if m.token.option != NO_OPTION}
        for pool in (
            [m for m in picked if m.token in closing and not m.clause.alone],
            picked,
            found,
        ):
            if (option := _agreed([m.token for m in pool])) not in (None, NO_OPTION):
                return option
        if not found:
            return None
        concluded = [m for m in found if m.clause.role == "conclusion"]
        on_topic = [m for m in found if self._is_on_topic(m)]
        last = found[-1].clause
        closes = last is self.clauses[-1] and last not in self._heads
        is_set_off = last.opens_sentence or last.words[0] == "it" or last.before == [":"]
        may_be_fact = bool(on_topic) and (bool(last.context) or last.words[0] == "it")
        if closes and last.alone and is_set_off and not may_be_fact:
            return last.alone.option
        concluded = [m for m in concluded if _is_picked(m) or self._is_on_topic(m) or not on_topic]
        if concluded:
            return _agreed([m.token for m in concluded if m.clause is concluded[-1].clause])
        asked = {word for word in words(self.question) if len(word) > 3}
        shared = {
            c: len(asked.intersection(c.words + c.context)) for c in {m.clause for m in on_topic}
        }
        most = max(shared.values(), default=0)
        closest = _agreed([m.token for m in on_topic if shared[m.clause] == most])
        return NO_OPTION if closest is None else closest

    def _is_on_topic(self, mention: Mention) -> bool:
        return (mention.clause.topic or "present") == self._topic

    @cached_property
    def _topic(self) -> str:
        return (topic(words(self.question)) or "present") if self.question else "mind"


def first_of(*rules: Rule) -> int | None:
    return next((option for rule in rules if (option := rule()) is not None), None)


def _retells(clause: Clause) -> bool:
    """As "Mia put it in the jar" does. "She was sad" may well be meant as the answer."""
    said = [word for word in clause.words + clause.context if word not in ("was", "were", "had")]
    return topic(said) in ("move", "past") and not any(token.by_letter for token in clause.tokens)


def _is_picked(mention: Mention) -> bool:
    """A clause picks its only letter by ending on it. "b is where..." only describes one."""
    token, clause = mention.token, mention.clause
    if not token.by_letter or token is not clause.tokens[-1]:
        return False
    return not any(other.by_letter and other.option != token.option for other in clause.tokens)


def _agreed(tokens: Sequence[Token]) -> int | None:
    options = {token.option for token in tokens}
    return NO_OPTION if len(options) > 1 else next(iter(options), None)


def _last(claims: list[tuple[int, int | None]]) -> int | None:
    made = [(start, option) for start, option in claims if option is not None]
    return max(made)[1] if made else None
