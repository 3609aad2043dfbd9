"""The paper's figures, and whether a run may be held against them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from pytest_ntom.core.items import ALL
from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.run import Run
from pytest_ntom.kinds.questions.scores import ScoreRow

MAJORITY = "most frequent class"


class ScoreKey(NamedTuple):
    suite: str
    probe: str = "mc"
    split: str = ALL
    joint: bool = False


class Layout(NamedTuple):
    """One of the paper's tables or figures."""

    caption: str
    shape: Literal["table", "temperatures", "bars", "best"]
    columns: dict[str, ScoreKey]
    rows: dict[str, dict[str, Any]]
    """Each model's percentages by column."""


@dataclass(frozen=True, slots=True)
class Paper:
    source: str
    questions: dict[str, int]
    aliases: dict[str, str]
    figures: dict[ScoreKey, dict[str, int]]
    """Each model's percentage."""
    layouts: dict[str, Layout]

    def models(self, subject: ScoreKey) -> dict[str, int]:
        return {name: n for name, n in self.figures.get(subject, {}).items() if name != MAJORITY}

    def own_model(self, run: Run) -> str | None:
        """The paper's name for the run's model. What a server calls it counts, not an alias."""
        asked = run.model.spec.removeprefix("openai:").removeprefix("hf:")
        served = run.model.served if run.model.backend == "openai" else []
        names = {self.aliases.get(name, name) for name in served or [asked]}
        known = self.models(ScoreKey("tomi"))
        return names.pop() if len(names) == 1 and names <= known.keys() else None

    def own_figures(self, run: Run, rows: list[ScoreRow]) -> dict[ScoreKey, int]:
        """The figures for this very model, on the suites that it was asked as in the paper."""
        model, settings = self.own_model(run), run.settings
        if model is None or settings.temperature or settings.lm_chat_template or settings.varied:
            return {}
        in_full = {
            (row.suite, row.probe)
            for row in rows
            if row.split == ALL and row.questions >= self.questions.get(row.suite, 0) * row.repeats
        }
        return {
            subject: models[model]
            for subject, models in self.figures.items()
            if model in models and (subject.suite, subject.probe) in in_full
        }


@cache
def paper() -> Paper:
    published = read_fixture("published_scores.yaml")
    layouts = {name: _layout(entry) for name, entry in published["exhibits"].items()}
    figures: dict[ScoreKey, dict[str, int]] = defaultdict(dict)
    for layout in (layouts[name] for name in published["beside_scores"]):
        for model, row in layout.rows.items():
            for column, figure in row.items():
                figures[layout.columns[column]][model] = figure
    source, questions, aliases = (published[key] for key in ("source", "questions", "aliases"))
    return Paper(source, questions, aliases, dict(figures), layouts)


def _layout(entry: dict[str, Any]) -> Layout:
    columns = {str(label): ScoreKey(**subject) for label, subject in entry["columns"].items()}
    rows = {
        model: {column: n for column, n in zip(columns, row, strict=True) if n is not None}
        for model, row in entry["rows"].items()
    }
    return Layout(entry["caption"], entry.get("shape", "table"), columns, rows)
