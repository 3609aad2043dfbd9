"""Accuracy and joint score for each suite, probe and split."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, Item, without_errors
from pytest_ntom.stats.intervals import Interval, share_interval


@dataclass(frozen=True, slots=True, kw_only=True)
class ScoreRow:
    """With repeats, every count is summed over them."""

    suite: str
    probe: str
    split: str
    questions: int
    """Those answered: errors are left out."""
    correct: int
    unreadable: int
    errors: int
    stories: int
    """Those with every question answered."""
    joint_correct: int
    interval: Interval
    joint_interval: Interval
    has_joint: bool
    """Whether some story has several questions here, so that the joint score says something."""
    majority_correct: int
    """Right answers for a model that always gives the suite's most frequent answer."""
    audited_correct: int | None = None
    """Right answers by the audited labels, in a suite that has them."""
    repeats: int = 1
    repeat_mean: float | None = None
    repeat_sd: float | None = None

    @property
    def accuracy(self) -> float | None:
        return self.share(self.correct)

    @property
    def joint(self) -> float | None:
        return self.joint_correct / self.stories if self.stories else None

    def share(self, count: int) -> float | None:
        return count / self.questions if self.questions else None


def score(answers: Iterable[Answer]) -> list[ScoreRow]:
    """A row per suite, probe and split: `all` first, then the splits by name."""
    rows = []
    for suite in grouped(answers, lambda answer: answer.item.suite).values():
        for asked in grouped(suite, lambda answer: answer.probe).values():
            whole = whole_stories(asked)
            majority = majority_answers(answer.item for answer in asked)
            audited = all(answer.item.audited for answer in asked)
            rows += [
                _row(split, members, whole, majority, audited)
                for split, members in by_split(asked).items()
            ]
    return rows


def by_split(answers: Sequence[Answer]) -> dict[str, list[Answer]]:
    splits = defaultdict(list)
    for answer in answers:
        for split in set(answer.item.splits) - {ALL}:
            splits[split].append(answer)
    return {ALL: list(answers), **dict(sorted(splits.items()))}


def telling(answer: Answer) -> tuple[str, int]:
    """One story in one repeat: the unit of a joint score."""
    return answer.item.story_id, answer.repeat


def whole_stories(answers: Iterable[Answer]) -> set[tuple[str, int]]:
    """The tellings with every question answered, among one suite's answers under one probe."""
    stories = grouped(without_errors(answers), telling)
    return {key for key, story in stories.items() if len(story) >= story[0].item.story_size}


def majority_answers(items: Iterable[Item]) -> dict[str, str]:
    """By item id, the option at the commonest right position, or the commonest free text."""
    unique = {item.id: item for item in items}.values()
    positions = Counter(i.options.index(i.answer) for i in unique if i.answer in i.options)
    texts = Counter(item.answer for item in unique if not item.options)
    ranked = sorted(positions, key=lambda position: (-positions[position], position))
    text = min(texts, key=lambda text: (-texts[text], text), default="")
    return {
        item.id: next((item.options[at] for at in ranked if at < len(item.options)), text)
        for item in unique
    }


def weakest_split(rows: Iterable[ScoreRow]) -> ScoreRow | None:
    """The least accurate of one suite's splits, or of equals the largest; None if all are equal."""
    splits = [row for row in rows if row.split != ALL and row.questions]
    if len({row.accuracy for row in splits}) < 2:
        return None
    return min(splits, key=lambda row: (row.accuracy, -row.questions))


def probe_spreads(answers: Iterable[Answer]) -> dict[str, float]:
    """By suite, the best probe's accuracy less the worst's, on the questions that all answered."""
    spreads = {}
    for suite, members in grouped(
        without_errors(answers), lambda answer: answer.item.suite
    ).items():
        probes = grouped(members, lambda answer: answer.probe).values()
        shared = set.intersection(*({answer.item.id for answer in asked} for asked in probes))
        if len(probes) > 1 and shared:
            shares = [fmean(a.correct for a in asked if a.item.id in shared) for asked in probes]
            spreads[suite] = max(shares) - min(shares)
    return spreads


def _row(
    split: str,
    asked: Sequence[Answer],
    whole: set[tuple[str, int]],
    majority: dict[str, str],
    audited: bool,
) -> ScoreRow:
    answers = without_errors(asked)
    stories = [story for key, story in grouped(answers, telling).items() if key in whole]
    joints = [(story[0].item, all(answer.correct for answer in story)) for story in stories]
    repeats = [
        fmean(answer.correct for answer in repeat)
        for repeat in grouped(answers, lambda answer: answer.repeat).values()
    ]
    return ScoreRow(
        suite=asked[0].item.suite,
        probe=asked[0].probe,
        split=split,
        questions=len(answers),
        correct=sum(answer.correct for answer in answers),
        unreadable=sum(answer.verdict == "unreadable" for answer in answers),
        errors=len(asked) - len(answers),
        stories=len(stories),
        joint_correct=sum(right for _, right in joints),
        interval=_interval([(answer.item, answer.correct) for answer in answers]),
        joint_interval=_interval(joints),
        has_joint=any(len(story) > 1 for story in stories),
        majority_correct=sum(majority[answer.item.id] == answer.item.answer for answer in answers),
        audited_correct=sum(map(_right_when_audited, answers)) if audited else None,
        repeats=max(len(repeats), 1),
        repeat_mean=fmean(repeats) if len(repeats) > 1 else None,
        repeat_sd=stdev(repeats) if len(repeats) > 1 else None,
    )


def _interval(outcomes: Sequence[tuple[Item, bool]]) -> Interval:
    asked = Counter(item.cluster for item, _ in outcomes)
    right = Counter(item.cluster for item, correct in outcomes if correct)
    distinct = len({item.copy_of or item.id for item, _ in outcomes})
    return share_interval([(right[cluster], asked[cluster]) for cluster in sorted(asked)], distinct)


def _right_when_audited(answer: Answer) -> bool:
    item = answer.item
    if item.audited in ("", item.answer):
        return answer.correct
    return answer.reading == item.audited
