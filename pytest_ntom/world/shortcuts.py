"""Shortcuts: shallow rules that answer a question without reasoning about minds.

An item file holds no shortcut's answer, so those of a generated item that was read back from one
are recovered from its id, its text and its splits.
"""

import re
from collections.abc import Collection

from pytest_ntom.core.items import Item

SHORTCUTS = (
    "first_mentioned",
    "last_mentioned",
    "reality",
    "label",
    "first_option",
    "last_option",
)
DESCRIPTIONS = {
    "first_mentioned": "picks the option that the story mentions first",
    "last_mentioned": "picks the option that the story mentions last",
    "reality": "answers with the facts and ignores beliefs",
    "label": "always trusts the label",
    "first_option": "picks the first option",
    "last_option": "picks the last option",
}
WORD = re.compile(r"[\w-]+")
_ID = re.compile(
    r"(?:transfer|contents)_[a-z_]+-(?:(?P<seeded>s-?\d+-\d+[ab])|[0-9a-f]{10})"
    r"-(?:memory|reality|belief)(?:-\d+)?"
)
_LABEL = re.compile(r'says "(\w+)"')


def predict(name: str, item: Item) -> str | None:
    """What the shortcut answers, or None if the item lacks what it needs."""
    if name in ("first_option", "last_option"):
        return item.options[0 if name == "first_option" else -1] if item.options else None
    return (item.shortcuts or recovered_shortcuts(item)).get(name)


def mention_shortcuts(text: str, options: Collection[str]) -> dict[str, str]:
    """The options, of one word each, that the text mentions first and last."""
    mentions = [word for word in WORD.findall(text) if word in options]
    return {"first_mentioned": mentions[0], "last_mentioned": mentions[-1]} if mentions else {}


def is_seeded(item: Item) -> bool:
    """Whether it is from a seed, and so a fair sample, as a search's find is not."""
    match = _ID.fullmatch(item.id)
    return bool(match and match["seeded"])


def recovered_shortcuts(item: Item) -> dict[str, str]:
    """What the shortcuts answer, by the text and the splits. Nothing for another kind of item."""
    if not _ID.fullmatch(item.id) or len(item.options) != 2:
        return {}
    if not {"memory", "reality", "true_belief", "false_belief"}.intersection(item.splits):
        return {}
    wrong = item.options[item.options[0] == item.answer]
    reality = wrong if "false_belief" in item.splits else item.answer
    labels = (word for word in _LABEL.findall(item.story) if word in item.options)
    return {
        **mention_shortcuts(item.story, item.options),
        "reality": reality,
        "label": next(labels, reality),
    }
