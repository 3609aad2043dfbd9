"""In which of the stories that share an opening a row of terms is true.

A row is true if a fact says it, or if it can be cut into two rows that are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pytest_ntom.kinds.riddles.generated.facts import Fact, facts_of
from pytest_ntom.kinds.riddles.generated.matching import LOOSE, says
from pytest_ntom.kinds.riddles.generated.questions import JOINTS, RELATIVE, Row, Term, firm, row_of
from pytest_ntom.kinds.riddles.generated.structure import Story
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, vocabulary_of
from pytest_ntom.kinds.riddles.words import word_set

Stories = frozenset[Story]
Cut = tuple[Row, list[Row]]

_PURPOSE = word_set("to so in_order")
_UNREAL = word_set("would could might about_to going_to will if")
_ANYONE = word_set("human ANYONE")
_HERO, _THIRD = (Term(word_set(sense), is_agent=True) for sense in ("HERO", "THIRD"))
_INVOLVED, _TRUTH = (Term(word_set(sense)) for sense in ("involve", "TRUTH"))
_WANT = Term(word_set("want"), is_attitude=True)


class Truths:
    def __init__(self, rivals: Sequence[Story]) -> None:
        self._all, vocabulary = frozenset(rivals), vocabulary_of(rivals[0])
        self._facts: dict[Fact, set[Story]] = defaultdict(set)
        self._quoted: dict[tuple[Senses, ...], set[Story]] = defaultdict(set)
        for story in rivals:
            for fact in facts_of(story):
                self._facts[fact].add(story)
            for option in story.chosen:
                self._quoted[_senses(row_of(story.filled(option.text), vocabulary))].add(story)
        self._holding: dict[str, set[Story]] = defaultdict(set)
        for fact, stories in self._facts.items():
            for sense in fact.senses:
                self._holding[sense] |= stories

    def of(self, whole: Row) -> Stories:
        may_be_unreal = any(term.lead & _UNREAL for term in whole)
        known: dict[Row, Stories] = {}

        def true(row: Row) -> Stories:
            if row not in known:  # Set at once, as a cut can lead back to the same row.
                known[row] = self._said(row, may_be_unreal)
                if len(row) > 2 and row[-2].is_owner and not row[-2].is_vague:
                    known[row] |= self._said(_with_of(row), may_be_unreal)
                for head, tails in _cuts(row):
                    if stories := true(head):
                        known[row] |= stories & frozenset().union(*map(true, tails))
                granted, positive = ((), ()) if known[row] else _denial(row)
                if positive and self._possible(positive):
                    known[row] = (true(granted) if granted else self._all) - true(positive)
            return known[row]

        return frozenset(self._quoted.get(_senses(whole), ())) or true(whole)

    def _possible(self, row: Row) -> Stories:
        """The stories that hold each thing that it names."""
        holding = (set().union(*(self._holding[s] for s in senses)) for senses in _named(row))
        return self._all.intersection(*holding)

    def _said(self, row: Row, may_be_unreal: bool) -> Stories:
        left = possible = self._possible(row)
        last = (_named(row) or [row[-1].senses])[-1]  # Most facts fail on it, so it is tried first.
        for fact, stories in self._facts.items() if left else ():
            if last.isdisjoint(fact.senses) or (fact.is_unreal and not may_be_unreal):
                continue
            if not left.isdisjoint(stories) and says(row, fact):
                left -= stories
        return possible - left


truths = lru_cache(256)(Truths)


def _senses(row: Row) -> tuple[Senses, ...]:
    return tuple(term.senses for term in row)


def _named(row: Row) -> list[Senses]:
    return [term.senses for term in firm(row) if not term.senses & (LOOSE | {"HERO", "SHE"})]


def _with_of(row: Row) -> Row:
    """Ends on "the friend of the killer" for "the killer's friend"."""
    *start, owner, owned = row
    after = owner._replace(is_owner=False, lead=word_set("of"))
    return (*start, owned._replace(lead=owner.lead), after)


def _denial(row: Row) -> tuple[Row, Row]:
    """What its "not" leaves standing, as "he posed as a man" in "... who was not afraid", and the
    row without it. Both are empty if the row is no denial: a "not" as late as in "Did he hope that
    nobody would come?" is part of what is meant."""
    for index, term in enumerate(row[:-1]):
        if index and (term.is_attitude or term.lead & (JOINTS | _PURPOSE)):
            break
        if term.senses == {"not"}:
            before, following = row[:index], row[index + 1]
            is_clause = len(firm(before)) > 2 or (index > 1 and term.lead & RELATIVE)
            lead = following.lead | term.lead | (set() if index else {"it"})
            positive = (*before, following._replace(lead=lead), *row[index + 2 :])
            return before if is_clause else (), positive
    return (), ()


def _cuts(row: Row) -> Iterator[Cut]:
    """Each way to cut it in two, with each way to give the second part what it leaves out."""
    topic = next((term for term in row if not term.is_owner), row[0])
    for index in range(1, len(row)):
        head, tail = row[:index], row[index:]
        last = head[-1]
        if last.is_attitude:
            yield from _cuts_after_attitude(head, tail, topic)
        has_clause = index > 1 or last.is_vague or last.lead & {"it", "there"}
        if has_clause and (not last.is_attitude or "pretend" in last.senses):
            yield from _cuts_after_clause(head, tail, topic)


def _cuts_after_attitude(head: Row, tail: Row, topic: Term) -> Iterator[Cut]:
    """As in "Did it show that he knew?" and "Did it make him hope?" """
    yield (*head, _TRUTH), _clauses(tail, topic if topic.is_agent else _HERO)
    if "want" in head[-1].senses and len(head) > 1 and not topic.is_agent:
        thing = (*head[:-1], *tail)  # "Was the cake meant to ...?"
        yield (*head[:-1], _INVOLVED), [thing, (_HERO, _WANT, *thing), (_HERO, _WANT, *tail)]


def _cuts_after_clause(head: Row, tail: Row, topic: Term) -> Iterator[Cut]:
    last, first, lead = head[-1], tail[0], tail[0].lead
    whom = _THIRD if last.senses <= _ANYONE else last._replace(lead=frozenset())
    if lead & _PURPOSE and "be" not in lead:
        yield head, [(topic if topic.is_agent else _HERO, _WANT, *tail)]
    if lead & JOINTS and not (lead >= {"so", "that"} and topic.is_agent):
        yield head, _clauses(tail, topic)
    if lead & JOINTS and first.is_pronoun and topic.is_agent and "OTHER" not in topic.senses:
        yield head, [(topic, *tail[1:])]  # "Did the opponent lose because he had cheated?"
    if "if" in lead and head[0].lead & _UNREAL:  # What would have come of it is the point.
        yield head, [(*tail[-1:], _INVOLVED)]
    if lead & RELATIVE or (first.is_person and last.senses & (_ANYONE | {"PERSON"})):
        yield head, [(*tail, whom) if first.is_person else (whom, *tail)]
    if last.is_agent and head[1:] and tail[1:] and not (lead or first.is_agent):
        yield head, [(whom, *tail)]  # "... someone watching the house"


def _clauses(tail: Row, subject: Term) -> list[Row]:
    """It may have a subject of its own, or go on with the earlier one."""
    return [tail] * (len(tail) > 1) + [(subject, *tail)] * (not tail[0].is_person)
