"""The levels of the suite `depth`, which a report reads without loading what makes its stories."""

import re

from pytest_ntom.core.items import Item

MAX_DEPTH = 4096
"""Such a story has some 13,000 sentences, which few models can take in."""
ORDERS = (1, 2, 3, 4)

_ID = re.compile(r"depth(\d+)-s-?\d+-\d+[ab]")


def level_of(item: Item) -> tuple[int, int] | None:
    """The depth and order of a question of this suite, even in a file. A control's order is 0.

    None for any other, such as a search's find, which is no fair sample of its depth.
    """
    seeded_id = _ID.fullmatch(item.copy_of or item.id)
    if not seeded_id:
        return None
    depth = int(seeded_id[1])
    if f"control/{depth}" in item.splits:
        return depth, 0
    return next(((depth, order) for order in ORDERS if f"order/{order}" in item.splits), None)
