"""Reads a reply to a question with options, and the final answer of a chain of thought."""

from collections.abc import Sequence
from string import ascii_lowercase

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import Clause
from pytest_ntom.probes.reading.marks import MARK, NO_OPTION, Marker
from pytest_ntom.probes.reading.rules import Reading, first_of
from pytest_ntom.probes.reading.statements import Statement, second_thoughts, stated_text
from pytest_ntom.probes.reading.text import Token, base_form, own_words, texts, tidy, words

_LETTERS = {letter: index for index, letter in enumerate(ascii_lowercase)}
# To "Is entailment?", many models answer in words although they are asked for a digit.
_IN_WORDS = {
    "0": vocab.Phrases("no|false, not|non|no entailment|entailed"),
    "1": vocab.Phrases("yes|true|entailment|entailed|entails"),
}
_SMALL_WORDS = vocab.ARTICLES | {"is", "are", "to", "in", "of", "be"}
_ECHO = ["answer", "with", MARK]


def read_choice(
    reply: str, options: Sequence[str], *, lettered: bool, question: str = ""
) -> str | None:
    """The option that the reply chooses.

    The question helps only with a reply that names several options and announces none.
    """
    if (option := read_exact(reply, options, lettered=lettered)) is not None:
        return option
    text = own_words(reply)
    if (option := read_exact(text, options, lettered=lettered)) is not None:
        return option
    marker = Marker(options, lettered=lettered)
    reading = own_reading(marker.mark(text), question)
    if (index := reading.choice()) is not None:
        return marker.option(index)
    if not lettered and tuple(options) == ("0", "1"):
        first = next((c.words for c in reading.clauses if c.words != ["answer"]), [])
        return next((digit for digit, said in _IN_WORDS.items() if first in said), None)
    return read_part(words(text), options)


def read_final(
    reply: str, options: Sequence[str], *, lettered: bool, question: str = ""
) -> str | None:
    """The answer that a chain of thought states outright; with no options, its text."""
    text = own_words(reply)
    if not options:
        return stated_text(text)
    if (option := read_exact(text, options, lettered=lettered)) is not None:
        return option
    marker = Marker(options, lettered=lettered)
    reading = own_reading(marker.mark(text), question)
    ends_alone = (
        reading.clauses and reading.clauses[-1].alone and "\n" in reading.clauses[-1].before
    )
    closing = [reading.alone] if ends_alone else []
    return marker.option(first_of(reading.corrected, reading.stated, *closing, reading.praised))


def muses(parts: Sequence[Clause]) -> bool:
    """Whether the text sounds like thinking: "Okay, so", "let me check", "wait"."""
    return bool(second_thoughts(parts)) or any(
        vocab.MUSING.at(c.words, vocab.TURN.skip(c.words, vocab.CONCLUSION.skip(c.words)))
        or (c.asked and c.turns)
        for c in parts
    )


def drafts(made: list[Statement]) -> bool:
    """Thinking states answer after answer. A reply states one, and may repeat it once."""
    return len(made) > 2


def own_reading(tokens: list[Token], question: str) -> Reading:
    """Without an echoed instruction, or the next problem, which a base model goes on to invent."""
    spelt = texts(tokens)
    for at in range(1, len(tokens)):
        opens_line = spelt[at - 1] == "\n"
        if spelt[at : at + 3] == _ECHO or (opens_line and vocab.NEXT_PROBLEM.at(spelt, at)):
            answered = Reading(tokens[:at], question)
            if first_of(answered.stated, answered.alone) not in (None, NO_OPTION):
                return answered
            break
    echoes = {at + n for at in range(len(spelt)) if spelt[at : at + 3] == _ECHO for n in range(3)}
    return Reading([token for at, token in enumerate(tokens) if at not in echoes], question)


def read_exact(reply: str, options: Sequence[str], *, lettered: bool) -> str | None:
    """The option whose letter or text is the whole reply, as it mostly is."""
    reply = reply.strip()
    bare = reply.removesuffix(".").lower()
    # The prompt's letters are small, so a capital that is an option's text means that option.
    is_capital_option = reply.isupper() and reply.removesuffix(".") in options
    if lettered and not is_capital_option and _LETTERS.get(bare, len(options)) < len(options):
        return options[_LETTERS[bare]]
    if reply and reply in options:
        return reply
    if lettered and reply[1:3] == ". ":
        index = _LETTERS.get(bare[:1], len(options))
        if index < len(options) and reply[3:] == options[index]:
            return options[index]
    alike = {option for option in options if option.removesuffix(".").lower() == bare}
    return alike.pop() if bare and len(alike) == 1 else None


def read_part(phrase: list[str], options: Sequence[str]) -> str | None:
    """The option of which the phrase is a telling part, as "lavender" is of "lavender soap"."""
    said = _content(phrase)
    spelt = {option: words(tidy(option)) for option in options}
    contents = {option: _content(spelt[option]) for option in options}
    holders = [option for option, content in contents.items() if said and said <= content]
    if len(holders) != 1 or vocab.NEGATION.within(phrase) != vocab.NEGATION.within(
        spelt[holders[0]]
    ):
        return None
    content = contents.pop(holders[0])
    telling = content.difference(*contents.values())
    return holders[0] if telling and len(said & telling) * 2 >= len(telling) else None


def _content(spelt: list[str]) -> set[str]:
    return set(map(base_form, spelt)) - _SMALL_WORDS
