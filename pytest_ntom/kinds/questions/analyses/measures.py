"""The measures that a published suite declares as its authors', beside published figures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from pytest_ntom.core.blocks import Block, Cell, Finding, Note, Section, estimate, table
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, by_suite_and_probe, without_errors
from pytest_ntom.core.resources import read_fixture
from pytest_ntom.datasets.published.measures import Measure
from pytest_ntom.datasets.published.sources import published_suites
from pytest_ntom.kinds.protocol import Findings
from pytest_ntom.kinds.questions.summary import Summary

_TITLE = "Authors' measures"
_BRIEF_LINES = 8
_LABELS = ("Suite", "Measure", "Split", "Probe")

Measured: TypeAlias = dict[tuple[str, str], list[Measure]]
"""By suite and probe, for the suites that declare any."""


class _Line(NamedTuple):
    suite: str
    probe: str
    measure: Measure
    cells: dict[str, Cell]
    """By the label of each run."""

    def row(self, with_probe: bool) -> dict[str, Cell | str]:
        names = self.suite, self.measure.name, self.measure.split, self.probe * with_probe
        others = published(self.suite, self.measure)
        return {
            **dict(zip(_LABELS, names, strict=True)),
            "Count": f"{self.measure.count:,}" * (len(self.cells) == 1),
            **{label or "Score": cell for label, cell in self.cells.items()},
            # Marked, since a run's own model may have the same name.
            **{f"{who} (published)": str(figure) for who, figure in others.items()},
        }


def measured(answers: Iterable[Answer]) -> Measured:
    found = {}
    for (suite, probe), its in by_suite_and_probe(without_errors(answers)).items():
        entry = published_suites().get(suite)
        if entry and (declared := getattr(entry.reader, "measures", None)):
            found[suite, probe] = list(declared(its))
    return {key: measures for key, measures in found.items() if measures}


def findings(summary: Summary) -> Findings:
    found = measured(_of_published_sets(summary))
    if not found:
        return Findings()
    listed = [
        {"suite": suite, "probe": probe, **asdict(measure)}
        for (suite, probe), measures in found.items()
        for measure in measures
    ]
    return Findings(sections=[_section({"": (summary, found)})], figures={"measures": listed})


def side_by_side(runs: Mapping[str, Summary]) -> list[Section]:
    section = _section(
        {label: (each, measured(_of_published_sets(each))) for label, each in runs.items()}
    )
    if not section.blocks:
        return []
    key = Note(f"{_TITLE}, of {' / '.join(runs)}:", "quiet")
    return [replace(section, brief=[key, *section.brief] if section.brief else [])]


def published(suite: str, measure: Measure) -> dict[str, float]:
    """The percentages that others got on this measure, by who they are."""
    return {
        entry["who"]: figures["splits"][measure.split]
        for entry in _context().get(suite, {}).get("published", ())
        for figures in entry["figures"]
        if figures.get("measure", measure.name) == measure.name
        and measure.split in figures["splits"]
    }


def _of_published_sets(summary: Summary) -> list[Answer]:
    """A user's own suite may have a published one's name, but not its files."""
    published = {suite for suite, files in summary.run.data.items() if "items" not in files}
    return [answer for answer in summary.answers if answer.item.suite in published]


def _section(runs: Mapping[str, tuple[Summary, Measured]]) -> Section:
    """With a column for each run. A run on its own has no label."""
    lines: dict[tuple[str, str, str, str], _Line] = {}
    for label, (summary, found) in runs.items():
        for (suite, probe), measures in found.items():
            splits = {row.split for row in summary.by_suite_and_probe[suite, probe]}
            for measure in measures:
                blank = _Line(suite, probe, measure, dict.fromkeys(runs, Cell("-")))
                line = lines.setdefault((suite, probe, measure.name, measure.split), blank)
                # A measure's split may be none of the suite's, as a mean over several is not.
                split = measure.split if measure.split in splits else ALL
                link = {"suite": suite, "probe": probe, "split": split}
                link |= {"model": label} if label else {}
                line.cells[label] = estimate(measure.value, measure.interval, link=link)
    several = len({probe for summary, _ in runs.values() for probe in summary.probes}) > 1
    main = [line for line in lines.values() if line.measure.headline]
    blocks: list[Block] = [table((line.row(several) for line in main), _LABELS)] * bool(main)
    for suite, its in grouped(lines.values(), lambda line: line.suite).items():
        rows, title = (line.row(several) for line in its), f"{suite} by its authors' measures"
        blocks += [table(rows, _LABELS[1:], title, folded=True, without=["Suite"]), *_notes(suite)]
    suites = grouped(main, lambda line: line.suite)
    brief = [
        Finding(suite, list(_in_brief(its, several)), lines=max(_BRIEF_LINES // len(suites), 2))
        for suite, its in suites.items()
    ]
    return Section(_TITLE, blocks, brief)


def _in_brief(lines: Iterable[_Line], with_probe: bool) -> Iterator[str]:
    for (name, probe), its in grouped(lines, lambda line: (line.measure.name, line.probe)).items():
        lead = f"{name} ({probe}): " if with_probe else f"{name}: "
        for suite, _, measure, cells in its:
            scores = " / ".join(cell.text for cell in cells.values())
            others = "".join(f" ({who} {n})" for who, n in published(suite, measure).items())
            yield f"{lead}{measure.split} {scores}{others}"
            lead = ""


def _notes(suite: str) -> Iterator[Note]:
    context = _context().get(suite, {})
    if differences := context.get("differences"):
        yield Note(f"Unlike in the protocol of {suite}'s authors, {differences}", "quiet")
    for entry in context.get("published", ()):
        yield Note(f"The figures for {entry['who']} are from {entry['source']}", "quiet")


@cache
def _context() -> dict[str, Any]:
    return dict(read_fixture("authors_figures.yaml")["suites"])
