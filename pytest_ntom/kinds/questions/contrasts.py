"""Paired tests between models: which differences in their scores are more than chance.

It is the gate's test, made two-sided. All pairs of models and all their scores are one family, so
equal models are called different anywhere at most 5% of the time.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from pytest_ntom.core.items import Answer, without_errors
from pytest_ntom.kinds.gating import LEVEL, PairedScore
from pytest_ntom.kinds.questions.pairing import AnswerPair, paired_scores
from pytest_ntom.stats.intervals import Interval, difference_interval


@dataclass(frozen=True, slots=True, kw_only=True)
class Contrast:
    """One score of two models, over the questions that both answered."""

    first: str
    second: str
    suite: str
    probe: str
    split: str
    measure: str
    """`accuracy` or, for a whole suite, `joint`."""
    pairs: int
    """Questions or, for a joint score, stories."""
    first_share: float
    second_share: float
    interval: Interval
    """For `difference`. It leaves out zero exactly if the difference is significant."""
    p: float
    adjusted_p: float

    @property
    def difference(self) -> float:
        return self.first_share - self.second_share

    @property
    def significant(self) -> bool:
        return self.adjusted_p <= LEVEL

    @property
    def ranked(self) -> tuple[str, str]:
        """The model that is ahead, and the other."""
        return (self.first, self.second) if self.difference >= 0 else (self.second, self.first)


def contrasts(answers: Mapping[str, Iterable[Answer]]) -> list[Contrast]:
    """From each model's answers: every two models, on each suite, probe and split they share.

    The prompts may differ, so that one model can be compared under two of them.
    """
    from pytest_ntom.stats.signflip import SignFlip, adjusted_p_values  # It imports numpy.

    replied = {
        model: {answer.asked: answer for answer in without_errors(its)}
        for model, its in answers.items()
    }
    numbers: dict[object, int] = {}
    tests: list[SignFlip] = []
    found = []
    for first, second in combinations(replied, 2):
        theirs = replied[second]
        pairs = [AnswerPair(theirs[key], a) for key, a in replied[first].items() if key in theirs]
        numbers.clear()
        for score in paired_scores(pairs):
            number = numbers.setdefault(score.evidence, len(tests))
            if number == len(tests):
                tests.append(SignFlip(score.gains.values(), two_sided=True))
            found.append((first, second, score, number))
    adjusted = adjusted_p_values(tests)
    return [
        _contrast(first, second, score, tests[number].p, adjusted[number])
        for first, second, score, number in found
    ]


def _contrast(first: str, second: str, score: PairedScore, p: float, adjusted_p: float) -> Contrast:
    pairs, lead = score.pairs.total(), score.gains.total()
    low, high = difference_interval((score.gains[key], size) for key, size in score.pairs.items())
    # The test is exact and corrected, and the interval is neither, so the interval gives way.
    if adjusted_p > LEVEL:
        low, high = min(low, 0.0), max(high, 0.0)
    elif lead > 0:
        low = max(low, 1 / pairs)
    else:
        high = min(high, -1 / pairs)
    return Contrast(
        first=first,
        second=second,
        suite=score.suite,
        probe=score.probe,
        split=score.split,
        measure=score.measure,
        pairs=pairs,
        first_share=(score.before + lead) / pairs,
        second_share=score.before / pairs,
        interval=(low, high),
        p=p,
        adjusted_p=adjusted_p,
    )
