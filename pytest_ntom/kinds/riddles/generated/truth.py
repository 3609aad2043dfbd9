"""In which of the stories that share an opening a row of terms is true."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pytest_ntom.kinds.riddles.generated.facts import Fact, facts_of, names_in
from pytest_ntom.kinds.riddles.generated.matching import LOOSE, says
from pytest_ntom.kinds.riddles.generated.questions import JOINTS, PEOPLE, Row, Term, row_of
from pytest_ntom.kinds.riddles.generated.structure import Story
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, vocabulary
from pytest_ntom.kinds.riddles.words import word_set

Stories = frozenset[Story]

_PURPOSE = word_set("to so in_order")
_RELATIVE = word_set("who whom whose that which where")
_UNREAL = word_set("would could might about_to going_to will if")
_SOMEONE = word_set("human ANYONE THIRD PERSON THEY")
_HERO, _SOMEONE_ELSE, _WANT, _REASON, _TRUTH = (
    Term(word_set(sense)) for sense in ("HERO", "THIRD", "want", "reason", "TRUTH")
)
_MOST_TERMS = 40
"""Every joint doubles the work, and no longer question is one question."""


class Truths:
    def __init__(self, rivals: Sequence[Story]) -> None:
        self._all, names = frozenset(rivals), names_in(rivals[0])
        opening = row_of(rivals[0].filled(rivals[0].outline.opening), names)
        self._given = vocabulary().implied(s for term in opening for s in term.senses) - PEOPLE
        self._given |= {"HERO", "SHE"}
        self._facts: dict[Fact, set[Story]] = defaultdict(set)
        self._told: dict[tuple[Senses, ...], set[Story]] = defaultdict(set)
        for story in rivals:
            for fact in facts_of(story):
                self._facts[fact].add(story)
            for option in story.chosen:
                self._told[_senses(row_of(story.filled(option.text), names))].add(story)

        self._holding: dict[str, set[Story]] = defaultdict(set)
        for fact, stories in self._facts.items():
            for sense in fact.senses:
                self._holding[sense] |= stories

    def of(self, row: Row) -> Stories:
        may_be_unreal = any(term.lead & _UNREAL for term in row)
        known: dict[Row, Stories] = {(): self._all}

        def true(row: Row) -> Stories:
            if row not in known:
                known[row] = self._of_clause(row, may_be_unreal)
                for head, tails in _cuts(row):
                    if stories := true(head):
                        known[row] |= stories & frozenset().union(*map(true, tails))
                if (positive := _without_not(row)) != row and not known[row]:
                    known[row] = self._all - true(positive) if self._possible(positive) else known[row]
            return known[row]

        return frozenset(self._told.get(_senses(row), ())) or true(row[:_MOST_TERMS])

    def _asked(self, row: Row) -> list[Senses]:
        return [t.senses for t in row if not t.is_vague and not t.senses & (self._given | LOOSE)]

    def _possible(self, row: Row) -> Stories:
        """The stories that hold each thing that it asks about."""
        holding = (set().union(*(self._holding[s] for s in each)) for each in self._asked(row))
        return self._all.intersection(*holding)

    def _of_clause(self, row: Row, may_be_unreal: bool) -> Stories:
        asked, possible = self._asked(row), self._possible(row)
        true: set[Story] = set()
        for fact, stories in self._facts.items() if possible else ():
            # Most facts fail on the last thing that is asked, so that is tried first.
            if (asked and asked[-1].isdisjoint(fact.senses)) or stories <= true:
                continue
            if (may_be_unreal or not fact.is_unreal) and says(row, fact, self._given):
                true |= stories
        return possible & true


truths = lru_cache(256)(Truths)


def _senses(row: Row) -> tuple[Senses, ...]:
    return tuple(term.senses for term in row)


def _without_not(row: Row) -> Row:
    """A later "not", as in "Did he hope that nobody would come?", is part of what is meant."""
    for index, term in enumerate(row):
        if term.senses == {"not"}:
            lead = term.lead | {"it"} if not index else term.lead
            following = [each._replace(lead=each.lead | lead) for each in row[index + 1 :][:1]]
            return (*row[:index], *following, *row[index + 2 :])
        if index and (term.senses & vocabulary().attitudes or term.lead & (JOINTS | _PURPOSE)):
            break
    return row


def _cuts(row: Row) -> Iterator[tuple[Row, list[Row]]]:
    """Each way to cut it into two clauses, with each way to give the second what it leaves out."""
    opens = [bool(term.senses & vocabulary().attitudes) for term in row]
    subject = row[0] if row[0].is_person else _HERO
    for index in range(1, len(row)):
        head, tail, lead = row[:index], row[index:], row[index].lead
        minds = [head[: i + 1] for i in range(index) if opens[i]]
        if opens[index - 1]:  # "Did it show that he knew?" is so if he knew, and it showed that.
            yield (*head, _TRUTH), [tail] * (len(tail) > 1) + [(subject, *tail)] * (not tail[0].is_person)
            if index > 1 and "want" in head[-1].senses and not row[0].is_person:  # "Was it meant to ...?"
                thing = (*head[:-1], *tail)
                yield head[:-1], [(_HERO, _WANT, *tail), (_HERO, _WANT, *thing), thing]
            if "pretend" not in head[-1].senses:
                continue
        if index == 1 and (head[0].is_person or not (lead & _RELATIVE or head[0].is_vague or head[0].lead & {"it", "there"})):
            continue
        tails: list[Row] = []
        if lead & _PURPOSE and "be" not in lead:
            tails.append((subject, _WANT, *tail))
        if lead >= {"because", "of"} or lead >= {"out", "of"} or "for" in lead:
            tails.append((_REASON, *tail))
        if "if" in lead and row[0].lead & _UNREAL:  # What would have been is asked of the result.
            tails.append(())
        if lead & JOINTS and not opens[index - 1]:
            tails += [tail] * (len(tail) > 1)
            if tail[0].senses & {"HERO", "SHE"}:  # A pronoun may well stand for the subject.
                tails.append((subject, *tail[1:]))
            if not tail[0].is_person:
                tails += [(head[0], *tail)] + [(subject, *tail)] * ("and" not in lead)
            tails += [(*mind, *tail) for mind in minds]
        is_described = tail[0].is_person and not lead and head[-1].senses & _SOMEONE
        if (lead & _RELATIVE or is_described) and not opens[index - 1]:
            whom = _SOMEONE_ELSE if head[-1].senses <= {"human", "ANYONE"} else head[-1]._replace(lead=frozenset())
            tails += [(*tail, whom)] if tail[0].is_person else [(whom, *tail)]
            tails += [(*mind, whom, *tail) for mind in minds]
        if tails:
            yield head, tails
