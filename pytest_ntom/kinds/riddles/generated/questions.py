"""Reads a question as a row of terms, each with the little words that lead up to it.

No truth is known here, and no parse is chosen: each fact tries the row against its own shape.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pytest_ntom.kinds.riddles.alternatives import readings
from pytest_ntom.kinds.riddles.generated.vocabulary import Senses, Vocabulary
from pytest_ntom.kinds.riddles.words import word_set

HERO = "HERO"
PEOPLE = frozenset((HERO, "OTHER", "EXTRA", "SHE"))
JOINTS = word_set("because since so and but after when while until by if , ; :")
PREPOSITIONS = word_set("about as at by during for from in of on over there towards with")
RELATIVE = word_set("who whom whose that which where")

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|could|would|will|can)"
_SUBJECT = r"(?:s?he|it|they|there|th[ae]t?|his|her|an?|some\w+|any\w+)"
_ASIDE = re.compile(
    r"\(.*?\)|(?:(?:,|--|[\u2014\u2013]| -) ?(?:like|for instance|say|meaning|i\.e\.)"
    r"|,? ?\b(?:such as|for example|e\.g\.|rather than|as opposed to|instead of"
    r"|apart from|besides)|,? (?:and|but) not|, not) [^?,]*(?:, [^?,]*,? or [^?,]*)?"
)
_ONLY_EXAMPLES = re.compile(
    r"\b(?:do |go )?some(?:thing|one|body|where)(?: else)?,? (?:such as|like|for example|e\.g\.),? "
)
_LEAD = re.compile(
    r"^(?:\W*(?:so|and|then|okay|ok|now|well|to clarify|just to confirm)\b\W*)*"
    r"(?:(?:is|would|could|might) it (?:be )?(?:true|correct|right|possible|the case"
    r"|(?:fair|safe) to \w+)? ?that |am i (?:right|correct)(?: (?:in|to) \w+)? that "
    rf"|({_AUXILIARY})n't(?= ))?"
)
_OTHER_QUESTION = re.compile(rf",? or (?=that |{_AUXILIARY} {_SUBJECT}\b)")
_LIST = re.compile(r"((?:an? |the |his )?\w+), ((?:[\w']+ ){0,2}[\w']+)(?=(?:, [\w ]+)*,? or )")
_BE = frozenset(("is", "are", "was", "were", "be", "been", "being", "get", "got", "getting"))
_HELPERS = _BE | {"has", "had", "have", "do", "does", "did", "to", "that", "who"}
_BEFORE_NOUNS = frozenset(("a", "an", "the", "his", "her", "him", "their", "them", "someone"))
_PARTICIPLE = re.compile(
    r"(?:ed|en|wn|ught|paid|told|kept|held|found|heard|sent|hurt|shot|left|put|set|made|said)$"
)
_PERFECT = re.compile(r"^(?:has|have|had)\b")
_UNDONE = {
    "unaware": "not aware",
    "unable": "not able",
    "unrelated": "not related",
    "unconnected": "not connected",
    "irrelevant": "not relevant",
    "unimportant": "not important",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "inside the": "in the",
}
_OF_PEOPLE = {"know": "acquainted", "family": "family"}
_UNDOING = re.compile("|".join(_UNDONE))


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

    @property
    def is_person(self) -> bool:
        return bool(self.senses & PEOPLE) and not self.is_owner


Row = tuple[Term, ...]


def firm(row: Row) -> Row:
    return tuple(term for term in row if not term.is_vague)


def read_question(text: str, vocabulary: Vocabulary) -> list[Row]:
    """A row for each of its alternatives. It is true if one of them is."""
    plain = _ONLY_EXAMPLES.sub("", _LEAD.sub(r"\1", text.lower()))
    rows = [
        row_of(wording, vocabulary)
        for question in _OTHER_QUESTION.split(_ASIDE.sub(" ", plain))
        for pair in _pairs(question.replace(", or ", " or "))
        for wording in readings(pair)
    ]
    # An alternative that says nothing, or only what another says too, was cut in the wrong place.
    said = {row: {term.senses for term in firm(row)} for row in rows}
    return [row for row in said if not any(said[row] < other for other in said.values())]


def _pairs(question: str) -> list[str]:
    """Gives "A, B or C" as "A or C" and "B or C"."""
    pairs = [question]
    while any(map(_LIST.search, pairs)):
        shorter = (_LIST.sub(kept, each, count=1) for each in pairs for kept in (r"\1", r"\2"))
        pairs = list(dict.fromkeys(shorter))
    return pairs


@lru_cache(4096)
def row_of(text: str, vocabulary: Vocabulary) -> Row:
    plain = _UNDOING.sub(lambda found: _UNDONE[found[0]], _PERFECT.sub("did", text.lower()))
    plain = re.sub(r"\b(?:keep\w*|kept)(?= (?:\S+ ){1,3}from \w+ing)", "prevent", plain)
    phrases = [*vocabulary.phrases(plain), ("", frozenset[str]())]
    terms: list[Term] = []
    lead: set[str] = set()
    helper = ""
    has_hero = any(HERO in senses for _, senses in phrases)
    for (word, senses), (following, its_senses) in pairwise(phrases):
        if not senses:
            if word == "to" and following in _BEFORE_NOUNS:  # No purpose follows.
                word = "towards"
            lead.add("the" if word == "that" and lead & PREPOSITIONS else word)
        else:
            if has_hero and senses == {"human"} and word != "human":
                senses = frozenset(["ANYONE"])  # In "Did anyone see him?" he is not anyone.
            is_owner = following == "'s" or (word in ("his", "her") and bool(its_senses))
            # The hero owns nearly everything, so that tells little.
            is_his = HERO in senses and (is_owner or word == "his")
            is_vague = is_his or bool(senses & vocabulary.vague)
            is_passive = helper in _BE and bool(_PARTICIPLE.search(word.split("_")[0]))
            kinds = (bool(senses & each) for each in (vocabulary.directed, vocabulary.attitudes))
            is_agent = not is_owner and bool(vocabulary.implied(senses) & (PEOPLE | {"THIRD"}))
            flags = (is_vague, is_owner, is_passive, *kinds, is_agent)
            terms.append(Term(senses, frozenset(lead), *flags))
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
