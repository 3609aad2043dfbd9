"""Whether a clause says what a fact says: the same subject, the same verb, and nothing besides."""

from pytest_ntom.kinds.riddles.generated.facts import Fact
from pytest_ntom.kinds.riddles.generated.questions import (
    PEOPLE,
    PREPOSITIONS,
    RELATIVE,
    Row,
    Term,
    firm,
)
from pytest_ntom.kinds.riddles.words import word_set

LOOSE = word_set("involve connect")
"""These ask only whether things belong together."""

_ANY_SUBJECT = word_set("it this that something anything what there")
_LIGHT_VERBS = word_set("go come use give take keep own")
_LONGEST_RELATIVE = 3


def says(row: Row, fact: Fact, holder: Term | None = None) -> bool:
    """`holder` is the one who believes or wants what the row says."""
    if _only_mentions(row, fact):
        return True
    # "Did he want to lose?", "Was he afraid of being caught?"
    is_own_deed = row[0].lead & {"to", "being", "of", "on"} or "not" in row[0].senses
    if holder and is_own_deed and says((holder, *row), fact):
        return True
    return any(_says_at(row, index, fact, holder) for index in range(len(row)))


def _says_at(row: Row, index: int, fact: Fact, holder: Term | None) -> bool:
    """With the term at `index` as the verb."""
    before, verb, after = row[:index], row[index], row[index + 1 :]
    if not _is_verb(verb, fact):
        return False
    is_object = verb.lead & PREPOSITIONS or verb.senses & {"ANYONE", "THEY"}
    if index > 1 and before[-1].senses & _LIGHT_VERBS and is_object:
        return False  # In "Did he go to the police?" he is not the police.
    # "Secretly lived", "a bank robber": what leans on the verb is no part of the subject.
    subjects = [before]
    while (end := len(subjects[-1])) and not row[end].lead and _may_lean(row[end - 1], fact):
        subjects.append(before[: end - 1])
    subjects[1:] = [terms for terms in subjects[1:] if not (terms and terms[-1].is_owner)]
    needs_none = not all(map(firm, subjects)) and _takes_any_subject(row, fact, holder)
    if not (needs_none or any(_is_subject(terms, fact) for terms in subjects)):
        return False
    if not fact.inner:
        return _are_objects(firm(after), fact)
    while after and after[0].senses & fact.objects and after[0].lead <= {"towards", "the"}:
        after = after[1:]  # "He told people that ..."
    subject = next((term for term in before if term.senses & fact.subject), Term(fact.subject))
    return not firm(after) or says(after, fact.inner, subject) or says(after, fact)


def _is_verb(term: Term, fact: Fact) -> bool:
    if term.is_passive and any(f"~{sense}" in fact.verbs for sense in term.senses):
        return True
    is_done_to_subject = term.is_passive and term.is_directed
    return not (term.is_owner or is_done_to_subject or term.senses.isdisjoint(fact.verbs))


def _may_lean(term: Term, fact: Fact) -> bool:
    return term.is_vague or (not term.is_person and bool(term.senses & fact.senses))


def _takes_any_subject(row: Row, fact: Fact, holder: Term | None) -> bool:
    """As in "Was it murder?" and "Did he want money?" """
    lead = row[0].lead
    if "there" in lead:
        return not fact.subject & PEOPLE
    is_thing = ("to" not in lead or "get" in lead) if holder else lead & {"a", "an", "any"}
    is_alone = is_thing and len(firm(row)) == 1
    return bool(lead & _ANY_SUBJECT or is_alone or (holder and lead & PREPOSITIONS))


def _is_subject(terms: Row, fact: Fact) -> bool:
    head = None
    for index, term in enumerate(terms):
        later = terms[index + 1 :]
        if head and not head.senses & PEOPLE - {"SHE"} and (term.is_person or term.lead & RELATIVE):
            # "The person whom he killed" is taken on trust.
            return len(later) < _LONGEST_RELATIVE and not any(t.lead & RELATIVE for t in later)
        if term.is_owner and later:
            fits = bool(term.senses & fact.senses)
        elif term.senses & fact.subject:
            fits, head = True, head or term
        elif head:  # "Someone in the restaurant"
            is_place = term.lead & PREPOSITIONS or terms[index - 1].is_owner
            fits = bool(is_place) and not head.is_person
        else:  # So is "dead" in "the dead wife".
            fits = bool(later) and not (term.is_person or later[0].lead or later[0].is_person)
        if not (fits or term.is_vague):
            return False
    return head is not None


def _are_objects(terms: Row, fact: Fact) -> bool:
    """To hide a body from the police is not to hide the police."""
    senses = fact.verbs | fact.objects | fact.subject & PEOPLE
    for term in terms:
        senses |= fact.rest if term.lead & (PREPOSITIONS | {"to"}) else set()
        if not term.senses & (fact.senses if term.is_owner else senses):
            return False
        senses = senses if term.is_owner else fact.senses
    return True


def _only_mentions(row: Row, fact: Fact) -> bool:
    """As in "Was there a body?", "Is money involved?" and "Was he afraid of the police?" """
    terms = [term for term in firm(row) if not term.senses & LOOSE]
    is_loose = len(terms) < len(firm(row))
    if not is_loose and (fact.inner or not (terms and terms[0].lead & PREPOSITIONS)):
        return False
    if len(terms) > 1:  # Two things that are only named in passing don't belong together.
        main = fact.subject if terms[0].is_person else fact.subject | fact.verbs
        if fact.inner or not any(term.senses & main for term in terms[: 1 + is_loose]):
            return False
    return all(term.senses & fact.senses for term in terms)
