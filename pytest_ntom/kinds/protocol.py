"""What a kind of suite is. Questions, searches and riddles are the built-in ones.

A kind supplies its cases, how one is played against a model, how its records are stored, the
scores that a gate compares, and its part of the report. It holds no state and does no I/O with
models: the Session drives it. Only `load`, `play` and `describe` have no default.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pytest_ntom.core.blocks import Block, Note, Section, counted
from pytest_ntom.core.exhibits import Exhibit
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL
from pytest_ntom.core.limits import Limits
from pytest_ntom.core.requests import Conversation, T
from pytest_ntom.core.run import Run
from pytest_ntom.core.settings import Settings
from pytest_ntom.core.validation import validated
from pytest_ntom.kinds.gating import Floor, GateResult, PairedScore, Pairing, Share
from pytest_ntom.models.backend import Backend
from pytest_ntom.probes.registry import find_probe, repeats

S = TypeVar("S")
"""What a test is given: an item, a riddle."""
R = TypeVar("R")
"""The record of a case: an answer, a game. A frozen dataclass."""


class Context(Protocol):
    """What a kind may ask of the Session."""

    settings: Settings
    limits: Limits

    @property
    def other_suites(self) -> Sequence[str]:
        """The names that kinds have claimed for themselves."""

    def helper(self, spec: str) -> Backend:
        """A model that is not under test, such as a host or a judge."""

    def once(self, key: object, make: Callable[[], T]) -> T:
        """Something that the whole run shares."""


@dataclass(frozen=True, slots=True)
class Subject(Generic[S]):
    id: str
    value: S
    splits: Sequence[str] = ()
    occurrence: int = 0
    """How many earlier subjects of the suite are asked in the very same words."""


@dataclass(frozen=True, slots=True)
class Suite(Generic[S]):
    name: str
    subjects: Sequence[Subject[S]]
    hashes: dict[str, str] = field(default_factory=dict)
    """Of the data behind it, so that changed data never passes for a changed model."""


class Attempt(NamedTuple):
    """How a subject is put to the model. A kind that needs no probe leaves it empty."""

    probe: str = ""
    repeat: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Case(Generic[S]):
    kind: "Kind[S, Any]"
    suite: Suite[S]
    subject: Subject[S]
    attempt: Attempt
    position: int = 0
    """Its place in the run, by which records are ordered."""
    variant: str = ""
    """Tells the models of a run apart, where there are several."""


class Description(NamedTuple):
    """All that the plugin and the gate need to know of a record."""

    suite: str
    id: str
    attempt: Attempt
    passed: bool
    error: str = ""
    """Why the model gave no reply."""
    doubt: str = ""
    """Why its passing shows nothing."""


class Requests(NamedTuple):
    """The most requests that a case makes, more room aside."""

    own: int = 1
    others: int = 0
    """To a host or a judge."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """Part of a report."""

    sections: Sequence[Section] = ()
    figures: Mapping[str, Any] = field(default_factory=dict)
    """Keys for run.json."""
    sheets: Mapping[str, Iterable[str]] = field(default_factory=dict)
    """Further files, by name, that can be rebuilt from the records."""


ReadLines = Callable[[str, Callable[[Any], T]], list[T]]
"""Gives each line of one of a run's JSON Lines files, parsed: none, if it has no such file."""


