"""Steps through a Hypothesis search, one candidate at a time.

Hypothesis calls its predicate and waits, where a case must yield and be resumed. So the search
runs in a thread of its own. That thread and its caller take turns and never run together, which
keeps a seed's candidates the same whatever else goes on.
"""

import random
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import TypeVar

import hypothesis as hy
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from pytest_ntom.core.heap import heap_set_aside

T = TypeVar("T")

_SHRINKING_SECONDS = 240
"""Hypothesis stops shrinking after five minutes, which a slow model's replies can fill."""


class _Closed(BaseException):
    """Ends a search at once. Hypothesis would take an Exception for a find, and shrink it."""


def candidates(strategy: SearchStrategy[T], seed: str, most: int) -> Generator[T, bool, None]:
    """Yields candidates and is sent whether each is a find. After a find, they are shrinks.

    The caller must give a candidate the same verdict each time, and close the generator.
    """
    while True:
        began = time.monotonic()
        yield from _one_pass(strategy, seed, most)
        # Otherwise it starts over, and the verdicts that are known take it further in no time.
        if time.monotonic() - began < _SHRINKING_SECONDS:
            return


def advance(steps: Generator[T, bool, None], verdict: bool | None) -> T | None:
    """The first candidate or, after a verdict, the next. None at the end."""
    try:
        return next(steps) if verdict is None else steps.send(verdict)
    except StopIteration:
        return None


def _one_pass(strategy: SearchStrategy[T], seed: str, most: int) -> Generator[T, bool, None]:
    offers: SimpleQueue[tuple[T] | Exception | None] = SimpleQueue()
    verdicts: SimpleQueue[bool | None] = SimpleQueue()
    settings = hy.settings(
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=most,
        phases=(hy.Phase.generate, hy.Phase.shrink),
        verbosity=hy.Verbosity.quiet,
    )

    def is_find(candidate: T) -> bool:
        offers.put((candidate,))
        if (verdict := verdicts.get()) is None:
            raise _Closed
        return verdict

    def search() -> None:
        try:
            with suppress(NoSuchExample, _Closed):
                hy.find(strategy, is_find, settings=settings, random=random.Random(seed))
            offers.put(None)
        except Exception as error:
            offers.put(error)

    thread = threading.Thread(target=search, name="ntom-search", daemon=True)
    try:
        with _random_state_kept(), heap_set_aside():  # Hypothesis collects in each new thread.
            thread.start()
            offer = offers.get()
        while offer is not None:
            if isinstance(offer, Exception):
                raise offer
            verdict = yield offer[0]
            with _random_state_kept():
                verdicts.put(verdict)
                offer = offers.get()
    finally:
        with _random_state_kept():
            verdicts.put(None)
            thread.join(1)


@contextmanager
def _random_state_kept() -> Iterator[None]:
    """Hypothesis seeds the global generators for each candidate. A user's model may sample
    from them in between, and would draw the same numbers over and over."""
    numpy = sys.modules.get("numpy.random")
    plain_state, numpy_state = random.getstate(), numpy and numpy.get_state()
    try:
        yield
    finally:
        random.setstate(plain_state)
        if numpy:
            numpy.set_state(numpy_state)
