"""The open world in English: its rules, its events and its questions.

A sentence depends on its event, the `wording` and how often that very event came before, and not
on its neighbours. So the same events in another order give the same sentences.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.text import indefinite, listed
from pytest_ntom.world.open import events as e


def narrate(events: Sequence[e.Event], wording: int = 0) -> list[str]:
    """One sentence for each event. Any number serves as a `wording`."""
    told: Counter[e.Event] = Counter()
    sentences = []
    for event in events:
        sentences.append(_sentence(event, wording + told[event]))
        told[event] += 1
    return sentences


def state_rules(events: Sequence[e.Event]) -> str:
    """The rules that bear on these kinds of event, as a list under a heading."""
    kinds = {"always", *map(_kind, events)}
    if any(isinstance(event, e.Tell) and event.doubters for event in events):
        kinds.add("doubters")
    rules = (rule["text"] for rule in words()["rules"] if kinds.intersection(rule["for"]))
    return "\n- ".join([words()["heading"], *rules])


def pose(question: e.Question) -> str:
    first, *others = question.minds or ("",)
    form: str = words()["questions"]["belief" if first else "fact"]
    nested = "".join(f"that {name} thinks " for name in others)
    return form.format(thing=question.thing, mind=first, others=nested)


@cache
def words() -> dict[str, Any]:
    return dict(read_fixture("open_world.yaml"))


@lru_cache(maxsize=4096)  # A twin has the same sentences.
def _sentence(event: e.Event, turn: int) -> str:
    if isinstance(event, e.Remark):
        return event.text
    forms = words()["sentences"][_kind(event)]
    form: str = forms[(crc32(repr(event).encode()) + turn) % len(forms)]
    if isinstance(event, e.Tell) and event.doubters:
        form = form.removesuffix(".") + words()["sentences"]["doubters"][0]
    slots: dict[str, Any] = {name: getattr(event, name) for name in event.__match_args__}
    if isinstance(event, e.Furnish):
        slots["containers"] = tuple(map(indefinite, event.containers))
    several = len(slots.get("people") or slots.get("containers") or ()) > 1
    slots |= {"is": "are" if several else "is", "finds": "together find" if several else "finds"}
    return form.format_map(
        {name: listed(slot) if isinstance(slot, tuple) else slot for name, slot in slots.items()}
    )


def _kind(event: e.Event) -> str:
    """The event's entry in open_world.yaml."""
    match event:
        case e.Furnish(see_through=True):
            return "furnish_see_through"
        case e.Put(person=""):
            return "stated"
        case e.Tell(listeners=listeners) if listeners:
            return "tell_privately"
        case e.Report(about=about) if about:
            return "report_about"
        case e.FindOut(secret=secret):
            return f"find_out_{secret}"
    return type(event).__name__.lower()
