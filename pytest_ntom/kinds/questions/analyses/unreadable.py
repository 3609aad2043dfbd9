"""Why replies could not be read. Where many can't, a score is about the set-up, and says so."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_ntom.core.blocks import Block, Cell, Note, Section, percent, table
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import Answer, by_suite_and_probe
from pytest_ntom.core.text import clipped
from pytest_ntom.kinds.protocol import Findings
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.probes.reading.text import own_words, words
from pytest_ntom.probes.reading.vocabulary import REFUSAL

_MOST_UNREADABLE = 0.05
_OPENING = 200
_CAUSES = {
    "cut_off": "cut off",
    "empty": "empty",
    "filtered": "filtered",
    "refused": "refused",
    "no_option": "no option named",
}
_REMEDIES = {
    "cut_off": "Ask for less thinking with --ntom-reasoning. If the model loops, check its chat "
    "template. If its context is full, serve it with a longer one.",
    "empty": "Check the model's name, chat template and stop words on the server. If all its "
    "text comes as thinking, try --ntom-reasoning none.",
    "filtered": "Relax the provider's content filter, or ask through another endpoint.",
    "refused": "Say with --ntom-system that the stories are fiction, to be answered as asked.",
    "no_option": "Ask for a bare answer with --ntom-system, or try --ntom-probe lm. If the "
    "replies do answer, give your own verdicts to `ntom rescore`. A letter with another option's "
    "words names neither.",
}
_UNDER_A_LIMIT = "Raise --ntom-max-tokens or leave it out, so that a reply gets the room it needs."
_WITHOUT_TEXT = "The likeliest options were tied. Try --ntom-probe mc, or --ntom-dtype float32."


@dataclass(frozen=True, slots=True)
class _Row:
    suite: str
    probe: str
    replies: int
    by_cause: dict[str, list[Answer]]

    @property
    def share(self) -> float:
        return sum(map(len, self.by_cause.values())) / self.replies

    @property
    def counts(self) -> Counter[str]:
        return Counter({cause: len(self.by_cause.get(cause, ())) for cause in _CAUSES})

    @property
    def main_cause(self) -> str:
        return self.counts.most_common(1)[0][0]


def findings(summary: Summary) -> Findings:
    unreadable = (answer for answer in summary.answers if answer.verdict == "unreadable")
    replies = {(row.suite, row.probe): row.questions for row in summary.totals}
    rows = [
        _Row(*key, replies[key], grouped(its, _cause))
        for key, its in by_suite_and_probe(unreadable).items()
    ]
    figures = {"unreadable": [{"suite": r.suite, "probe": r.probe, **r.counts} for r in rows]}
    high = [row for row in rows if row.share > _MOST_UNREADABLE]
    if not high:
        return Findings(figures=figures)
    notes = list(_notes(high, summary))
    blocks: list[Block] = [*notes, table(map(_cells, high), ("Suite", "Probe"))]
    return Findings(sections=[Section("Unreadable replies", blocks, notes)], figures=figures)


def _cause(answer: Answer) -> str:
    if answer.ending or answer.logprobs:
        return answer.ending or "no_option"
    if not (text := own_words(answer.follow_up) or own_words(answer.reply)):
        return "empty"
    return "refused" if REFUSAL.within(words(text[:_OPENING])) else "no_option"


def _notes(rows: Sequence[_Row], summary: Summary) -> Iterator[Note]:
    """One for each cause, since a faulty set-up mostly strikes every suite alike."""
    for cause, its in grouped(rows, lambda row: row.main_cause).items():
        example = its[0].by_cause[cause][0]
        remedy = _WITHOUT_TEXT if example.logprobs else _REMEDIES[cause]
        if cause == "cut_off" and summary.run.settings.max_tokens:
            remedy = _UNDER_A_LIMIT
        where = ", ".join(f"{percent(r.share)}% in {summary.name(r.suite, r.probe)}" for r in its)
        said = clipped(example.follow_up or example.reply, 80)
        thought = f' after thinking "{clipped(example.reasoning, 60)}"' * bool(example.reasoning)
        yield Note(
            f"Unreadable replies count as wrong, so a score may be about the set-up: {where}. "
            f"Main cause: {_CAUSES[cause]}. {remedy} "
            f'Example, {example.item.id}: "{said}"{"" if said else thought}',
            "warn",
            {"suite": its[0].suite, "probe": its[0].probe, "verdict": "unreadable"},
        )


def _cells(row: _Row) -> dict[str, Cell | str]:
    counts = {_CAUSES[cause].capitalize(): str(count or "") for cause, count in row.counts.items()}
    return {"Suite": row.suite, "Probe": row.probe, "Replies": str(row.replies), **counts}
