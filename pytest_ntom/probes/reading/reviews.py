"""Finds a review: a reply's walk through the options, in which a heading is no choice."""

from collections.abc import Sequence
from itertools import pairwise

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import Clause, bare_verdict
from pytest_ntom.probes.reading.text import Token

_ONE_WORD_VERDICTS = {"yes": True, "no": False, "false": False, "out": False}


def heads(parts: Sequence[Clause]) -> list[Clause]:
    """The clauses that open a line, or an entry in one, with nothing but an option."""
    found: list[Clause] = []
    opens_line = False
    for clause in parts:
        opens_line |= "\n" in clause.before
        is_entry = clause.opens_sentence and clause.closer in ")?"  # "(a) No. (b) Yes."
        is_entry |= clause.before == [";"] and bool(found) and clause.closer == found[-1].closer
        if (opens_line or is_entry) and clause.alone:
            found.append(clause)
        opens_line &= is_filler(clause)
    return found


def verdicts(parts: Sequence[Clause]) -> dict[Token, bool | None]:
    """The options that head like lines in their order, with the verdict given under each."""
    entries: dict[Clause, Token] = {}
    listed = [(h, t) for h in heads(parts) if (t := h.alone) and (t.by_letter or h.closer != ",")]
    for (head, token), (other, next_token) in pairwise(listed):
        if (token.option or 0) < (next_token.option or 0) and head.ends_line == other.ends_line:
            entries |= {head: token, other: next_token}
    found: dict[Token, bool | None] = dict.fromkeys(entries.values())
    current = None
    for previous, clause in pairwise(parts):
        current = None if clause in entries else entries.get(previous, current)
        is_label = clause.closer == ":" and (clause.opens_sentence or previous not in entries)
        is_label &= not vocab.POINTS_BACK.at(clause.words)  # "This is right: she saw it."
        if current and found[current] is None and not is_label and not clause.is_unreal:
            found[current] = _ONE_WORD_VERDICTS.get(
                " ".join(clause.words), bare_verdict(clause.words)
            )
    return found


def is_filler(clause: Clause) -> bool:
    return clause.words in vocab.SLIP or vocab.FILLER.skip(clause.words) == len(clause.words)
