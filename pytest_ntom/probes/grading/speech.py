"""Whether a reply reports the expected speech. A part may be left out, but none changed."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading.terms import (
    PRONOUNS,
    SAYING,
    Term,
    names_in,
    parse,
    stems,
    terms,
    without,
)
from pytest_ntom.probes.reading.clauses import Clause, topic
from pytest_ntom.probes.reading.text import texts, words
from pytest_ntom.probes.reading.vocabulary import Phrases

_REPROACH = Phrases("should not|never have")


def gives_speech(passage: str, parts: Sequence[Clause], item: Item) -> bool:
    """Half of what was said, or a whole clause of it, and little else from the story."""
    known = stems(item.question)
    spoken = [without(terms([clause]), known) for clause in parse(item.answer)]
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
    reported = parse(passage.partition(" that ")[2]) if _only_reports(parts) else []
    for candidate in (quoted, reported, list(map(_without_reproach, parts))):
        said = without(terms(candidate), known - stems(expected))
        # A negation reaches further in one wording than in another, so it only has to be there.
        negated = any(term.denied for term in said) and any(term.denied for term in expected)
        shared = {
            s for s in senses if any(t.sense == s or (negated and t.stem == s[0]) for t in said)
        }
        may_add = elsewhere if len(shared) > 1 else set()
        is_faithful = stems(said) <= stems(expected) | may_add
        is_faithful &= len(shared) > 1 or "it" in words(passage)  # It may stand for the rest.
        is_most = 2 * len(shared) + is_faithful > len(senses)
        enough = is_most or any(part <= shared for part in whole_clauses)
        stray = stems(said) & elsewhere
        is_changed = any(rule(said, expected) for rule in (_replaces_a_word, _swaps_two, _flips))
        if shared and enough and len(stray) <= max(len(shared) - 1, 2) and not is_changed:
            return True
    return False


def _only_reports(parts: Sequence[Clause]) -> bool:
    """Whether it opens as "She let slip that" does, with a way of saying that denies nothing."""
    opening = texts(parts[0].affirmed[:5]) if len(parts) == 1 else []
    return "that" in opening[2:] and opening[0] in PRONOUNS and topic(opening[:2]) != "mind"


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


def _replaces_a_word(said: list[Term], expected: list[Term]) -> bool:
    """Whether a word or two stand in the place of missing ones: "looks lovely", "looks awful"."""
    ours, theirs = ([term.stem for term in found] for found in (said, expected))
    edits = SequenceMatcher(None, ours, theirs).get_opcodes()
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
