"""Whether a clause says what a fact says: the same subject, the same verb, and nothing besides."""

from itertools import pairwise

from pytest_ntom.kinds.riddles.generated.facts import Fact
from pytest_ntom.kinds.riddles.generated.questions import HERO, PEOPLE, Row, Term
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, vocabulary
from pytest_ntom.kinds.riddles.words import word_set

_ANY_SUBJECT = word_set("it this that something anything what there")
_PREPOSITIONS = word_set("about at by during for from in of on over with there as towards")
_LIGHT = word_set("go come use give take keep own")
_RELATIVE = word_set("who whom whose that which where")
LOOSE = word_set("involve connect")
"""These ask only whether things belong together."""


def says(row: Row, fact: Fact, given: Senses, holder: Term | None = None) -> bool:
    """`given` is what the opening tells, which any clause may mention in passing. `holder` is the
    one who believes or wants what the row says."""
    if _only_mentions(row, fact, holder):
        return True
    if holder and row and _is_done_by_holder(row) and says((holder, *row), fact, given):
        return True
    return any(_says_at(row, index, fact, given, holder) for index in range(len(row)))


def _says_at(row: Row, index: int, fact: Fact, given: Senses, holder: Term | None) -> bool:
    """With the term at `index` as the verb."""
    before, verb, after = row[:index], row[index], row[index + 1 :]
    sides = []
    if verb.senses & fact.verbs:
        sides += [fact.objects] * (verb.is_passive and "human" in fact.subject)
        sides += [fact.subject] * (not verb.is_passive or not verb.senses & vocabulary().directed)
    if verb.is_passive and any(f"~{sense}" in fact.verbs for sense in verb.senses):
        sides.append(fact.subject)
    if not sides or verb.is_owner:
        return False
    if index > 1 and row[index - 1].senses & _LIGHT and verb.lead & _PREPOSITIONS:
        return False  # In "Did he go to the police?" he is not the police.
    # "Secretly lived", "a bank robber": what leans on the verb is no part of the subject.
    starts = [index]
    while starts[-1] and not row[starts[-1]].lead and _is_modifier(row[starts[-1] - 1], fact):
        starts.append(starts[-1] - 1)
    if not any(
        _is_subject(before[:start], side, fact, given)
        if any(not term.is_vague or term.senses & side for term in before[:start])
        else not _has_subject(row, fact, holder)
        for start in starts
        if start == index or not (start and row[start - 1].is_owner)
        for side in sides
    ):
        return False
    firm = [term for term in after if not term.is_vague]
    if not fact.inner:
        return not firm or _are_in(after, fact, given)
    while after and after[0].senses & fact.objects and after[0].lead <= {"towards", "the"}:  # "Told people that ..."
        after = after[1:]
    subject = next((term for term in before if term.senses & fact.subject), Term(fact.subject))
    return not after or (not firm and not after[-1].is_owner) or says(after, fact.inner, given, subject)


def _is_modifier(term: Term, fact: Fact) -> bool:
    return term.is_vague or (not term.is_person and bool(term.senses & fact.senses))


def _has_subject(row: Row, fact: Fact, holder: Term | None) -> bool:
    """If not, as in "Was it murder?", any subject will do."""
    if "there" in row[0].lead and fact.subject & PEOPLE:
        return True
    return not row[0].lead & _ANY_SUBJECT and not (holder and row[0].lead & _PREPOSITIONS)


def _is_done_by_holder(row: Row) -> bool:
    """As in "Did he want to lose?" and "Was he afraid of being caught?" """
    return bool(row[0].lead & {"to", "being", "of", "on"}) or "not" in row[0].senses


def _is_subject(terms: Row, side: Senses, fact: Fact, given: Senses) -> bool:
    head = None
    for index, term in enumerate(terms):
        if head and not head.senses & PEOPLE - {"SHE"} and (term.is_person or term.lead & _RELATIVE):
            # "The person whom he killed" is taken on trust.
            return len(terms) - index <= 4 and not any(t.lead & _RELATIVE for t in terms[index + 1 :])
        if term.is_owner and index + 1 < len(terms):
            fits = term.is_vague or bool(term.senses & fact.senses)
        elif term.senses & side:
            fits, head = True, head or term
        elif head:
            fits = term.is_vague or not (head.is_person or term.is_person) and bool(term.senses & given)
        else:
            leans = any(not (each.lead or each.is_person) for each in terms[index + 1 :][:1])
            fits = term.is_vague or (leans and not term.is_person)
        if not fits:
            return False
    return head is not None


def _are_in(terms: Row, fact: Fact, given: Senses) -> bool:
    """The first is the point of the question. A later one may name in passing what is `given`."""
    is_first = True
    for before, term in pairwise((terms[0], *terms)):
        if term.is_vague:
            continue
        if not is_first:
            is_named = term.is_person or before.is_owner or before.senses & given or "the" in term.lead
            senses = fact.senses | given if is_named or term.lead & _PREPOSITIONS else fact.senses
        elif term.lead & (_PREPOSITIONS | {"to"}):
            senses = fact.verbs | fact.objects | fact.rest
        else:
            senses = fact.verbs | fact.objects
        if not term.senses & (senses | fact.subject & PEOPLE):
            return False
        is_first = False
    return True


def _only_mentions(row: Row, fact: Fact, holder: Term | None) -> bool:
    """As in "Was there a body?", "Is money involved?" and "Was he afraid of the police?" """
    firm = [term for term in row if not term.is_vague and not term.senses & LOOSE]
    if len(firm) > 1 and not any(term.senses & (fact.subject | fact.verbs) for term in firm):
        return False  # Two things that a fact names in passing have nothing to do with each other.
    if any(term.senses & LOOSE for term in row):
        if firm and firm[0].is_person and len(firm) > 1 and not firm[0].senses & fact.subject:
            return False
        return all(term.senses & fact.senses for term in firm)
    is_mention = len(row) == 1 or (bool(firm) and bool(firm[0].lead & _PREPOSITIONS))
    if holder and len(firm) == 1 and not row[0].lead & {"it", "to"} and HERO not in row[0].senses:
        is_mention = not fact.verbs & {"prevent", "not"}
    return is_mention and not fact.inner and all(t.senses & fact.senses for t in firm or row)
