"""Whether a claim gives the expected phrase. A part may be left out, but none replaced."""

from collections.abc import Sequence
from itertools import pairwise

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading.terms import (
    ALTERNATIVE,
    AUXILIARIES,
    PREPOSITIONS,
    PRONOUNS,
    Term,
    names_in,
    parse,
    stem,
    stems,
    terms,
    without,
)
from pytest_ntom.probes.reading.clauses import Clause
from pytest_ntom.probes.reading.text import texts, tidy, words
from pytest_ntom.probes.reading.vocabulary import ARTICLES, NEGATION, Phrases, word_set

_RELATIONS = stems(
    "mother mum mom father dad parent brother sister son daughter aunt uncle cousin husband wife "
    "friend neighbour neighbor boss manager colleague teacher"
)
_HEDGES = word_set("or / 或 either between equally")
_SIDES = {
    word: side
    for side in word_set(
        "in/inside/into/on/onto under/underneath/beneath/below behind above outside beside/near"
    )
    for word in side.split("/")
}
_ASKS_FOR_A_VERB = Phrases("why|feel|happen|happened|happens|react|doing")


def gives_phrase(passage: str, parts: Sequence[Clause], item: Item) -> bool:
    """The head of the expected phrase, with nothing that contradicts or rivals it."""
    asked = words(tidy(item.question))
    known = stems(item.question)
    answer = terms(parse(item.answer))
    reason = terms([c for c in parse(item.answer) if c.role == "reason" and "why" in asked])
    expected = _without_verb(without(reason or answer, known), asked, item) or answer
    said = without(terms(parts), (known | stems(answer)) - stems(expected))
    if not expected or _has_rival(passage, parts, known | stems(answer), item):
        return False
    if _denies(parts) and not NEGATION.within([*asked, *words(tidy(item.answer))]):
        return False
    if "where" in asked and _is_on_another_side(parts, item):
        return False
    asks_who_did = asked[:1] == ["who"] and AUXILIARIES.isdisjoint(asked[1:2])
    if asks_who_did and _credits_another(terms(parts), item):
        return False
    members = _split(expected, [t.neighbours[0] in ("and", "") for t in expected])
    if len(members) > 1 and len(expected) <= 2 * len(members):
        return all(_has_phrase(said, _phrases(member)[0], item) for member in members)
    phrases = _phrases(expected)
    if "where" in asked and stems(said) <= stems(expected):
        # A wider place is still the place: "in the kitchen" for "on a chair in the kitchen".
        return any(_has_phrase(said, phrase, item) for phrase in phrases)
    numbers = {term.stem for term in expected if term.is_number}
    if not numbers <= stems(said) or _replaces_a_phrase(said, phrases):
        return False
    return _has_phrase(said, phrases[0], item)


def _without_verb(expected: list[Term], asked: list[str], item: Item) -> list[Term]:
    """Without the verb of an answer that is a sentence: "took" in "It took place in a shop"."""
    asks_for_a_deed = "do" in asked[2:] and "as" not in words(item.answer)  # Else for a job.
    if len(expected) < 2 or _ASKS_FOR_A_VERB.within(asked) or asks_for_a_deed:
        return expected
    names = names_in(item)
    subjects = PRONOUNS | names | {word for word in asked if stems(word)}
    if {"where", "when", "who"}.intersection(asked):
        subjects |= AUXILIARIES
    for term in expected:
        before, after = term.neighbours
        has_object = after and (after in asked or not stems(after) or after in names)
        is_noun = term.possessive or term.stem in map(stem, names) or after in ("and", "or")
        if before in subjects and has_object and not is_noun and not term.denied:
            return [other for other in expected if other is not term]
    return expected


def _split(found: Sequence[Term], opens: Sequence[bool]) -> list[list[Term]]:
    groups: list[list[Term]] = []
    for term, is_first in zip(found, opens, strict=True):
        if is_first or not groups:
            groups.append([])
        groups[-1].append(term)
    return groups


def _phrases(found: Sequence[Term]) -> list[list[Term]]:
    return _split(found, [term.opens_phrase for term in found])


def _has_phrase(said: list[Term], phrase: list[Term], item: Item) -> bool:
    """Whether its last word is said: "box" for "red box", but neither "red" nor "blue box"."""
    wanted = {term.sense for term in phrase}
    relations = set() if "whose" in words(item.question) else _RELATIONS - stems(item.answer)
    before_of = [term for term in said if term.neighbours[1] == "of"]
    before_one = [term for term in said if term.neighbours[1] == "one"]  # "A box, a blue one".
    for spoken in _phrases(said):
        for at, term in enumerate(spoken):
            if term.sense != phrase[-1].sense:
                continue
            owned = before_of if term.neighbours[0] == "of" else []
            if stems(spoken[at + 1 :] if term.possessive else owned) & relations:
                continue  # Neither "Helen's mum" nor "a friend of Helen" is Helen.
            if wanted <= {other.sense for other in said}:
                return True
            start = max(n for n in range(at + 1) if not n or spoken[n].neighbours[0] in ARTICLES)
            start *= not any(t.neighbours[0] in ARTICLES for t in phrase[1:])  # "Under the mat".
            replaced = any(other.sense not in wanted for other in spoken[start:at] + before_one)
            return not replaced and not _needs_all_words(phrase, item)
    if len(phrase) == 2 and phrase[0].sense in {term.sense for term in before_one}:
        return True  # "The red one".
    # A number needs no unit: "8" for "8 months".
    return phrase[0].is_number and [term.stem for term in said] == [phrase[0].stem]


