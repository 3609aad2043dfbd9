"""What can be read from a reply that was cut off.

Thinking may come unmarked, and names answers that it goes on to reject. So a cut-off reply counts
only if it opens with its answer, and nothing in it sounds like thinking. Doubt costs little,
because a reply that is not read is asked for again with more room.
"""

from pytest_ntom.core.items import Item
from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.choice import drafts, muses, own_reading, read_exact
from pytest_ntom.probes.reading.clauses import Clause, bare_verdict, clauses
from pytest_ntom.probes.reading.marks import Marker
from pytest_ntom.probes.reading.rules import Reading
from pytest_ntom.probes.reading.statements import statements
from pytest_ntom.probes.reading.text import ENDS, own_words, texts, tidy, tokenize, words

_ANSWER_LINE = vocab.Phrases("the|my? correct|final? answer :|is, 最终? 答案 :|是")
_EXPLANATION = vocab.Phrases(
    "explanation|reason|reasoning|rationale :, because|since|解释|理由|因为"
)
_SHORT_PHRASE = 3
_SHORT_REPLY = 60
"""In tokens. The first release cut no reply off so early, unless it was told to."""


def opening_option(reply: str, item: Item) -> str | None:
    """The option with which a cut-off reply opens, if the rest only explains it."""
    text = own_words(reply) + "\n" * reply.endswith("\n")
    marker = Marker(item.options, lettered=item.form == "lettered")
    reading = own_reading(marker.mark(text), item.question)
    if not reading.mentions or muses(reading.clauses) or drafts(reading.statements):
        return None
    token, clause = reading.mentions[0].token, reading.mentions[0].clause
    following = texts([t for t in reading.tokens if t.start >= token.end and t.text != ")"])
    is_closed = following[:1] in (["."], ["\n"]) or _EXPLANATION.within(following[:3])
    is_closed |= following[:1] in ([","], ["("]) and not ENDS.isdisjoint(following)
    if is_closed and _opens(reading, clause, text) and reading.outright() == token.option:
        return marker.option(token.option)
    return None


def opening_line(reply: str, item: Item) -> str | None:
    """The first line of cut-off free text, if it is stated, explained, or a phrase of the story."""
    first = next(iter(_whole_lines(reply)), "")
    said = words(first)
    if not said or first.rstrip("*").endswith((":", "?")):
        return None
    rest = texts(tokenize(own_words(reply).partition("\n")[2][:40]))
    is_phrase = len(tokenize(first.rstrip(".*"))) == len(said) <= _SHORT_PHRASE and first[0] != "#"
    is_from_story = is_phrase and {"in", *vocab.ARTICLES, *words(tidy(item.story))} >= {*said}
    return first if _states(first) or _EXPLANATION.at(rest) or is_from_story else None


def through_answer_line(reply: str) -> str:
    """The whole lines of a cut-off chain of thought, if its "Answer:" line is among them."""
    lines = _whole_lines(reply)
    is_labelled = any(_states(line) and ":" in line[:25] for line in lines)
    return "\n".join(lines) if is_labelled else ""


def looks_finished(reply: str, item: Item) -> bool:
    """Whether a reply that once could not be read, and whose ending is unknown, seems whole."""
    lettered = item.form == "lettered"
    if read_exact(reply, item.options, lettered=lettered) is not None:
        return False  # Only its ending can have kept it from being read.
    text = own_words(reply)
    reading = Reading(Marker(item.options, lettered=lettered).mark(text), item.question)
    if not reading.clauses or muses(reading.clauses):
        return False
    last, is_short = reading.clauses[-1], len(reading.tokens) <= _SHORT_REPLY
    if is_short and (reading.tokens[-1].text in ".)" or not reply.rstrip()[-1].isalnum()):
        return reading.tokens[-1].text not in ",:;(-"
    is_stated = any(s.owner == "own" and last.tokens[-1] in s.said for s in reading.statements)
    ends_with_option = last.tokens[-1].option is not None
    is_one_clause = len(reading.clauses) == 1 and is_short
    return ends_with_option and bool(last.alone or is_stated or is_one_clause)


def _opens(reading: Reading, clause: Clause, text: str) -> bool:
    """Whether the clause is the reply's opening answer, and not the first heading of a review."""
    first = reading.clauses[0]
    if any(
        statement.owner == "own" and statement.clause is first for statement in reading.statements
    ):
        return clause is first or (clause is reading.clauses[1] and clause.alone is not None)
    is_rejected = any(bare_verdict(second.words) is False for second in reading.clauses[1:2])
    is_heading = text[0] == "#" or vocab.LABEL.at(clause.words) or is_rejected
    return clause is first and clause.alone is not None and not is_heading


def _states(line: str) -> bool:
    return bool(_ANSWER_LINE.at(texts(tokenize(line))))


def _whole_lines(reply: str) -> list[str]:
    """The lines that a cut-off reply finished; none if it was still making up its mind."""
    text = own_words(reply)
    parts = clauses(tokens := tokenize(text))
    if muses(parts) or drafts(list(statements(tokens, parts))):
        return []
    return text.split("\n")[: None if reply.endswith("\n") else -1]
