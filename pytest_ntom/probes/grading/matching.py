"""Whether some clauses give the expected phrase, or the expected speech.

Both follow one rule: a part of the answer may be left out, but not replaced or denied.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading.terms import (
    ALTERNATIVE,
    AUXILIARIES,
    PREPOSITIONS,
    PRONOUNS,
    SAYING,
    Term,
    names_in,
    parse,
    stem,
    stems,
    terms,
)
from pytest_ntom.probes.reading.clauses import Clause
from pytest_ntom.probes.reading.text import tidy, words
from pytest_ntom.probes.reading.vocabulary import NEGATION, Phrases, word_set

_RELATIONS = stems(
    "mother mum mom father dad parent brother sister son daughter aunt uncle cousin husband wife "
    "friend neighbour neighbor boss manager colleague teacher"
)
_HEDGES = word_set("or / 或 either between equally")
_ASKS_FOR_A_VERB = Phrases("why|feel|happen|happened|happens|react|doing")
_REPROACH = Phrases("should not|never have")


def gives_speech(passage: str, parts: Sequence[Clause], item: Item) -> bool:
    """Half of what was said, or a whole clause of it, and little else from the story."""
    known = stems(item.question)
    spoken = [_new(terms([clause]), known) for clause in parse(item.answer)]
    expected = [term for clause in spoken for term in clause] or terms(parse(item.answer))
    senses = {term.sense for term in expected}
    whole_clauses = [{term.sense for term in clause} for clause in spoken if len(clause) >= 2]
    elsewhere = stems(item.story) - stems(expected) - known
    pieces = passage.split('"')
    speakers, speaker = _speakers(". ".join(pieces[::2]), item), _speakers(item.answer, item)[:1]
    if len(pieces) > 3 and len(set(speakers)) > 1:
        return False  # It quotes a whole exchange, and so doesn't choose.
    if speaker and speakers and speaker[0] not in speakers:
        return False
    quoted = parse(". ".join(pieces[1::2]))
    for candidate in (quoted, list(map(_without_reproach, parts))):
        said = _new(terms(candidate), known - stems(expected))
        # A negation reaches further in one wording than in another, so it only has to be there.
        negated = any(term.denied for term in said) and any(term.denied for term in expected)
        shared = {
            s for s in senses if any(t.sense == s or (negated and t.stem == s[0]) for t in said)
        }
        is_faithful = stems(said) <= stems(expected) | elsewhere
        is_faithful &= len(shared) > 1 or (
            stems(said) <= stems(expected) and "it" in words(passage)
        )
        is_most = 2 * len(shared) + is_faithful > len(senses)
        enough = is_most or any(part <= shared for part in whole_clauses)
        stray = stems(said) & elsewhere
        is_changed = any(rule(said, expected) for rule in (_replaces_a_word, _swaps_two, _flips))
        if shared and enough and len(stray) <= max(len(shared) - 1, 2) and not is_changed:
            return True
    return False


def gives_phrase(passage: str, parts: Sequence[Clause], item: Item) -> bool:
    """The head of the expected phrase, with nothing that contradicts or rivals it."""
    asked = words(tidy(item.question))
    known = stems(item.question)
    answer = terms(parse(item.answer))
    reason = terms([c for c in parse(item.answer) if c.role == "reason" and "why" in asked])
    expected = _without_verb(_new(reason or answer, known), asked, item) or answer
    said = _new(terms(parts), (known | stems(answer)) - stems(expected))
    if not expected or _has_rival(passage, parts, known | stems(answer), item):
        return False
    if _denies(parts) and not NEGATION.within([*asked, *words(tidy(item.answer))]):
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


def _without_reproach(clause: Clause) -> Clause:
    """The "not" of "he should not have said that..." denies nothing that he said."""
    at = _REPROACH.find(clause.words)
    if at is None:
        return clause
    return replace(clause, tokens=clause.tokens[: at + 1] + clause.tokens[at + 2 :])


def _speakers(narration: str, item: Item) -> list[str]:
    """Whom the words around the quotations name as speaking, unless they only explain."""
    names, found = names_in(item), []
    for clause in takewhile(lambda clause: clause.role != "reason", parse(narration)):
        for first, second in pairwise(clause.words):
            found += [first] * (second in SAYING) + [second] * (first in SAYING & {clause.words[0]})
    return [word for word in found if word in names]


def _new(found: Sequence[Term], given: set[str]) -> list[Term]:
    return [term for term in found if term.stem not in given]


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
            replaced = any(other.sense not in wanted for other in spoken[:at] + before_one)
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


def _replaces_a_word(said: list[Term], expected: list[Term]) -> bool:
    """Whether words are replaced ("looks lovely", "looks awful"), or cut from its middle."""
    ours, theirs = ([term.stem for term in found] for found in (said, expected))
    edits = SequenceMatcher(None, ours, theirs).get_opcodes()
    gaps = [theirs[c:d] for edit, _, _, c, d in edits[1:-1] if edit == "delete"]
    if any(len(set(gap).difference(ours)) > 1 for gap in gaps):
        return True
    swaps = [(ours[a:b], theirs[c:d]) for edit, a, b, c, d in edits if edit == "replace"]
    return any(
        max(len(new), len(old)) <= 2 and set(new).isdisjoint(theirs) and set(old).isdisjoint(ours)
        for new, old in swaps
    )


def _swaps_two(said: list[Term], expected: list[Term]) -> bool:
    """As "Bo beat Al" does for "Al beat Bo"."""
    ours = [term.stem for term in said if term.stem in stems(expected)]
    theirs = [term.stem for term in expected if term.stem in ours]
    moved = [at for at, pair in enumerate(zip(ours, theirs, strict=False)) if len(set(pair)) > 1]
    return len(ours) == len(theirs) and len(moved) == 2 and moved[1] - moved[0] > 1


def _flips(said: list[Term], expected: list[Term]) -> bool:
    """Whether one denies a word that the other affirms: right before it, or as the only denial."""
    ours, theirs = (stems(t for t in its if t.neighbours[0] == "not") for its in (said, expected))
    if ours and ours.isdisjoint(stems(expected)) and theirs & stems(t for t in said if t.denied):
        return True  # "Can't wait to come" is not "can't come".
    for one, other in ((said, expected), (expected, said)):
        is_only = not any(term.denied for term in other)
        denied = stems(t for t in one if t.denied and (is_only or t.neighbours[0] == "not"))
        affirmed = stems(term for term in other if not term.denied)
        if denied & affirmed - stems(term for term in one if not term.denied):
            return True
    return False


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
    spoken = [word for clause in parts for word in (*clause.words, clause.closer)]
    if _HEDGES.intersection(spoken).difference(words(item.answer), item.answer):
        return True
    if any(ALTERNATIVE.at(clause.words) and clause.words[1:] for clause in parts[1:]):
        return True
    said = terms(parts)
    if _other_places(item) & {term.stem for term in said if not term.denied}:
        return True
    numbers = [term for term in terms([c for c in parts if "(" not in c.before]) if term.is_number]
    others = [term for term in numbers if term.stem not in allowed and not term.denied]
    if others and any(term.is_number for term in answer):
        return others[0] is numbers[0] or all(term.is_number for term in said)
    return _lists_another(passage, parts, stems(answer), allowed, stems(item.story))


def _other_places(item: Item) -> set[str]:
    """Where else the story puts things, if the question is where one is."""
    answer = stems(item.answer)
    placings = [terms([c]) for c in parse(item.story) if c.topic in ("move", "past")]
    apart = [found for found in placings if not answer <= stems(found)]
    shared = stems(term for found in placings if found not in apart for term in found)
    places = {found[-1].stem for found in apart if found and found[-1].neighbours[0] == "the"}
    return (
        places - shared - answer - stems(item.question)
        if "where" in words(item.question)
        else set()
    )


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