def _needs_all_words(phrase: list[Term], item: Item) -> bool:
    """Whether the story has two such things, as a red box and a blue box."""
    return any(
        stem(noun) == phrase[-1].stem and stems(before) - stems(phrase)
        for before, noun in pairwise(words(tidy(item.story)))
    )


def _replaces_a_phrase(said: list[Term], phrases: list[list[Term]]) -> bool:
    """Whether a later phrase is missing, and another stands there: "a gift for Bo", "...for Al"."""
    expected = stems(term for phrase in phrases for term in phrase)
    is_missing = any(stems(phrase).isdisjoint(stems(said)) for phrase in phrases[1:])
    foreign = [stems(phrase).isdisjoint(expected) for phrase in _phrases(said)]
    return is_missing and False in foreign and True in foreign[foreign.index(False) :]


def _is_on_another_side(parts: Sequence[Clause], item: Item) -> bool:
    """As "on the mat" is for "under the mat". "In" and "on" stand for each other."""
    said, expected = _sides(parts), _sides(parse(item.answer))
    return any(said[thing].isdisjoint(expected[thing]) for thing in said.keys() & expected.keys())


def _sides(parts: Sequence[Clause]) -> dict[str, set[str]]:
    """For each thing, the words of place that lead up to it."""
    sides: dict[str, set[str]] = {}
    for clause in parts:
        side = None
        for word in texts(clause.affirmed):
            if word in _SIDES:
                side = _SIDES[word]
            elif side and stems(word):
                sides.setdefault(stem(word), set()).add(side)
            elif word not in ARTICLES:
                side = None
    return sides


def _denies(parts: Sequence[Clause]) -> bool:
    """As "Ines didn't" does."""
    opening = parts[0].words[:5] if parts else []
    return any(verb in AUXILIARIES and word == "not" for verb, word in pairwise(opening[1:]))


def _credits_another(said: list[Term], item: Item) -> bool:
    """To "Who won?", whether another acts ("Al beat Bo"), or the deed is another's ("Bo lost")."""
    if not said or said[0].possessive or said[0].denied:
        return False
    subject, verb = [*(term.stem for term in said), ""][:2]
    if subject not in stems(item.answer):
        is_blamed = stems(item.answer) & stems(t for t in said if t.neighbours[0] in ("by", "was"))
        return subject in map(stem, names_in(item)) and not is_blamed
    told = [(first.stem, second.stem) for first, second in pairwise(terms(parse(item.story)))]
    doers = {first for first, second in told if second == verb}
    is_verb = len(said) > 1 and said[1].neighbours[0] == said[0].token.text
    is_asked = verb in stems(item.question) | stems(item.answer)
    return is_verb and not is_asked and bool(doers) and subject not in doers


def _has_rival(passage: str, parts: Sequence[Clause], allowed: set[str], item: Item) -> bool:
    """Whether another answer is offered beside it: "Ann or Bo", "3 or 4", "Ann and Bo"."""
    answer = terms(parse(item.answer))
    spoken = [word for clause in parts for word in (*texts(clause.affirmed), clause.closer)]
    if _HEDGES.intersection(spoken).difference(words(item.answer), item.answer):
        return True
    if any(ALTERNATIVE.at(clause.words) and clause.words[1:] for clause in parts[1:]):
        return True
    said = terms(parts)
    affirmed = [term for term in said if not term.denied]
    if "where" in words(item.question) and _other_places(item) & stems(affirmed):
        return True
    numbers = [term for term in terms([c for c in parts if "(" not in c.before]) if term.is_number]
    others = [term for term in numbers if term.stem not in allowed and not term.denied]
    if others and any(term.is_number for term in answer):
        return others[0] is numbers[0] or all(term.is_number for term in said)
    return _lists_another(passage, parts, stems(answer), allowed, stems(item.story))


def _other_places(item: Item) -> set[str]:
    """Where else the story puts things."""
    answer = stems(item.answer)
    placings = [terms([c]) for c in parse(item.story) if c.topic in ("move", "past")]
    apart = [found for found in placings if not answer <= stems(found)]
    shared = stems(term for found in placings if found not in apart for term in found)
    places = {found[-1].stem for found in apart if found and found[-1].neighbours[0] == "the"}
    return places - shared - answer - stems(item.question)


def _lists_another(
    passage: str, parts: Sequence[Clause], answer: set[str], allowed: set[str], in_story: set[str]
) -> bool:
    """Whether the answer is listed with a name, or with another thing from the story."""
    bare = {
        its[0].token
        for clause in parts
        if PREPOSITIONS.isdisjoint(clause.words) and not clause.role and clause.before != [":"]
        if (its := terms([clause])) and (len(its) == 1 or its[0].neighbours[1] == "and")
    }
    for first, second in pairwise(terms(parts)):
        before, after = second.neighbours
        is_joined = first.neighbours[1] == "and" and before in ("and", "the", "a", "an")
        is_listed = (is_joined and after in PREPOSITIONS | {"", "and"}) or second.token in bare
        is_alike = passage[second.token.start].isupper() or second.stem in in_story
        pair = {first.stem, second.stem}
        if is_listed and is_alike and not second.denied and pair & answer and pair - allowed:
            return True
    return False
