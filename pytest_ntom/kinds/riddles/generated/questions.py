"""Reads a question as a row of terms, each with the little words that lead up to it.

No truth is known here, and no parse is chosen: each fact tries the row against its own shape.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pytest_ntom.kinds.riddles.generated.coordination import PARTICIPLE, Phrases, wordings
from pytest_ntom.kinds.riddles.generated.rewording import plainly, questions_in
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, Vocabulary
from pytest_ntom.kinds.riddles.words import word_set

HERO = "HERO"
PEOPLE = frozenset((HERO, "OTHER", "EXTRA", "SHE"))
JOINTS = word_set("because since so and but after when while until by if , ; :")
PREPOSITIONS = word_set("about as at by during for from in of on over there towards with")
RELATIVE = word_set("who whom whose that which where")

_BE = frozenset(("is", "are", "was", "were", "be", "been", "being", "get", "got", "getting"))
_HELPERS = _BE | {"has", "had", "have", "do", "does", "did", "to", "that", "who"}
_BEFORE_NOUNS = frozenset(("a", "an", "the", "his", "her", "him", "their", "them", "someone"))
_OF_PEOPLE = {"know": "acquainted", "family": "family"}


class Term(NamedTuple):
    senses: Senses
    lead: frozenset[str] = frozenset()
    """The words since the last term, such as "to" and "the"."""
    is_vague: bool = False
    """It may be passed over."""
    is_owner: bool = False
    is_passive: bool = False
    is_directed: bool = False
    """Whoever undergoes it does not do it: "rob", but not "hide"."""
    is_attitude: bool = False
    is_agent: bool = False
    """It is someone, and not something."""
    is_pronoun: bool = False

    @property
    def is_person(self) -> bool:
        return bool(self.senses & PEOPLE) and not self.is_owner


Row = tuple[Term, ...]


def firm(row: Row) -> Row:
    return tuple(term for term in row if not term.is_vague)


def read_question(text: str, vocabulary: Vocabulary) -> list[Row]:
    """A row for each of its alternatives. It is true if one of them is."""
    rows = (
        _row(wording, vocabulary)
        for question in questions_in(text)
        for wording in wordings(tuple(vocabulary.phrases(plainly(question))))
    )
    said = {row: {term.senses for term in firm(row)} for row in rows}
    # An alternative that says only what all the others say too was cut in the wrong place.
    is_cut = {row: all(said[row] < said[other] for other in said.keys() - {row}) for row in said}
    return [row for row in said if len(said) == 1 or not is_cut[row]]


@lru_cache(4096)
def row_of(text: str, vocabulary: Vocabulary) -> Row:
    return _row(tuple(vocabulary.phrases(plainly(text))), vocabulary)


def _row(phrases: Phrases, vocabulary: Vocabulary) -> Row:
    terms: list[Term] = []
    lead: set[str] = set()
    helper = ""
    has_hero = any(HERO in senses for _, senses in phrases)
    for (word, senses), (following, its_senses) in pairwise((*phrases, ("", frozenset()))):
        if not senses:
            if word == "to" and following in _BEFORE_NOUNS:  # No purpose follows.
                word = "towards"
            lead.add("the" if word == "that" and lead & PREPOSITIONS else word)
        else:
            if has_hero and senses == {"human"} and word != "human":
                senses = frozenset(["ANYONE"])  # In "Did anyone see him?" he is not anyone.
            is_owner = following == "'s" or (word in ("his", "her") and bool(its_senses))
            # The hero owns nearly everything, so that tells little.
            is_his = HERO in senses and bool(following) and (is_owner or word == "his")
            term = Term(
                senses,
                frozenset(lead),
                is_vague=is_his or bool(senses & vocabulary.vague),
                is_owner=is_owner,
                is_passive=helper in _BE and bool(PARTICIPLE.search(word.split("_")[0])),
                is_directed=bool(senses & vocabulary.directed),
                is_attitude=bool(senses & vocabulary.attitudes),
                is_agent=not is_owner and bool(vocabulary.implied(senses) & (PEOPLE | {"THIRD"})),
                is_pronoun=word in ("he", "she", "they"),
            )
            terms.append(term)
            lead = lead & PREPOSITIONS if is_owner else set()
        if word in _HELPERS or word in JOINTS or (len(terms) > 1 and senses & PEOPLE):
            helper = word
    return _between_people(terms)


def _between_people(terms: list[Term]) -> Row:
    """To know a person, or be related to one, is not to know a fact or be related to an event."""
    people = PEOPLE | {"PERSON", "THEY", "two", "player"}
    others = [t for t in terms if not t.is_vague and (t.is_owner or not t.senses & people)]
    is_pair = len(terms) > 2 and terms[-1].senses & people and not terms[-1].is_owner
    if len(others) != 1 or not (is_pair or terms[0].senses & {"THEY", "two"}):
        return tuple(terms)
    senses = frozenset(new for old, new in _OF_PEOPLE.items() if old in others[0].senses)
    return tuple(Term(senses, t.lead) if senses and t is others[0] else t for t in terms)
