"""Parts a question at each "or", into one wording for each alternative.

The alternative before an "or" is built like the one after it, which shows where it starts. Where
that leaves a doubt, each wording is given: one that was cut wrongly is seldom true.
"""

import re
from collections.abc import Iterator, Sequence

from pytest_ntom.core.stems import english_stem
from pytest_ntom.kinds.riddles.generated.vocabulary import Phrase
from pytest_ntom.kinds.riddles.words import COMMON_VERBS, is_function_word, word_set

Phrases = tuple[Phrase, ...]
Words = Sequence[str]

PARTICIPLE = re.compile(
    r"(?:ed|en|wn|ught|paid|told|kept|held|found|heard|sent|hurt|shot|left|put|set|made|said)$"
)
_VERBS = frozenset(map(english_stem, COMMON_VERBS))
_SUBJECTS = word_set("he she it they there")
_DETERMINERS = word_set("a an the his her their some any someone something somebody")
_OBJECTS = _DETERMINERS | word_set("him them it")
_LINKS = word_set("about as at because by for from if in into of on out so that to who with")
_PAUSES = word_set(", or because so when while after in_order so_that")
_HELPERS = word_set("is was were has had have would could be been being not")
_BEFORE_VERBS = _HELPERS | _SUBJECTS | word_set("to who will can")
_MODALS = word_set("able_to about_to going_to")
_MOST = 32
"""Each "or" doubles the wordings at least, and no real question has this many."""


def wordings(phrases: Phrases) -> list[Phrases]:
    found: list[Phrases] = []
    left = [phrases]
    while left and len(found) < _MOST:
        each = left.pop(0)
        words = [_gist(phrase) for phrase, _ in each]
        if "or" in words[1:-1]:
            at = words.index("or", 1)
            starts, ends = _extents(words, at)
            left += (each[:at] + each[end:] for end in ends)
            left += (each[:start] + each[at + 1 :] for start in starts)
            left = list(dict.fromkeys(left))[:_MOST]
        else:
            found.append(each)
    return found


def _extents(words: Words, at: int) -> tuple[set[int], set[int]]:
    """Where the first alternative may start, and where the second may end."""
    opener, earlier = words[at + 1], range(at - 1, -1, -1)
    pause = next((n for n in range(at + 2, len(words)) if words[n] in _PAUSES), len(words))
    if opener in _SUBJECTS:
        return {next((n + 1 for n in earlier if words[n] in ("that", "because")), 0)}, {pause}
    if opener in _LINKS:
        links = [n for n in earlier if words[n] in _LINKS]
        return set(([n for n in links if words[n] == opener] or links or [at - 1])[:1]), {pause}
    end = _end_of_noun(words, at + 2)
    if opener in _DETERMINERS:
        is_shared = end < len(words) and words[end] != "of" and not _form(words[end])
        return {_start_of_noun(words, at)}, {end} if is_shared else {end, pause}
    following = words[at + 2] if at + 2 < len(words) else ","
    is_clause = following in _OBJECTS or opener in _HELPERS
    if not (is_clause or _is_verb(opener)):
        return {at - 1, min(max(_start_of_run(words, at), at - 2), at - 1)}, {at + 2, end}
    start = next(_verbs_like(opener, words, at), at - 1)
    if start == at - 1 and not is_clause:  # They share what follows: "kill or rob guests".
        return {start}, {at + 2, end}
    may_be_noun = not (following in _OBJECTS or _is_content(following) or words[at - 1] in _OBJECTS)
    return {start, at - 1} if may_be_noun else {start}, {pause}


def _verbs_like(verb: str, words: Words, end: int) -> Iterator[int]:
    """The earlier verbs that it could stand for, the likeliest first."""
    earlier = range(end - 1, 0, -1)
    yield from (n for n in earlier if words[n] == verb)
    for n in earlier:
        word, before = words[n], words[n - 1]
        is_verb = _is_verb(word) or (before in _BEFORE_VERBS and _is_content(word))
        is_alike = verb in _HELPERS or _form(word) == _form(verb) or before in _HELPERS | _SUBJECTS
        if is_verb and is_alike and before not in _DETERMINERS:
            yield n


def _gist(phrase: str) -> str:
    """The word by which a phrase takes its place in the sentence."""
    if phrase in _MODALS:
        return "to"
    return phrase if phrase in _PAUSES else phrase.partition("_")[0]


def _is_content(word: str) -> bool:
    return word not in _PAUSES and not is_function_word(word)


def _form(word: str) -> str:
    return "ing" if word.endswith("ing") else "ed" if PARTICIPLE.search(word) else ""


def _is_verb(word: str) -> bool:
    may_be_one = _is_content(word) and not word.endswith("s")
    return may_be_one and (bool(_form(word)) or english_stem(word) in _VERBS)


def _start_of_run(words: Words, end: int) -> int:
    return next((n + 1 for n in range(end - 1, -1, -1) if not _is_content(words[n])), 0)


def _start_of_noun(words: Words, end: int) -> int:
    start = _start_of_run(words, end)
    return start - 1 if start > 1 and words[start - 1] in _DETERMINERS else end - 1


def _end_of_noun(words: Words, start: int) -> int:
    for n in range(start, len(words)):
        is_participle = _form(words[n]) and words[n - 1] not in _DETERMINERS
        if words[n] != "'s" and (is_participle or not _is_content(words[n])):
            return n
    return len(words)
