"""Whole runs without pytest."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from pytest_ntom.core.errors import NtomError, Unavailable, unknown
from pytest_ntom.core.limits import Limits
from pytest_ntom.core.requests import Model
from pytest_ntom.core.run import NotRun
from pytest_ntom.core.settings import Settings
from pytest_ntom.datasets.catalog import suite_or_file
from pytest_ntom.kinds.protocol import Case
from pytest_ntom.kinds.registry import kind_of_suite
from pytest_ntom.models.backend import RemoteBackend
from pytest_ntom.report.publishing import publish
from pytest_ntom.result import Result
from pytest_ntom.runs.floors import parse_floor
from pytest_ntom.runs.folders import withdraw_verdict
from pytest_ntom.runs.plan import Plan, find_models_file, split_specs
from pytest_ntom.runs.recording import Entry
from pytest_ntom.runs.session import Session

Name: TypeAlias = str | PathLike[str]


class Options(TypedDict, total=False):
    """Each means what the option of the same name means. `floors` is `--ntom-min`."""

    riddles: Iterable[Name]
    models: Name | None
    concurrency: int
    timeout: float
    retries: int
    budget: int | None
    cache: Name | None
    fresh: bool
    dry_run: bool
    report: Name | None
    baseline: Name | None
    floors: Iterable[str]
    strict: bool
    tolerance: float
    overlap: bool


def evaluate(
    model: str | Model | Any,
    suites: Name | Iterable[Name],
    settings: Settings | None = None,
    *,
    tokenizer: Any = None,
    **options: Unpack[Options],
) -> Result:
    """Runs suites, by name or as item files, on one model. Bad input raises NtomError.

    The model is a `--model` spec, an object of your own, or a transformers model in memory,
    which may come with its `tokenizer`.
    """
    if isinstance(model, str) and len(split_specs(model)) > 1:
        raise NtomError(f"{model!r} names several models. Pass them to evaluate_each.")
    results, failure = _run({"": model}, suites, _plan([model], settings, options), tokenizer)
    if failure:
        raise NtomError(failure)
    return next(iter(results.values()))


def evaluate_each(
    subjects: str | Iterable[str | Model],
    /,
    suites: Name | Iterable[Name],
    settings: Settings | None = None,
    **options: Unpack[Options],
) -> dict[str, Result]:
    """As `--model a,b,c`: each model's result by its name. One that fails is left incomplete."""
    given = list(split_specs(subjects) if isinstance(subjects, str) else subjects)
    variants = {m if isinstance(m, str) else f"model{n}": m for n, m in enumerate(given)}
    if not variants:
        raise NtomError("No model was named. Name one, such as 'baseline:random'.")
    return _run(variants, suites, _plan(given, settings, options))[0]


def _plan(models: Iterable[object], settings: Settings | None, options: Options) -> Plan:
    given: dict[str, Any] = dict(options)
    for name in given.keys() - Options.__annotations__.keys():
        raise TypeError(unknown("keyword", name, Options.__annotations__))
    paths = {n: Path(p) for n in ("cache", "report", "baseline", "models") if (p := given.get(n))}
    if "report" in paths:
        withdraw_verdict(paths["report"], paths.get("baseline"))
    settings = settings or Settings()
    if riddles := tuple(map(str, _names(given.get("riddles", ())))):
        settings = replace(settings, riddles=riddles)
    return Plan(
        specs=tuple(model for model in models if isinstance(model, str)),
        settings=settings,
        limits=Limits(**_only(given, "concurrency", "timeout", "retries", "budget")),
        models_file=find_models_file(paths.get("models")),
        floors=tuple(parse_floor(str(floor)) for floor in _names(given.get("floors", ()))),
        **_only(paths, "cache", "report", "baseline"),
        **_only(given, "fresh", "dry_run", "strict", "tolerance", "overlap"),
    )


def _run(
    models: Mapping[str, Any], suites: Name | Iterable[Name], plan: Plan, tokenizer: Any = None
) -> tuple[dict[str, Result], str]:
    """The results, and any bad input that stopped a model."""
    with Session(plan) as session:
        # Every suite is read first, so that a fault in the last costs no request.
        sources = [suite_or_file(name) for name in _names(suites)]
        if not sources:
            raise NtomError("No suite was named. Name one, such as 'fresh'.")
        cases = {variant: _cases(session, sources, variant) for variant in models}
        session.display.say(session.select([case for its in cases.values() for case in its]))
        ready = {}
        for variant, model in models.items():
            try:
                ready[variant] = session.adopt(model, variant, tokenizer)
            except NtomError as error:
                session.recorder.entries.append(
                    Entry(variant=variant, stop=str(error), bad_input=True)
                )
        for variant, model in ready.items():
            if isinstance(model, RemoteBackend):
                session.expect(cases[variant], model)
        for variant, model in ready.items():
            if not isinstance(model, RemoteBackend):
                session.expect(cases[variant], model)
            _play(session, sorted(cases[variant], key=lambda case: case.kind.long), model)
            session.release(model)
    conclusions = session.conclude()
    publication = publish(session, conclusions)
    failure = next((e.stop for e in session.recorder.entries if e.bad_input), publication.problem)
    results = {label: Result(c.run, c.gate, plan.dry_run) for label, c in conclusions.items()}
    return results, failure


def _cases(session: Session, sources: Iterable[str | Path], variant: str) -> list[Case[Any]]:
    cases = []
    positions = count()
    for source in sources:
        kind, attempts = kind_of_suite(source), session.attempts(source)
        try:
            suite = session.suite(source)
        except Unavailable as error:
            session.recorder.entries += [
                Entry(
                    variant=variant,
                    position=next(positions),
                    not_run=NotRun(str(source), probe, str(error)),
                )
                for probe, _ in attempts
            ]
            continue
        session.offer(suite, attempts)
        cases += [
            Case(kind, suite, subject, attempt, next(positions), variant)
            for attempt in attempts
            for subject in suite.subjects
        ]
    return cases


def _play(session: Session, cases: Iterable[Case[Any]], model: Model) -> None:
    for case in cases:
        try:
            session.play(case, model)
            entry = session.entry(case)
        except NtomError as error:
            entry = session.entry(case, error)
        session.recorder.entries.append(entry)
        if entry.stop:
            return


def _names(given: Name | Iterable[Name]) -> list[Name]:
    return [given] if isinstance(given, str | PathLike) else list(dict.fromkeys(given))


def _only(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}
