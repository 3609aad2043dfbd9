"""Hi-ToM (He et al., 2023): beliefs about beliefs, up to the fourth order, among people who lie.

The file has each question twice, and 138 pairs disagree on the answer. We score by the copy
marked CoTP.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import ALL, Answer, Item
from pytest_ntom.datasets.published.download import fetch
from pytest_ntom.datasets.published.measures import (
    Counted,
    Measure,
    outcomes,
    share,
    stories,
    within,
)
from pytest_ntom.datasets.published.mentions import mentions
from pytest_ntom.datasets.samples import Unit
from pytest_ntom.world.open.hi_tom import audit_label

# They are part of the story, so that every probe, wording and export states them.
RULES = (
    "Assume these rules. People see all that happens in a place until they leave it. "
    "One can infer another's belief only after sharing a place or a conversation with them. "
    "Anyone may lie, and what they say does not change what they believe. "
    "People trust those who left the room later than they did, and all know the order of leaving. "
    "A private remark is heard by nobody else, a public one by all, and the speakers know this."
)
_ORDERS = [f"order/{order}" for order in range(5)]
_SPLITS = (ALL, *_ORDERS, "length/1", "length/2", "length/3", "no_deception", "deception")


def read_hi_tom(seed: int) -> list[Item]:
    rows = json.loads(fetch("hi_tom/Hi-ToM_data.json").read_bytes())["data"]
    scored = (row for row in rows if row["prompting_type"] == "CoTP")
    return [
        item
        for number, (events, asked) in enumerate(grouped(scored, numbered_events).items())
        for item in _items(f"story{number:03}", events, asked)
    ]


def numbered_events(row: dict[str, Any]) -> str:
    """A row's story, without the instruction or the line of stars that some have."""
    return "\n".join(line for line in row["story"].splitlines() if line[:1].isdigit())


def sampling_unit(item: Item) -> Unit:
    return Unit(item.story_id, stratum=" ".join(s for s in item.splits if s not in _ORDERS))


def measures(answers: Sequence[Answer]) -> Iterator[Measure]:
    """Accuracy, and the joint accuracy in which every lower order must be right too."""
    joint = [outcome for story in stories(answers) for outcome in _with_lower_orders(story)]
    for name, counted in ("accuracy", outcomes(answers)), ("joint accuracy", joint):
        for split in _SPLITS:
            part = [outcome for outcome in counted if within(split, outcome.item)]
            yield from share(name, split, part, headline=split == ALL)


def _with_lower_orders(story: Sequence[Answer]) -> Iterator[Counted]:
    right = True
    for order in _ORDERS:
        answer = next((answer for answer in story if within(order, answer.item)), None)
        if answer is None:  # Nothing can be said of the orders above one that is missing.
            return
        right = right and answer.correct
        yield Counted(answer.item, right)


def _items(story_id: str, events: str, rows: list[dict[str, Any]]) -> Iterator[Item]:
    (real,) = (row["answer"] for row in rows if row["question_order"] == 0)
    for row in sorted(rows, key=lambda row: row["question_order"]):
        options = tuple(re.findall(r"[A-O]\. (\w+)", row["choices"]))
        audit = audit_label(events, row["question"], row["answer"])
        yield Item(
            id=f"q{row['sample_id']:03}-order{row['question_order']}",
            story_id=story_id,
            story=f"{RULES}\n{events}",
            question=row["question"],
            options=options,
            answer=row["answer"],
            audited=audit.oracle if audit.verdict == "disputed" else row["answer"],
            splits=(
                _ORDERS[row["question_order"]],
                f"length/{row['story_length']}",
                "deception" if row["deception"] else "no_deception",
            ),
            shortcuts={**mentions(events, options), "reality": real},
        )
