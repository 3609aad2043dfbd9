"""What the wording of the prompt does to a model's accuracy, and to the order of several models."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, permutations
from statistics import fmean
from typing import NamedTuple, TypeAlias

from pytest_ntom.core.blocks import (
    Cell,
    Finding,
    Note,
    Section,
    Selection,
    estimate,
    percent,
    table,
)
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, by_suite_and_probe, without_errors
from pytest_ntom.datasets.published.measures import outcomes, question_id, share
from pytest_ntom.kinds.gating import LEVEL, shown_difference, shown_p
from pytest_ntom.kinds.protocol import Findings
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.stats.intervals import Interval, difference_interval

Worded: TypeAlias = Mapping[tuple[str, int, int], Sequence[Answer]]
"""By question, option order and repeat, the answer under each wording in turn."""

_TITLE = "Wordings"
_LABELS = ("Suite", "Probe", "Model")
_KEY = Note(
    "Accuracy under each wording, from number 0. Spread: the best less the worst, in points. "
    "A small p says that chance among the stories would not give such a gap.",
    "quiet",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class WordingEffect:
    """Over the questions that were answered in every wording."""

    suite: str
    probe: str
    questions: int
    accuracies: dict[int, float]
    intervals: dict[int, Interval]
    spread: float
    p_value: float
    """Of the clearest gap between two wordings, corrected for the number of pairs."""


class _Lead(NamedTuple):
    told: str
    is_clear: bool
    """Its interval lies above zero."""


def effects(answers: Iterable[Answer]) -> list[WordingEffect]:
    return list(map(_effect, _reworded(answers).values()))


def findings(summary: Summary) -> Findings:
    reworded = _reworded(summary.answers).values()
    found = list(map(_effect, reworded))
    if not found:
        return Findings()
    entries = [
        f"{summary.name(each.suite, each.probe)} {100 * each.spread:.1f} "
        f"({percent(min(each.accuracies.values()))} to {percent(max(each.accuracies.values()))}) "
        f"p {shown_p(each.p_value)}"
        for each in sorted(found, key=lambda each: -each.spread)
    ]
    matters = any(each.p_value <= LEVEL for each in found)
    brief = Finding("Wording spread", entries, "warn" if matters else "plain", lines=3)
    section = Section(_TITLE, [table(map(_row, reworded), _LABELS), _KEY], [brief])
    return Findings(sections=[section], figures={"wordings": list(map(asdict, found))})


def side_by_side(runs: Mapping[str, Summary]) -> list[Section]:
    suites: dict[tuple[str, str], dict[str, Worded]] = {}
    for label, summary in runs.items():
        for key, worded in _reworded(summary.answers).items():
            suites.setdefault(key, {})[label] = worded
    if not suites:
        return []
    rows = [_row(worded, label) for its in suites.values() for label, worded in its.items()]
    verdicts = [_order(*key, models) for key, models in suites.items() if len(models) > 1]
    numbered = [name for row in rows for name in row if name.isdigit()]
    brief = table(rows, _LABELS, _TITLE, without=["Questions", *numbered])
    return [Section(_TITLE, [table(rows, _LABELS), _KEY, *verdicts], [brief, *verdicts])]


def _reworded(answers: Iterable[Answer]) -> dict[tuple[str, str], Worded]:
    """By suite and probe. Where no prompt changed, a spread of 0 would say nothing."""
    found: dict[tuple[str, str], Worded] = {}
    for key, asked in by_suite_and_probe(answers).items():
        wordings = len({answer.item.wording for answer in asked})
        if wordings == 1:
            continue
        replied = sorted(without_errors(asked), key=lambda a: a.item.wording)
        copies = grouped(replied, lambda a: (question_id(a.item), a.item.shuffle, a.repeat))
        whole = {question: its for question, its in copies.items() if len(its) == wordings}
        if any(len({answer.prompt for answer in its}) > 1 for its in whole.values()):
            found[key] = whole
    return found


def _columns(worded: Worded) -> dict[int, Sequence[Answer]]:
    """Each wording's answers, to the same questions in the same order."""
    return {column[0].item.wording: column for column in zip(*worded.values(), strict=True)}


