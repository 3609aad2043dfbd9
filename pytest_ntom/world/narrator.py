"""Puts a plot's events and questions into words."""

from collections import Counter
from functools import cache
from typing import Any

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.text import indefinite, listed
from pytest_ntom.world.events import (
    Enter,
    Event,
    Exit,
    Fill,
    Furnish,
    Gather,
    Label,
    LookInside,
    Move,
    Put,
    Question,
    Read,
    Remark,
    Tell,
)
from pytest_ntom.world.plot import Plot


def narrate(plot: Plot) -> list[str]:
    """The story's sentences."""
    narrator = _Narrator(plot)
    return [sentence for event in plot.events if (sentence := narrator.tell(event))]


def pose(plot: Plot, question: Question) -> str:
    """The question's text."""
    mind, *others = question.minds or ("",)
    forms = _wordings()[plot.voice][
        f"{'nested' if others else question.about}_{_topic(plot, question.subject)}"
    ]
    form: str = forms[plot.wording % len(forms)]
    between = "".join(f"{other} thinks " for other in others[:-1])
    last = others[-1] if others else ""
    return form.format(subject=question.subject, mind=mind, between=between, last=last)


class _Narrator:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._forms: dict[str, list[str]] = _wordings()[plot.voice]
        self._told: Counter[type] = Counter()
        self._left: set[str] = set()
        self._room = ""

    def tell(self, event: Event) -> str:
        if isinstance(event, Remark):
            return event.text
        if isinstance(event, Furnish) and self._plot.voice != "plain":
            return ""  # ToMi leaves its containers' room and nature unsaid.
        slots = self._slots(event)
        turn = self._plot.wording + self._told[type(event)]  # A second exit is worded anew.
        self._told[type(event)] += 1
        parts = (self._forms[key] for key in self._keys(event))
        sentence = "".join(forms[turn % len(forms)] for forms in parts).format_map(slots)
        return f"{sentence[0].upper()}{sentence[1:]}."

    def _slots(self, event: Event) -> dict[str, Any]:
        slots: dict[str, Any] = {name: getattr(event, name) for name in event.__match_args__}
        self._room = slots.setdefault("room", self._room)
        match event:
            case Gather(people):
                slots["people"] = listed(people)
            case Furnish(containers):
                slots["containers"] = listed(map(indefinite, containers))
                slots["container"] = containers[0]
            case Put(thing=thing):
                slots["a_thing"] = indefinite(thing)
            case Exit(person):
                self._left.add(person)
        return slots

    def _keys(self, event: Event) -> tuple[str, ...]:
        """The entries of wordings.yaml that make up the event's sentence."""
        match event:
            case Furnish(containers, _, transparent):
                what = "containers" if len(containers) > 1 else "package"
                return (f"{what}_{'transparent' if transparent else 'opaque'}",)
            case Enter(person) if person in self._left:
                return ("come_back",)
            case Move(on_top=on_top, watcher=watcher, noticed=noticed):
                move = "move_on_top" if on_top else "move"
                watched = "watched_openly" if noticed else "watched_secretly"
                return (move, watched) if watcher else (move,)
            case Fill(person=""):
                return ("filled",)
            case Label(person="", language=language):
                return ("labelled", "in_language") if language else ("labelled",)
            case Read(language=language, understood=understood) if language:
                return ("read_understood" if understood else "read_in_vain",)
            case LookInside(opened=opened):
                return ("open" if opened else "leave_closed",)
            case Tell(subject=subject, heard=heard):
                return f"tell_{_topic(self._plot, subject)}", "heard" if heard else "missed"
        return (type(event).__name__.lower(),)


def _topic(plot: Plot, subject: str) -> str:
    filled = (event.container for event in plot.events if isinstance(event, Fill))
    return "contents" if subject in filled else "place"


@cache
def _wordings() -> dict[str, Any]:
    return dict(read_fixture("wordings.yaml"))
