"""Keeps Python's garbage collector from scanning what is known to be in use."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@contextmanager
def heap_set_aside() -> Iterator[None]:
    """Meanwhile, a collection skips every object that there is now.

    Beside torch, an SDK or thousands of tests, a full one takes from a third of a second up.
    """
    was_frozen = _keeps_a_frozen_heap()
    gc.freeze()
    try:
        yield
    finally:
        if not was_frozen:
            gc.unfreeze()


@cache  # Counting walks through every frozen object.
def _keeps_a_frozen_heap() -> bool:
    return gc.get_freeze_count() > 0
