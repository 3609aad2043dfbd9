"""Finds where a reply names an option, by its letter or its text, and makes each such one token.

The rules see only that token, so nothing in an option's own text ("not", "the answer", a full
stop) can mislead them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.text import (
    ENDS,
    PAUSES,
    Token,
    base_form,
    is_unspaced,
    texts,
    tidy,
    tokenize,
    words,
)

MARK = "@"
NO_OPTION = -1
"""Named by a letter that no option has, by "a or b", and by a letter with another's text."""

_NUMBERING = re.compile(r"^[*# ]{0,6}(\d{1,2})[.)]\*{0,2} (?=\S)", re.MULTILINE)
_BREAKS = ENDS | {",", ";", ":"}
_AFTER_A_LETTER = {".", ":", ",", "-", "(", ")"}
_BEFORE_A_TEXT = vocab.ARTICLES | {"in", "to"}
_OFFERS_NO = (["yes", "or"], ["yes", "/"])
_LONGEST_GAP = 6


class _Spelling(NamedTuple):
    words: list[str]
    option: int
    has_break: bool


class Marker:
    """Marks the mentions of one question's options."""

    def __init__(self, options: Sequence[str], *, lettered: bool) -> None:
        self.options = options
        self._lettered = lettered
        exact = {option: tuple(words(tidy(option))) for option in options}
        loose = {option: _loosely(spelt) for option, spelt in exact.items()}
        self._loose = len(set(loose.values())) == len(set(exact.values()))
        spellings = loose if self._loose else exact
        uses = Counter(spellings.values())
        self._by_first_word: dict[str, list[_Spelling]] = {}
        for option, spelt in sorted(spellings.items(), key=lambda pair: -len(pair[1])):
            if spelt and uses[spelt] == 1:
                has_break = bool(_BREAKS.intersection(texts(tokenize(tidy(option))[:-1])))
                joined = [["".join(spelt)]] if len(spelt) == 2 and spelt[0].isalpha() else []
                for variant in (list(spelt), *joined):
                    spelling = _Spelling(variant, options.index(option), has_break)
                    self._by_first_word.setdefault(variant[0], []).append(spelling)

    def option(self, index: int | None) -> str | None:
        return None if index is None or index == NO_OPTION else self.options[index]

    def mark(self, text: str) -> list[Token]:
        """The tokens of tidy text, with one for each mention."""
        if {"1", "2"} <= set(_NUMBERING.findall(text)):
            text = _NUMBERING.sub(lambda number: " " * len(number[0]), text)
        tokens = list(self._marked(text, tokenize(text)))
        if text.startswith("A:") and (tokens[2:3] and (tokens[2].by_letter or text[2] == "\n")):
            tokens[0] = Token("answer", 0, 1)  # As in "Q: ... A: b".
        return _without_brackets(_joined(tokens))

    def _marked(self, text: str, tokens: list[Token]) -> Iterator[Token]:
        at, last_letter = 0, -9
        while at < len(tokens):
            token = tokens[at]
            option, end = self._text_at(text, tokens, at)
            # Where options are letters themselves, "a. b" is a letter and then a text.
            is_text = option is not None and (end > at + 1 or at - last_letter <= 2)
            letter = None if is_text else self._letter_at(text, tokens, at)
            if letter is not None and (letter != NO_OPTION or option is None):
                end += vocab.LABEL_AFTER.at(texts(tokens[end : end + 2]))
                last_letter = at
                token = Token(MARK, token.start, token.end, letter, by_letter=True)
            elif option is not None:
                token = Token(MARK, token.start, tokens[end - 1].end, option)
            yield token
            at = end

    def _text_at(self, text: str, tokens: list[Token], at: int) -> tuple[int | None, int]:
        """The option whose text starts here, the longest first, and the token after it."""
        for spelling in self._by_first_word.get(self._form(tokens[at]), ()):
            end = at
            for word in spelling.words:
                while end < len(tokens) and tokens[end].text in PAUSES:
                    if tokens[end].text in _BREAKS and not spelling.has_break:
                        break
                    end += 1
                if end == len(tokens) or self._form(tokens[end]) != word:
                    break
                end += 1
            else:
                is_digit = not self._lettered and spelling.words in (["0"], ["1"])
                is_everyday = is_digit or spelling.words in vocab.EVERYDAY
                if not is_everyday or _is_a_name(text, tokens, at, end):
                    return spelling.option, end
        return None, at + 1

    def _form(self, token: Token) -> str:
        return base_form(token.text) if self._loose else token.text

    def _letter_at(self, text: str, tokens: list[Token], at: int) -> int | None:
        letter, start, end = tokens[at][:3]
        written = text[start:end]
        if not (self._lettered and len(written) == 1 and letter in ascii_lowercase):
            return None
        if (written.isupper() and written in self.options) or _is_hyphenated(text, start, end):
            return None
        before = texts(tokens[max(at - 3, 0) : at])
        index = ascii_lowercase.index(letter)
        if index >= len(self.options):
            is_offered = _opens_an_answer(before) and _is_a_name(text, tokens, at, at + 1)
            is_question = vocab.NEXT_PROBLEM.at(texts(tokens[at : at + 2]))
            return NO_OPTION if is_offered and not is_question else None
        if before and before[-1] in vocab.LABELS_SOMETHING_ELSE:
            return None
        is_plain = [letter] not in vocab.EVERYDAY or vocab.LABEL.ends(before)
        if is_plain or _is_a_name(text, tokens, at, at + 1):
            return self.options.index(self.options[index])
        return None


