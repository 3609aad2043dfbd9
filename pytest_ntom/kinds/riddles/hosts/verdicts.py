"""How the embedded host answers a question: yes if the evidence says so, or one of three noes.

After any change here, raise `RULES_VERSION` in embedded.py.
"""

from collections.abc import Sequence

from pytest_ntom.kinds.riddles.hosts.evidence import TextModels, nearness, truths
from pytest_ntom.kinds.riddles.hosts.pronouns import resolved
from pytest_ntom.kinds.riddles.hosts.protocol import Guess
from pytest_ntom.kinds.riddles.hosts.unanswerable import assumes_falsely, is_incidental
from pytest_ntom.kinds.riddles.record import Verdict
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.kinds.riddles.statements import affirmed

_SAME_MATTER = 0.55


def verdicts(models: TextModels, questions: Sequence[tuple[Riddle, Guess]]) -> list[Verdict]:
    claims = [(riddle, claim_of(riddle, guess)) for riddle, guess in questions]
    return [
        _verdict(models, riddle, guess, claim, is_true)
        for (_, guess), (riddle, claim), is_true in zip(
            questions, claims, truths(models, claims), strict=True
        )
    ]


def claim_of(riddle: Riddle, question: Guess) -> str:
    # What the story doesn't mention is false. So "Was he not drunk?" is asked as "He was drunk."
    return resolved(affirmed(question.text) or question.text, question.earlier, riddle.opening)


def _verdict(
    models: TextModels, riddle: Riddle, asked: Guess, claim: str, is_true: bool
) -> Verdict:
    if not is_true and assumes_falsely(riddle, asked.text, asked.earlier):
        return "false assumption"
    if not is_true and _is_irrelevant(models, riddle, claim):
        return "not relevant"
    return "yes" if is_true != bool(affirmed(asked.text)) else "no"


def _is_irrelevant(models: TextModels, riddle: Riddle, statement: str) -> bool:
    facts = riddle.facts
    others = max(nearness(models, statement, (*facts.true, *facts.false)), _SAME_MATTER)
    is_listed = nearness(models, statement, facts.irrelevant) > others
    return is_listed or is_incidental(riddle, statement)
