"""Searches as a kind of suite."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from pytest_ntom.core.blocks import Section
from pytest_ntom.core.errors import NoReply
from pytest_ntom.core.items import Answer, Item
from pytest_ntom.core.requests import Conversation
from pytest_ntom.core.run import Run
from pytest_ntom.core.settings import Settings
from pytest_ntom.core.validation import validated
from pytest_ntom.kinds.answers import (
    answer_line,
    exchange,
    explain_answer,
    item_line,
    nested,
    titled,
)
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
)
from pytest_ntom.kinds.search.record import DEEP_SUITE, SUITE, Search
from pytest_ntom.kinds.search.sections import counterexamples, evidence, side_by_side
from pytest_ntom.models.backend import Backend
from pytest_ntom.probes.protocol import Asking, answering
from pytest_ntom.probes.registry import find_probe, most_requests

_ORDERS = [f"order/{order}" for order in (1, 2, 3, 4)]


class Searches(Kind[str, Search]):
    """A find says nothing about accuracy, so only a strict gate looks at searches."""

    record_type = Search
    suites = (SUITE, DEEP_SUITE)
    nouns = ("search", "searches")
    failure_noun = "counterexample"
    long = True
    repeats = False
    method, argument = "search", "story_kind"

    def load(self, source: str | Path, context: Context) -> Suite[str]:
        from pytest_ntom.world.story_kinds import KINDS

        kinds = KINDS if source == SUITE else _ORDERS
        return Suite(str(source), [Subject(kind.replace("/", "-"), kind, [kind]) for kind in kinds])

    def most_requests(self, case: Case[str], settings: Settings) -> Requests:
        return Requests(settings.search * most_requests(case.attempt.probe))

    def play(self, case: Case[str], model: Backend, context: Context) -> Conversation[Search]:
        # These import Hypothesis.
        from pytest_ntom.kinds.search.climb import climb
        from pytest_ntom.kinds.search.hunt import search

        probe, settings = find_probe(case.attempt.probe), context.settings

        def ask(item: Item) -> Conversation[Answer]:
            answer = yield from answering(probe, Asking(item, probe.name, settings))
            if answer.verdict == "error":  # What follows would depend on the missing reply.
                raise NoReply(answer.error)
            return answer

        run = search if case.suite.name == SUITE else partial(climb, depths=settings.depth)
        return run(case.subject.value, probe.name, ask, budget=settings.search, seed=settings.seed)

    def returned(self, record: Search) -> Answer | None:
        return record.found

    def describe(self, record: Search) -> Description:
        attempt = Attempt(record.probe)
        return Description(record.suite, record.kind, attempt, not record.found, doubt=record.doubt)

    def explain(self, record: Search) -> str:
        parts = [titled(*part) for part in evidence(record)]
        return "\n".join([explain_answer(record.found), *parts]) if record.found else ""

    def files(self, run: Run) -> dict[str, Iterable[str]]:
        """The searches themselves are in run.json. This file lets their finds be asked again."""
        if not (items := _counterexamples(run.of(Search))):
            return {}
        from pytest_ntom.datasets.userfiles import dump_items

        answers = (x for search in run.of(Search) for x in (search.found, search.twin) if x)
        notes: dict[str, dict[str, Any]] = {}
        for answer in answers:
            if answer.item in items:
                replies = notes.setdefault(answer.item.id, {"asked": {}})["asked"]
                replies[answer.probe] = {
                    title.lower(): text for title, text in exchange(answer).items()
                }
        return {"counterexamples.yaml": [dump_items(items, ".yaml", notes)]}

    def restore(self, stored: Mapping[str, Any], read_lines: ReadLines[Search]) -> list[Search]:
        rows = [
            row | {key: nested(row[key]) for key in ("found", "twin") if row.get(key)}
            for row in stored["searches"]
        ]
        return [validated(Search, row) for row in rows]

    def pair(self, baseline: Run, run: Run) -> Pairing:
        return Pairing()

    def shares(self, floor: Floor, run: Run) -> Mapping[str, Share | str]:
        return {floor.probe: "a search has no score. To fail on a find, use --ntom-strict."}

    def findings(self, run: Run, gate: GateResult | None) -> Findings:
        searches = run.of(Search)
        return Findings(
            sections=[counterexamples(searches, alone=not run.answers)],
            figures={"searches": list(map(_row, searches))},
        )

    def side_by_side(self, runs: Mapping[str, Run]) -> list[Section]:
        searched = {label: its for label, run in runs.items() if (its := run.of(Search))}
        return [side_by_side(searched)]


def _row(search: Search) -> dict[str, Any]:
    return {field.name: getattr(search, field.name) for field in fields(search)} | {
        "found": search.found and answer_line(search.found),
        "twin": search.twin and answer_line(search.twin),
        "controls": list(map(item_line, search.controls)),
    }


def _counterexamples(searches: Iterable[Search]) -> list[Item]:
    """Two searches may end at the same story, or give two stories the same ids."""
    items: dict[str, Item] = {}
    for number, search in enumerate(searches, start=1):
        story = [*search.controls, *(x.item for x in (search.found, search.twin) if x)]
        if any(items.get(item.id, item) != item for item in story):
            story = [
                replace(item, id=f"{item.id}-{number}", story_id=f"{item.story_id}-{number}")
                for item in story
            ]
        items |= {item.id: item for item in story}
    return list(items.values())