def _loosely(spelt: tuple[str, ...]) -> tuple[str, ...]:
    """The words in their base form, without an article or a "to" in front."""
    if len(spelt) > 1 and (spelt[0] in vocab.ARTICLES or spelt[0] == "to"):
        spelt = spelt[1:]
    return tuple(map(base_form, spelt))


def _is_hyphenated(text: str, start: int, end: int) -> bool:
    sides = (text[max(start - 2, 0) : start][::-1], text[end : end + 2])
    return any(side[:1] == "-" and side[1:].isascii() and side[1:].isalpha() for side in sides)


def _opens_an_answer(before: list[str]) -> bool:
    before = before[:-1] if before[-1:] == ["("] else before
    return not before or before[-1] in ("\n", ":") or vocab.VERB.ends(before)


def _is_a_name(text: str, tokens: list[Token], at: int, end: int) -> bool:
    """Tells the answers "a", "I" and "no" from those in "a box", "I think" and "no one"."""
    word, before = tokens[at], texts(tokens[max(at - 3, 0) : at])
    following = tokens[end].text if end < len(tokens) else "\n"
    if before and before[-1] in vocab.LABELS_SOMETHING_ELSE:
        return False
    if is_unspaced(word.text):
        return following in _BREAKS - {":"} or following in (")", "的")
    if following in PAUSES or is_unspaced(following) or before[-2:] in _OFFERS_NO:
        return True
    if text[word.end] != " ":  # Set off by quotes or emphasis.
        return text[word.end] != "-"
    if word.text == "i":
        return following in ("is", "or", "because", "since")
    if text[word.start : word.end] == "A" and before and before[-1] not in PAUSES:
        return text[tokens[end].start].islower()  # No article has a capital in mid-sentence.
    starts_sentence = following in vocab.STARTS_A_SENTENCE and _opens_an_answer(before)
    return starts_sentence or following in vocab.FOLLOWS_A_NAME


def _joined(tokens: list[Token]) -> list[Token]:
    """Makes one mention of "b. tin", of "tin (b)" and of "a or b"."""
    for join in (_letter_with_text, _alternatives):
        joined: list[Token] = []
        last = -_LONGEST_GAP - 2
        for at, token in enumerate(tokens):
            if token.option is not None and len(joined) - last <= _LONGEST_GAP + 1:
                first = joined[last]
                following = [*texts(tokens[at + 1 : at + 4]), "\n"]
                if join(first, texts(joined[last + 1 :]), token, following):
                    option = first.option if first.option == token.option else NO_OPTION
                    by_letter = first.by_letter or token.by_letter
                    joined[last:] = [Token(MARK, first.start, token.end, option, by_letter)]
                    continue
            if token.option is not None:
                last = len(joined)
            joined.append(token)
        tokens = joined
    return tokens


def _letter_with_text(first: Token, gap: list[str], second: Token, following: list[str]) -> bool:
    if first.by_letter == second.by_letter:
        return False
    if second.by_letter:
        return "(" in gap and set(gap) <= {".", "(", "option", "choice"} and following[0] == ")"
    if not set(gap) <= _AFTER_A_LETTER | _BEFORE_A_TEXT:
        return False
    is_whole = (following[0] in PAUSES or following[0] == "because") and gap[:2] != [")", "."]
    return is_whole or (first.option == second.option and set(gap) <= _AFTER_A_LETTER)


def _alternatives(first: Token, gap: list[str], second: Token, following: list[str]) -> bool:
    start = vocab.BETWEEN_ALTERNATIVES.skip(gap)
    pause = gap[start] if gap[start : start + 1] in (["."], [","]) else ""
    start = vocab.BETWEEN_ALTERNATIVES.skip(gap, start + bool(pause))
    conjunction = gap[start : start + vocab.OR.at(gap, start)]
    if vocab.BETWEEN_ALTERNATIVES.skip(gap, start + len(conjunction)) < len(gap):
        return False
    is_run_on = _touch(first, second) and not is_unspaced(following[0])
    if (conjunction and conjunction != ["and"]) or is_run_on:
        return True
    if pause == "." and not conjunction:
        return second.by_letter and gap == ["."] and following[0] == "\n"
    # "b, and a is wrong" has two clauses.
    is_listed = following[0] in ("are", "could", "would", "depending") or vocab.OR.at(following)
    return bool(following[0] in PAUSES or is_listed)


def _touch(first: Token, second: Token) -> bool:
    """Whether they are letters with one sign and no space between them, as in "a|b"."""
    return first.by_letter and second.by_letter and second.start == first.end + 1


def _without_brackets(tokens: list[Token]) -> list[Token]:
    """A bracketed letter is no aside, and goes on with the verb that follows it."""
    spelt = texts(tokens)
    dropped = set()
    for at, token in enumerate(tokens):
        if token.by_letter and spelt[at + 1 : at + 2] == [")"]:
            if spelt[at - 1 : at] == ["("]:
                dropped.add(at - 1)
            if vocab.VERB.at(spelt, at + 2):
                dropped.add(at + 1)
    return [token for at, token in enumerate(tokens) if at not in dropped]
