"""Finds the claims of a free-text reply that answer the question.

A reply may name the expected answer only on its way to another: "It was in the tin, but she will
look in the jar". So it is parted into claims, and only those that answer most directly are graded.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading.terms import (
    ALTERNATIVE,
    AUXILIARIES,
    PREPOSITIONS,
    PRONOUNS,
    is_quoted,
    names_in,
    parse,
    stem,
    stems,
    terms,
)
from pytest_ntom.probes.reading import vocabulary as vocab
from pytest_ntom.probes.reading.clauses import Clause, topic, verdict
from pytest_ntom.probes.reading.text import Token, tidy, words

Claim = list[Clause]

LEAD_IN = vocab.Phrases("sure|certainly|okay|reasoning|analysis, of course, great|good question")
_BACKGROUND = vocab.Phrases("after|before|having|when|where|from|beside|near, next to")
_CONTRASTS = ("though", "although", "whereas", "while")
_GUESSING = vocab.Phrases("could|might|may")
_NOT_MEANT = vocab.Phrases("would have, one|you might|may|would")
_PLACING = vocab.Phrases("in|inside|on|at|under|behind")
_SEQUEL = vocab.Phrases("and? only? then|later|afterwards|next")


class Question:
    """What an item asks, and how directly each claim of a reply answers it."""

    def __init__(self, item: Item) -> None:
        question = tidy(item.question).partition("?")[0]  # An instruction may follow.
        self._item, self._asked = item, words(question)
        self._topic = topic(self._asked)
        self._signs = [each for each in vocab.SIGNS if each.within(self._asked)][:1]
        self._is_pointed = self._topic == "mind" or bool(self._signs)
        self._names = names_in(item)
        # In "Where will Al meet Bo?" it is not Bo's mind.
        self._subjects = self._names & set(self._asked[:-1]) or self._names & set(self._asked)
        self._answer = stems(item.answer)
        self._given = stems(item.question) - self._answer
        self._wanted = self._answer - stems(question)
        self._nouns = stems(question) - set(map(stem, self._names))
        self._verbs = self._nouns - stems(
            term for term in terms(parse(question)) if [term.neighbours[0]] in vocab.BEFORE_A_NOUN
        )
        self._things = stems(item.story) - stems(question) | self._wanted
        self._expects_denial = any(term.denied for term in terms(parse(item.answer)))
        self._answer_has_background = _BACKGROUND.within(words(tidy(item.answer)))

    def answers_in(self, parts: list[Clause]) -> list[Claim]:
        """The most direct claims. There are several only in a reply that hedges."""
        made = [unexplained(claim, self._asked) for claim in _claims(parts)]
        made = [claim for claim in made if self._may_answer(self._focus(claim))]
        if not made:
            return []
        guesses = [claim for claim in made if _GUESSING.within(_words(claim))]
        if bare := list(takewhile(self._is_bare, made)):
            made = [bare[0], *filter(self._names_a_thing, bare[1:2])]
        elif self._closes_on_its_answer(made):
            made = made[-1:]
        elif len(guesses) > 1 and guesses[-1] is made[-1]:
            made = guesses
        else:
            rank = self._rank_belief if self._topic == "mind" else self._rank_fact
            ranks = [rank(self._focus(claim)) for claim in made]
            best = max(ranks)
            made = [claim for claim, its in zip(made, ranks, strict=True) if its == best]
            made = made if self._is_pointed and self._names_a_thing(made[0]) else made[:1]
        return list(map(self._focus, made))

    def _closes_on_its_answer(self, made: list[Claim]) -> bool:
        """As a bare phrase does on a line of its own, or after steps that give no answer."""
        *steps, last = made
        is_open = not any(
            _topic(step) == self._topic and self._names_a_thing(step) for step in steps
        )
        is_last_word = last[0].opens_sentence and is_open and self._names_a_thing(last)
        is_apart = last[0].before[-1:] == ["\n"] or is_last_word
        return is_apart and self._is_bare(last, closing=True)

    def _rank_belief(self, claim: Claim) -> tuple[int, ...]:
        """Best is what the person asked about will do or thinks, in the question's own sense."""
        said, its_topic, names_a_thing = _words(claim), _topic(claim), self._names_a_thing(claim)
        overrules = claim[0].turns or claim[0].role == "conclusion"
        nouns = (t for t in terms(claim) if t.neighbours[0] not in self._names | PRONOUNS)
        points = not self._things.isdisjoint(stems(nouns))
        is_elliptic = overrules and points and not its_topic  # "..., so the tin."
        is_theirs = any(word.removesuffix("'s") in self._subjects for word in said[:2])
        return (
            its_topic == "mind" or is_elliptic,
            its_topic in ("mind", "") or is_theirs,
            not _SEQUEL.at(said) and not self._is_retold(claim),
            is_elliptic or (self._has_sign(said) and (overrules or names_a_thing)),
            names_a_thing,
            claim[0].tokens[0].start if overrules else -1,
        )

    def _rank_fact(self, claim: Claim) -> tuple[int, ...]:
        """Best is what has the question's time, then its verb. The rest only adds to the first."""
        said, its_topic, its_stems = _words(claim), _topic(claim), stems(terms(claim))
        if its_topic == "mind" or claim[0].role == "aside":
            return ()
        names_a_thing = self._names_a_thing(claim)
        is_cleft = "it" in said and len(its_stems) == 1  # "..., but it was Bo."
        corrects = claim[0].turns and names_a_thing and bool(is_cleft or its_stems & self._nouns)
        return (
            names_a_thing and self._has_sign(said),
            bool(its_stems & self._verbs) or corrects,
            self._topic in ("", its_topic) or (names_a_thing and not its_topic),
            names_a_thing and its_topic == self._topic != "",
        )

    def _may_answer(self, claim: Claim) -> bool:
        """Whether it affirms something new. Of a mind, no retelling or other mind does."""
        offered = {t.stem for t in terms(claim) if self._expects_denial or not t.denied}
        if not offered - self._given or all(_is_preamble(clause.words) for clause in claim):
            return False
        if self._asked[:1] in (["where"], ["which"]) and verdict(claim[0].words[2:]) is False:
            return claim[0].words[0] != "the"  # "The tin is empty."
        if self._topic != "mind":
            return True
        acting = [c for c in claim if c.topic == "mind"] or claim[: self._asked[0] != "who"]
        subjects = self._names & {w for c in acting if c.words[2:] for w in c.words[:2]}
        if subjects and self._subjects and subjects.isdisjoint(self._subjects):
            return False
        is_sentence = not (PRONOUNS | AUXILIARIES | self._names).isdisjoint(_words(claim))
        is_long = len(offered) > 4 and _words(claim)[0] not in PREPOSITIONS
        details = len(offered & self._things - self._answer) * (self._wanted <= offered)
        retells = (is_sentence and details > 1) or (is_long and details > 0)
        return _topic(claim) == "mind" or not (retells or _topic(claim) in ("move", "past"))

    def _focus(self, claim: Claim) -> Claim:
        """The claim from "and" with the question's verb on, and without its background."""
        starts = (t for t in terms(claim) if t.neighbours[0] == "and" and t.stem in self._verbs)
        start = 0 if self._asked[:1] == ["who"] else next((t.token.start for t in starts), 0)
        claim = _only(claim, {t for clause in claim for t in clause.tokens if t.start >= start})
        if self._answer_has_background or {"where", "when"}.isdisjoint(self._asked):
            return claim
        kept = _only(claim, {token for clause in claim for token in _foreground(clause)})
        is_placed = self._asked[0] == "when" or _PLACING.within(_words(kept))
        return kept if kept and (is_placed or self._names_a_thing(kept)) else claim

    def _is_bare(self, claim: Claim, *, closing: bool = False) -> bool:
        """Whether it is a mere phrase: "In the old tin" or, at the close, "That is the tin"."""
        said = claim[0].words
        said = said[2:] if closing and said[1:3] == ["is", "the"] else said
        length = len(said) - (said[0] in PREPOSITIONS) - any(w in vocab.ARTICLES for w in said[:2])
        is_plain = (
            not claim[0].role and claim[0].closer != ":" and not topic(said + claim[0].context)
        )
        is_sentence = said[0] in self._names | PRONOUNS and not self._names.issuperset(said)
        is_sentence |= len(claim) > 1 and not self._names_a_thing(claim[:1])  # "Sadly, she..."
        return is_plain and not is_sentence and length <= max(len(self._wanted), 1) + 1

    def _is_retold(self, claim: Claim) -> bool:
        """Whether the story has it word for word, if perhaps with its subject further away."""
        said = _words(claim)
        return is_quoted(said, self._item) or (len(said) > 2 and is_quoted(said[1:], self._item))

    def _names_a_thing(self, claim: Claim) -> bool:
        return not self._things.isdisjoint(stems(terms(claim)))

    def _has_sign(self, said: list[str]) -> bool:
        return any(signs.within(said) for signs in self._signs)