def _effect(worded: Worded) -> WordingEffect:
    from pytest_ntom.stats.signflip import SignFlip, adjusted_p_values  # It loads numpy.

    columns = _columns(worded)
    shares = {number: share("", ALL, outcomes(its))[0] for number, its in columns.items()}
    accuracies = {number: measure.value for number, measure in shares.items()}
    pairs = combinations(columns.values(), 2)
    tests = [SignFlip(_gains(*pair).values(), two_sided=True) for pair in pairs]
    first = next(iter(worded.values()))[0]
    return WordingEffect(
        suite=first.item.suite,
        probe=first.probe,
        questions=shares[first.item.wording].count,
        accuracies=accuracies,
        intervals={number: measure.interval for number, measure in shares.items()},
        spread=max(accuracies.values()) - min(accuracies.values()),
        p_value=min(adjusted_p_values(tests)),
    )


def _gains(ours: Sequence[Answer], theirs: Sequence[Answer]) -> Counter[str]:
    gains: Counter[str] = Counter()
    for one, other in zip(ours, theirs, strict=True):
        gains[one.item.cluster] += one.correct - other.correct
    return gains


def _row(worded: Worded, model: str = "") -> dict[str, Cell | str]:
    effect = _effect(worded)
    row: dict[str, Cell | str] = {"Suite": effect.suite, "Probe": effect.probe, "Model": model}
    whose = ", ".join(filter(None, map(str, row.values())))
    row["Questions"] = f"{effect.questions:,}"
    row["Spread"] = Cell(
        f"{100 * effect.spread:.1f}", tone="warn" if effect.p_value <= LEVEL else "plain"
    )
    row["p"] = shown_p(effect.p_value)
    for number, answers in _columns(worded).items():
        link = Selection(f"Answers under wording {number}: {whose}", answers, model)
        row[str(number)] = estimate(effect.accuracies[number], effect.intervals[number], link=link)
    return row


def _order(suite: str, probe: str, models: Mapping[str, Worded]) -> Note:
    """Whether two models swap places, on the questions that all were asked in the same words."""
    first, *others = models.values()
    shared = [
        question
        for question, its in first.items()
        if all(_prompts(other.get(question, ())) == _prompts(its) for other in others)
    ]
    name = f"{suite} ({probe})"
    if not shared:
        return Note(f"{name}: the runs share no wordings, so their order can't be checked.", "warn")
    columns = {label: _columns({q: its[q] for q in shared}) for label, its in models.items()}
    leads = {
        (one, other): _lead(columns[one], columns[other]) for one, other in permutations(columns, 2)
    }
    swaps = {
        f"{one} {ours.told}, and {other} {theirs.told}": ours.is_clear and theirs.is_clear
        for one, other in combinations(columns, 2)
        if (ours := leads[one, other]) and (theirs := leads[other, one])
    }
    if clear := [told for told, is_clear in swaps.items() if is_clear]:
        return Note(f"{name}: the order does not survive the wordings. {'; '.join(clear)}.", "warn")
    if swaps:
        return Note(f"{name}: the order changes, but that may be chance. {'; '.join(swaps)}.")
    means = {
        label: fmean(answer.correct for column in its.values() for answer in column)
        for label, its in columns.items()
    }
    ranks = grouped(sorted(means, key=lambda label: -means[label]), means.__getitem__).values()
    order = " > ".join(" = ".join(tied) for tied in ranks)
    return Note(f"{name}: the order survives every wording: {order}.")


def _lead(
    ours: Mapping[int, Sequence[Answer]], theirs: Mapping[int, Sequence[Answer]]
) -> _Lead | None:
    """One model's largest lead over another, if it ever leads."""
    gains = {number: _gains(ours[number], theirs[number]) for number in ours}
    best = max(gains, key=lambda number: gains[number].total())
    if gains[best].total() <= 0:
        return None
    sizes = Counter(answer.item.cluster for answer in ours[best])
    interval = difference_interval((gains[best][cluster], n) for cluster, n in sizes.items())
    points = 100 * gains[best].total() / sizes.total()
    told = f"leads by {points:.1f} points {shown_difference(interval)} under wording {best}"
    return _Lead(told, interval[0] > 0)


def _prompts(answers: Iterable[Answer]) -> list[tuple[int, str]]:
    return [(answer.item.wording, answer.prompt) for answer in answers]
