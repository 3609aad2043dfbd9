"""Matches a run's answers with its baseline's, question by question, and names what differs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pytest_ntom.core.blocks import counted
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import Answer, by_suite_and_probe, without_errors
from pytest_ntom.core.run import Run
from pytest_ntom.core.text import some
from pytest_ntom.kinds.gating import (
    MOST_LOST,
    Flip,
    PairedScore,
    Pairing,
    unfit_baseline,
    why_not_run,
)
from pytest_ntom.kinds.questions.scores import by_split, telling, whole_stories
from pytest_ntom.probes.rereading import USER, reread

_MOST_UNREADABLE = 0.8
"""Released runs don't say which replies were cut off, only that they were unreadable."""


class AnswerPair(NamedTuple):
    """The same item and prompt, with a reply in both runs."""

    before: Answer
    after: Answer


def read_alike(baseline: Run, run: Run) -> tuple[Run, Run, list[str]]:
    """Both runs as today's reader reads them, and what that changed. Either may be an old one.

    The user's verdicts in a baseline count only against a run that has some too. Otherwise the
    very replies that the user had passed would be taken for a regression.
    """
    is_by_rules = not any(answer.judge for answer in run.answers)
    runs, notes = [], []
    for name, each in (("The baseline", baseline), ("This run", run)):
        stored = each.answers
        today = [
            reread(replace(answer, judge="") if is_by_rules and answer.judge == USER else answer)
            for answer in stored
        ]
        runs.append(replace(each, records=today))
        if count := sum(old.verdict != new.verdict for old, new in zip(stored, today, strict=True)):
            changed = counted(count, "verdict")
            notes.append(f"{name} was read again by today's rules, which changed {changed}.")
    return runs[0], runs[1], notes


def pair_answers(old: Sequence[Answer], run: Run) -> tuple[list[AnswerPair], Pairing]:
    new = {_key(answer): answer for answer in run.answers}
    pairs, unpaired = [], []
    for before in old:
        after = new.pop(_key(before), None)
        if after is None:
            unpaired.append((before, "missing"))
        elif _content(before) != _content(after):
            unpaired.append((before, "changed"))
        elif "error" in (before.verdict, after.verdict):
            continue  # The gate names errors, whatever their kind.
        elif before.prompt != after.prompt:
            unpaired.append((before, "prompt"))
        else:
            pairs.append(AnswerPair(before, after))
    scores = list(paired_scores(pairs))
    pairing = Pairing(scores, faults=list(_outages(old)), flips=list(_flips(pairs)))
    groups = grouped(unpaired, lambda entry: (*_row(entry[0]), entry[1]))
    for (suite, probe, why), entries in groups.items():
        questions = _questions(answer for answer, _ in entries)
        said = {
            "missing": f"{questions} of the baseline did not run: {why_not_run(run, suite, probe)}",
            "changed": f"the story, options or answer of {questions} changed",
            "prompt": f"the prompt of {questions} changed",
        }[why]
        pairing.differences.append(f"{suite} ({probe}): {said}.")
    known = set(map(_row, old))
    pairing.notes += [
        f"{suite} ({probe}): not in the baseline, so not compared: {_questions(added)}."
        if (suite, probe) in known
        else f"{suite} ({probe}) is not gated: it is not in the baseline."
        for (suite, probe), added in grouped(new.values(), _row).items()
    ]
    return pairs, pairing


def paired_scores(pairs: Sequence[AnswerPair]) -> Iterator[PairedScore]:
    """Every suite, probe and split, and each suite's joint score."""
    for (suite, probe), group in grouped(pairs, lambda pair: _row(pair.after)).items():
        was_right = {(old.item.id, old.repeat): old.correct for old, _ in group}
        answers = [new for _, new in group]
        whole = whole_stories(answers)
        stories = [story for key, story in grouped(answers, telling).items() if key in whole]
        for split, members in by_split(answers).items():
            outcomes = (
                (new.item.cluster, was_right[new.item.id, new.repeat], new.correct)
                for new in members
            )
            yield PairedScore.of(suite, probe, outcomes, split=split)
        if any(len(story) > 1 for story in stories):
            joints = (
                (
                    story[0].item.cluster,
                    all(was_right[new.item.id, new.repeat] for new in story),
                    all(new.correct for new in story),
                )
                for story in stories
            )
            yield PairedScore.of(suite, probe, joints, measure="joint")


def _outages(baseline: Iterable[Answer]) -> Iterator[str]:
    """A baseline that scored low for want of replies would let any model pass."""
    for (suite, probe), answers in by_suite_and_probe(without_errors(baseline)).items():
        unreadable = [answer for answer in answers if answer.verdict == "unreadable"]
        lost = sum(a.ending != "" or not (a.reply.strip() or a.logprobs) for a in unreadable)
        if lost > MOST_LOST * len(answers):
            cause = f"{lost} of {len(answers)} replies were empty, cut off, filtered or refused"
        elif len(unreadable) > _MOST_UNREADABLE * len(answers):
            cause = f"{len(unreadable)} of {len(answers)} replies were unreadable"
        else:
            continue
        yield unfit_baseline(f"{suite} ({probe})", cause)


def _flips(pairs: Iterable[AnswerPair]) -> Iterator[Flip]:
    for before, after in pairs:
        if before.correct and not after.correct:
            yield Flip(
                suite=after.item.suite,
                probe=after.probe,
                id=after.item.id,
                repeat=after.repeat,
                splits=after.item.splits,
                question=after.item.question,
                before=before.reading or before.item.answer,
                after=after.reading,
                before_reply="\n\n".join(filter(None, [before.reply, before.follow_up])),
            )


def _row(answer: Answer) -> tuple[str, str]:
    return answer.item.suite, answer.probe


def _key(answer: Answer) -> tuple[str, str, str, int]:
    return answer.item.suite, answer.item.id, answer.probe, answer.repeat


def _content(answer: Answer) -> tuple[object, ...]:
    return answer.item.story, answer.item.question, answer.item.options, answer.item.answer


def _questions(answers: Iterable[Answer]) -> str:
    return some(list(dict.fromkeys(answer.item.id for answer in answers)), "question")