def unexplained(claim: Claim, asked: list[str]) -> Claim:
    """The clauses without concessions, and without reasons unless the question asks for one."""

    def is_reason(clause: Clause) -> bool:
        explains = len(clause.words) > 2 and not _BACKGROUND.at(clause.words)
        explains &= not ALTERNATIVE.at(clause.words) and "why" not in asked
        return clause.role == "reason" and explains

    return [c for c in claim if c.role != "aside" and not is_reason(c)] or claim


def _claims(parts: list[Clause]) -> list[Claim]:
    """A claim is a sentence, or what follows a "but", a "so", a denial or a comma splice.

    One that opens with "or" stays with the claim to which it adds an alternative.
    """
    claims: list[Claim] = []
    for clause in parts:
        previous = claims[-1][-1] if claims else clause
        # "She didn't, so ..." has begun too.
        has_begun = bool(claims and (terms(claims[-1][-3:]) or previous.words[-1] == "not"))
        is_spliced = not clause.role and len(previous.words) > 3 and clause.before == [","]
        is_spliced &= (
            clause.topic == "mind" or clause.words[0] in PRONOUNS
        ) and not clause.supposed
        turns = clause.role in ("turn", "conclusion") or clause.words[0] in _CONTRASTS
        follows_denial = not clause.role and previous.affirmed != previous.tokens
        is_new = (turns or is_spliced or follows_denial or ";" in clause.before) and has_begun
        adds_another = ALTERNATIVE.at(clause.words) and not follows_denial and has_begun
        if not claims or ((is_new or clause.opens_sentence) and not adds_another):
            claims.append([])
        claims[-1].append(clause)
    made = [c for c in claims if not (c[0].asked or c[0].supposed or _NOT_MEANT.within(c[0].words))]
    gives_cases = sum(claim[0].supposed for claim in claims) > 1  # "If..., x. If not, y."
    return made if made or gives_cases else claims


def _foreground(clause: Clause) -> Iterator[Token]:
    """Its tokens up to a word such as "after" or "beside". A "to" ends what "from" began."""
    opener = ""
    for at, token in enumerate(clause.tokens):
        if _BACKGROUND.at(clause.words, at):
            opener = opener or token.text
        elif (opener, token.text) == ("from", "to"):
            opener = ""
        if not opener:
            yield token


def _is_preamble(said: list[str]) -> bool:
    return said in LEAD_IN or said[0] == "let" or (said[0] == "step" and len(said) == 2)


def _only(claim: Claim, tokens: set[Token]) -> Claim:
    return [replace(c, tokens=its) for c in claim if (its := [t for t in c.tokens if t in tokens])]


def _topic(claim: Claim) -> str:
    return topic(_words(claim))


def _words(claim: Claim) -> list[str]:
    return [word for clause in claim for word in (*clause.words, *clause.context)]
