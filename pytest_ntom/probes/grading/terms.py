"""Text as terms: the words that carry meaning, in a form in which they can be compared."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from pytest_ntom.core.items import Item
from pytest_ntom.core.stems import english_stem
from pytest_ntom.probes.reading.clauses import Clause, clauses
from pytest_ntom.probes.reading.text import Token, base_form, tidy, tokenize, words
from pytest_ntom.probes.reading.vocabulary import Phrases, word_set

PREPOSITIONS = word_set(
    "about as at by for from in inside into near nearby of on onto to when where while with"
)
ALTERNATIVE = Phrases(
    "or|maybe|perhaps|possibly|alternatively|或, then again, but? it|he|she could|might|may also"
)
PRONOUNS = word_set("i we you he she it they")
SAYING = word_set(
    "say says said tell tells told ask asks asked reply replies replied remarked commented "
    "complained mentioned claimed announced admitted revealed"
)
AUXILIARIES = word_set(
    "am is are was were be been being do does did has have had will would shall should can could"
)
_EMPTY = (
    PREPOSITIONS
    | PRONOUNS
    | AUXILIARIES
    | SAYING
    | word_set(
        "a an the this that these those some any me my us our your him his her its them their "
        "there here and or but so then oh well just really very anyway probably maybe perhaps "
        "because who whose what which how why not no never nobody think hers called "
        "el la los las un una en le les une dans der die das dem den ein eine im il "
        "在 里 的 了 是 不 に の"
    )
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in word_set(
        "break/broke/broken bring/brought buy/bought catch/caught choose/chose/chosen come/came "
        "drive/drove/driven eat/ate/eaten fall/fell/fallen feel/felt find/found get/got "
        "forget/forgot/forgotten give/gave/given go/goes/went/gone hide/hid/hidden hold/held "
        "keep/kept know/knew/known leave/left lend/lent lose/lost make/made meet/met pay/paid "
        "see/saw/seen sell/sold send/sent steal/stole/stolen take/took/taken wear/wore/worn "
        "die/died lie/lied owe/owed use/used "
        "win/won run/ran sing/sang/sung write/wrote/written first/1st second/2nd third/3rd"
    )
    for form in forms.split("/")
}
_DECIMAL = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?")


@dataclass(frozen=True, slots=True)
class Term:
    stem: str
    denied: bool
    """Its clause denies or dismisses it."""
    opens_phrase: bool
    """A preposition or a pause lies between it and the term before."""
    neighbours: tuple[str, str]
    """The words on either side of it in its clause."""
    token: Token

    @property
    def possessive(self) -> bool:
        return self.token.text.endswith("'s")

    @property
    def is_number(self) -> bool:
        return self.stem.lstrip("-")[:1].isdigit()

    @property
    def sense(self) -> tuple[str, bool]:
        return self.stem, self.denied


@lru_cache(maxsize=64)  # Many rules look at the same story, question and answer.
def parse(text: str) -> list[Clause]:
    return clauses(tokenize(tidy(text)))


def terms(parts: Sequence[Clause]) -> list[Term]:
    found = []
    for clause in parts:
        said = ["", *clause.words, ""]
        is_rhetorical = said[1] in AUXILIARIES and said[2] == "not" and said[3] in PRONOUNS
        affirmed = clause.tokens if is_rhetorical else clause.affirmed  # "Isn't he odd!"
        opens_phrase = True
        for at, token in enumerate(clause.tokens, start=1):
            word, before, after = token.text, said[at - 1], said[at + 1]
            if word in _EMPTY or _is_compound_number(before, word):
                opens_phrase |= word in PREPOSITIONS
                continue
            if _is_compound_number(word, after):
                word = str(_NUMBERS[word] + _NUMBERS[after])
            denied = not affirmed or token.start > affirmed[-1].start
            found.append(Term(stem(word), denied, opens_phrase, (before, after), token))
            opens_phrase = False
    return found


def stems(found: Iterable[Term] | str) -> set[str]:
    return {term.stem for term in (terms(parse(found)) if isinstance(found, str) else found)}


def without(found: Sequence[Term], given: set[str]) -> list[Term]:
    return [term for term in found if term.stem not in given]


def names_in(item: Item) -> set[str]:
    names = words(" ".join(word for word in tidy(item.story).split() if word.istitle()))
    return {name for name in names if stems(name)}


def is_quoted(said: list[str], item: Item) -> bool:
    return f" {' '.join(said)} " in f" {' '.join(words(tidy(item.story)))} "


def stem(word: str) -> str:
    if word in _NUMBERS:
        return str(_NUMBERS[word])
    if _DECIMAL.fullmatch(word):
        digits = f"{Decimal(word.replace(',', '')):f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return english_stem(base_form(_IRREGULAR.get(word, word)))


def _is_compound_number(tens: str, units: str) -> bool:
    return _NUMBERS.get(tens, 0) >= 20 and 0 < _NUMBERS.get(units, 0) < 10
