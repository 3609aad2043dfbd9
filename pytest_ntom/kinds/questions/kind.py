"""Questions as a kind of suite."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from pytest_ntom.core.blocks import Section
from pytest_ntom.core.exhibits import Exhibit
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import Answer, Item
from pytest_ntom.core.requests import Conversation
from pytest_ntom.core.run import Run
from pytest_ntom.core.settings import Settings
from pytest_ntom.core.validation import validated
from pytest_ntom.datasets.catalog import load_suite
from pytest_ntom.kinds.answers import answer_line, explain_answer, nested
from pytest_ntom.kinds.gating import Floor, GateResult, Pairing, Share
from pytest_ntom.kinds.protocol import (
    Attempt,
    Case,
    Context,
    Description,
    Findings,
    Kind,
    ReadLines,
    Requests,
    Subject,
    Suite,
    json_lines,
)
from pytest_ntom.kinds.questions import analyses
from pytest_ntom.kinds.questions.exhibits import exhibits
from pytest_ntom.kinds.questions.pairing import pair_answers, read_alike
from pytest_ntom.kinds.questions.scores import ScoreRow, score
from pytest_ntom.kinds.questions.sections import probes, robustness, scores, side_by_side, splits
from pytest_ntom.kinds.questions.sheets import answers_csv, scores_csv
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.models.backend import Backend
from pytest_ntom.models.baselines import Baseline
from pytest_ntom.probes.judge import TRIES, judged
from pytest_ntom.probes.protocol import Asking, answering
from pytest_ntom.probes.registry import find_probe, most_requests
from pytest_ntom.probes.variants import varied

_TABLES = ("scores", "shortcuts", "twins", "flips", "renaming_gaps")


class Questions(Kind[Item, Answer]):
    record_type = Answer
    nouns = ("answer", "answers")
    failure_noun = "wrong answer"
    file = "answers.jsonl"
    cites = ("shapira2024clever",)

    def load(self, source: str | Path, context: Context) -> Suite[Item]:
        loaded = load_suite(source, context.settings, context.other_suites)
        items = varied(loaded.items, loaded.pool, context.settings)
        seen: Counter[object] = Counter()
        subjects = []
        for item in items:
            asked = item.story, item.question, item.options, item.wording
            subjects.append(Subject(item.id, item, item.splits, seen[asked]))
            seen[asked] += 1
        return Suite(loaded.items[0].suite, subjects, loaded.hashes)

    def most_requests(self, case: Case[Item], settings: Settings) -> Requests:
        return Requests(most_requests(case.attempt.probe), TRIES * bool(_judge(case, settings)))

    def play(self, case: Case[Item], model: Backend, context: Context) -> Conversation[Answer]:
        if isinstance(model, Baseline):
            model.study(case.suite.name, (subject.value for subject in case.suite.subjects))
        probe = find_probe(case.attempt.probe)
        # The judge is looked up first, so that a misspelt one costs no request.
        judge = context.helper(spec) if (spec := _judge(case, context.settings)) else None
        answer = yield from answering(probe, _asking(case, context.settings))
        return (yield from judged(answer, judge)) if judge else answer

    def describe(self, record: Answer) -> Description:
        attempt = Attempt(record.probe, record.repeat)
        return Description(record.item.suite, record.item.id, attempt, record.correct, record.error)

    def explain(self, record: Answer) -> str:
        return explain_answer(record)

    def error_record(self, case: Case[Item], cause: str, settings: Settings) -> Answer:
        return _asking(case, settings).failure("", cause)

    def files(self, run: Run) -> dict[str, Iterable[str]]:
        return {self.file: json_lines(map(answer_line, run.answers))}

    def restore(self, stored: Mapping[str, Any], read_lines: ReadLines[Answer]) -> list[Answer]:
        return read_lines(self.file, lambda line: validated(Answer, nested(line)))

    def fixed_settings(self, baseline: Run) -> list[str]:
        scored = any(answer.logprobs for answer in baseline.answers)
        graded = any(not answer.item.options for answer in baseline.answers)
        optional = ["lm_chat_template"] * scored + ["judge"] * graded
        return ["sample", "shuffles", "wordings", "shots", *optional]

    def pair(self, baseline: Run, run: Run) -> Pairing:
        baseline, run, notes = read_alike(baseline, run)
        pairs, pairing = pair_answers(baseline.answers, run)
        pairing.notes += notes
        for paired_scores in _analyses("paired_scores"):
            pairing.scores += paired_scores(pairs)
        return pairing

    def shares(self, floor: Floor, run: Run) -> Mapping[str, Share | str]:
        rows = score(answer for answer in run.answers if answer.item.suite == floor.suite)
        by_probe = grouped(rows, lambda row: row.probe)
        return {probe: _share(floor, probe, its) for probe, its in by_probe.items()}

    def findings(self, run: Run, gate: GateResult | None) -> Findings:
        summary = Summary(run, gate)
        further: list[Findings] = [findings(summary) for findings in _analyses("findings")]
        figures = {name: list(map(asdict, getattr(summary, name))) for name in _TABLES}
        return Findings(
            sections=[
                scores.headline(summary),
                *(section for each in further for section in each.sections),
                splits.splits(summary),
                probes.sensitivity(summary),
                robustness.shortcuts(summary),
                robustness.variants(summary),
            ],
            figures=figures | {key: v for each in further for key, v in each.figures.items()},
            sheets={
                "scores.csv": scores_csv({run.model.spec: summary}),
                "answers.csv": answers_csv(summary.answers),
            },
        )

    def side_by_side(self, runs: Mapping[str, Run]) -> list[Section]:
        summaries = {label: Summary(run) for label, run in runs.items()}
        makers = [side_by_side.side_by_side, *_analyses("side_by_side")]
        return [section for make in makers for section in make(summaries)]

    def beside_gate(self, runs: Mapping[str, Run]) -> list[Section]:
        return side_by_side.beside_gate({label: Summary(run) for label, run in runs.items()})

    def exhibits(self, runs: Mapping[str, Run]) -> Iterable[Exhibit]:
        return exhibits({label: Summary(run) for label, run in runs.items()})

    def joint_sheets(self, runs: Mapping[str, Run]) -> dict[str, Iterable[str]]:
        return {"scores.csv": scores_csv({label: Summary(run) for label, run in runs.items()})}


def _asking(case: Case[Item], settings: Settings) -> Asking:
    probe, repeat = case.attempt
    return Asking(case.subject.value, probe, settings, repeat, case.subject.occurrence)


def _judge(case: Case[Item], settings: Settings) -> str | None:
    return None if case.subject.value.options else settings.judge


def _share(floor: Floor, probe: str, rows: list[ScoreRow]) -> Share | str:
    row = next((row for row in rows if row.split == floor.split), None)
    if row is None:
        names = ", ".join(row.split for row in rows)
        return f"no question of that split ran under {probe}. There are: {names}."
    asked = row.questions + row.errors
    if floor.joint and not row.stories:
        return f"no story had all its questions answered under {probe}."
    if floor.joint:
        return Share(f"{probe} has a joint score of", row.joint_correct, row.stories, asked)
    if not row.questions:
        return f"no question got a reply under {probe}."
    return Share(f"{probe} has", row.correct, row.questions, asked)


@cache
def _analyses(function: str) -> list[Callable[..., Any]]:
    names = sorted(module.name for module in iter_modules(analyses.__path__))
    modules = (import_module(f"{analyses.__name__}.{name}") for name in names)
    return [getattr(module, function) for module in modules if hasattr(module, function)]