class Kind(ABC, Generic[S, R]):
    record_type: type[R]
    suites: tuple[str, ...] = ()
    nouns = ("case", "cases")
    failure_noun = "failed case"
    file = ""
    """Where records are stored, if not in a file named after the first suite."""
    cites: tuple[str, ...] = ()
    """The references, in fixtures/sources.yaml, whose method it follows."""
    long = False
    """A case takes many requests in turn, so all of them start at once."""
    repeats = True
    """`Settings.repeat` applies."""

    fixture, method, argument = "probe", "ask", "item"
    """A test plays its case with `fixture.method(model, argument)`."""

    # Cases

    @abstractmethod
    def load(self, source: str | Path, context: Context) -> Suite[S]: ...

    def attempts(self, probes: Sequence[str], settings: Settings) -> list[Attempt]:
        wanted = settings.repeat if self.repeats else 1
        return [Attempt(name, repeat) for name in probes for repeat in repeats(name, wanted)]

    def prompt_versions(self, attempt: Attempt) -> dict[str, int]:
        return {attempt.probe: find_probe(attempt.probe).version} if attempt.probe else {}

    def most_requests(self, case: Case[S], settings: Settings) -> Requests:
        return Requests()

    # Playing

    @abstractmethod
    def play(self, case: Case[S], model: Backend, context: Context) -> Conversation[R]: ...

    def needs_terminal(self, context: Context) -> bool:
        """Whether a person takes part, so that cases must be played one at a time."""
        return False

    def returned(self, record: R) -> object:
        """What the test gets back."""
        return record

    # Records

    @abstractmethod
    def describe(self, record: R) -> Description: ...

    def explain(self, record: R) -> str:
        """A case that didn't pass, in words, in place of a traceback."""
        return repr(record)

    def error_record(self, case: Case[S], cause: str, settings: Settings) -> R | None:
        """For a case that broke off. With None, it is listed as not run."""
        return None

    def files(self, run: Run) -> dict[str, Iterable[str]]:
        records: list[Any] = run.of(self.record_type)
        return {self._file: json_lines(map(asdict, records))} if records else {}

    def restore(self, stored: Mapping[str, Any], read_lines: ReadLines[R]) -> list[R]:
        """The records, from run.json and the files."""
        return read_lines(self._file, partial(validated, self.record_type))

    # Scores

    def fixed_settings(self, baseline: Run) -> list[str]:
        """The settings that must be as in this baseline, beyond those that always must."""
        return []

    def pair(self, baseline: Run, run: Run) -> Pairing:
        """By default, the share of cases passed, with each subject as one unit."""
        before, after = ({d[:3]: d for d in self.descriptions(each)} for each in (baseline, run))
        both = [(d, after[key]) for key, d in before.items() if key in after]
        replied = ((old, new) for old, new in both if not (old.error or new.error))
        scores = [
            PairedScore.of(suite, probe, [(old.id, old.passed, new.passed) for old, new in pairs])
            for (suite, probe), pairs in grouped(replied, lambda p: _row(p[0])).items()
        ]
        lost = counted(len(before) - len(both), *self.nouns)
        return Pairing(scores, [f"{lost} of the baseline did not run."] * (len(both) < len(before)))

    def shares(self, floor: Floor, run: Run) -> Mapping[str, Share | str]:
        """By probe, what the floor is held against, or why there is nothing."""
        if floor.split != ALL or floor.joint:
            return {floor.probe: f"write {floor.suite}=SHARE."}
        scored = (d for d in self.descriptions(run) if d.suite == floor.suite and not d.error)
        return {
            probe: Share("the share passed is", sum(d.passed for d in its), len(its), len(its))
            for (_, probe), its in grouped(scored, _row).items()
        }

    # The report

    def findings(self, run: Run, gate: GateResult | None) -> Findings:
        rows = grouped((d for d in self.descriptions(run) if not d.error), lambda d: d.suite)
        lines: list[Block] = [
            Note(f"{suite}: {sum(d.passed for d in its)} of {len(its)} passed.")
            for suite, its in rows.items()
        ]
        return Findings(sections=[Section(self.nouns[1].capitalize(), lines, lines)])

    def side_by_side(self, runs: Mapping[str, Run]) -> list[Section]:
        return []

    def beside_gate(self, runs: Mapping[str, Run]) -> list[Section]:
        """A baseline and a run side by side, without tests that would rival the gate's."""
        return self.side_by_side(runs)

    def exhibits(self, runs: Mapping[str, Run]) -> Iterable[Exhibit]:
        """Tables and figures for a paper, beyond those of `side_by_side`."""
        return ()

    def joint_sheets(self, runs: Mapping[str, Run]) -> dict[str, Iterable[str]]:
        """Files that go with several runs side by side."""
        return {}

    def descriptions(self, run: Run) -> list[Description]:
        return list(map(self.describe, run.of(self.record_type)))

    @property
    def _file(self) -> str:
        return self.file or f"{self.suites[0]}.jsonl"


def json_lines(records: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    encoder = json.JSONEncoder(default=dict)
    return (encoder.encode(record) + "\n" for record in records)


def _row(description: Description) -> tuple[str, str]:
    return description.suite, description.attempt.probe
