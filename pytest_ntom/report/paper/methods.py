"""A methods paragraph in LaTeX, from what the runs recorded, and the works that it cites."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict

from pytest_ntom.core.blocks import counted
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.run import Run
from pytest_ntom.core.settings import Settings
from pytest_ntom.core.text import latex_text, listed
from pytest_ntom.datasets.published.sources import Reference, reference, sources
from pytest_ntom.kinds.registry import kinds_in
from pytest_ntom.runs.gate import gaps

_SCORING = (
    r"A reply that names no single answer counts as wrong, and a joint score needs every question "
    r"of a story right. Intervals are 95\% Wilson intervals on a sample size that allows for "
    r"questions sharing a story."
)
_TESTS = (
    r"Models are compared by an exact, paired, two-sided sign-flip test with a story and its "
    r"variants as one unit, corrected over all comparisons by Holm's method with Tarone's rule."
)


def methods(runs: Mapping[str, Run]) -> str:
    followed = _cite(map(reference, _followed(runs.values())))
    models = listed(f"{latex_text(label)}{_details(run)}" for label, run in runs.items())
    sentences = [
        f"We evaluated {models} with pytest-ntom{followed and f', following{followed}'}.",
        *_by_run(runs, {label: f"the suites were {_suites(run)}" for label, run in runs.items()}),
        *_by_run(runs, {label: _settings(run) for label, run in runs.items()}),
        *(latex_text(f"For {label}, {gap}") for label, run in runs.items() for gap in gaps(run)),
        _SCORING,
        *[_TESTS] * (len(runs) > 1),
        *_by_run(runs, {label: _software(run) for label, run in runs.items()}),
    ]
    return "\\paragraph{Methods.}\n" + "\n".join(sentences) + "\n"


def references(runs: Iterable[Run]) -> list[Reference]:
    runs = list(runs)
    cited = [each for run in runs for suite in run.data for each in _sources(run, suite)]
    return list({each.key: each for each in [*map(reference, _followed(runs)), *cited]}.values())


def _followed(runs: Iterable[Run]) -> list[str]:
    return [key for kind in kinds_in(*runs) for key in kind.cites]


def _sources(run: Run, suite: str) -> list[Reference]:
    read = run.data.get(suite, {})
    used = (source for source in sources() if any(file.name in read for file in source.files))
    return [each for source in used for each in source.references]


def _by_run(runs: Mapping[str, Run], clauses: Mapping[str, str]) -> Iterator[str]:
    """One sentence for all the runs of which a clause is true."""
    for clause, labels in grouped(clauses, clauses.__getitem__).items():
        if len(labels) == len(runs):
            yield f"{clause[0].upper()}{clause[1:]}."
        else:
            yield f"For {listed(map(latex_text, labels))}, {clause}."


def _details(run: Run) -> str:
    model = run.model
    facts = [
        *(f"served as {name}" for name in model.served),
        *[f"revision {model.revision[:12]}"] * bool(model.revision),
        *[run.settings.dtype] * (model.backend == "hf"),
        *(f"{name} {value}" for name, value in (model.options | model.adapted).items()),
        *[run.started[:10]] * bool(run.started),
    ]
    return f" ({latex_text(', '.join(facts))})" * bool(facts)


def _suites(run: Run) -> str:
    parts = []
    for kind in kinds_in(run):
        for suite, its in grouped(kind.descriptions(run), lambda each: each.suite).items():
            size = max(Counter(each.attempt for each in its).values())
            probes = "/".join(dict.fromkeys(each.attempt.probe for each in its))
            asked = counted(size, *kind.nouns) + f" under {probes}" * bool(probes)
            parts.append(latex_text(f"{suite} ({asked})") + _cite(_sources(run, suite)))
    return listed(parts) or "none"


def _settings(run: Run) -> str:
    usual, own = asdict(Settings()), asdict(run.settings)
    named = ("probes", "seed", "temperature", "dtype")
    changed = [f"{k} = {v}" for k, v in own.items() if v != usual[k] and k not in named]
    heat = run.settings.temperature
    decoding = f"at temperature {heat:g}" if heat else "greedily"
    rest = f"these settings differed from the defaults: {'; '.join(changed)}"
    return latex_text(
        f"questions were answered {decoding} with seed {run.settings.seed}, and "
        + (rest if changed else "all other settings were the defaults")
    )


def _software(run: Run) -> str:
    versions = (f"{package} {version}" for package, version in run.packages.items())
    prompts = (f"{name} {version}" for name, version in run.prompts.items())
    return latex_text(
        f"the software was {listed(versions)}; the prompts' versions were {listed(prompts)}"
    )


def _cite(works: Iterable[Reference]) -> str:
    keys = ",".join(dict.fromkeys(each.key for each in works))
    return rf"~\cite{{{keys}}}" * bool(keys)
