"""Ways to alter a plot. Each gives None for a plot that it doesn't apply to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from pytest_ntom.world.choices import Choices
from pytest_ntom.world.events import Enter, Event, Exit, Move, Put, Remark
from pytest_ntom.world.narrator import narrate
from pytest_ntom.world.oracle import PlotOracle
from pytest_ntom.world.plot import Plot
from pytest_ntom.world.shortcuts import WORD

Lexicon: TypeAlias = Mapping[str, Sequence[str]]
"""Words that can stand in for one another, by class. `remarks` holds whole sentences instead."""
Perturbation: TypeAlias = Callable[[Plot, Choices, Lexicon], Plot | None]


def rename(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot:
    """Every person, room, thing and container gets a name that the story didn't have."""
    used = _words(plot)
    names: dict[str, str] = {}
    for name, words in lexicon.items():
        if name != "remarks":
            old = [word for word in words if word in used]
            unused = [word for word in words if word not in used]
            names.update(zip(old, choices.sample(unused, len(old)), strict=True))

    def renamed(value: Any) -> Any:
        if isinstance(value, str):
            return WORD.sub(lambda word: names.get(word[0], word[0]), value)
        if isinstance(value, tuple):
            return tuple(map(renamed, value))
        if fields := getattr(value, "__match_args__", None):
            return type(value)(*(renamed(getattr(value, field)) for field in fields))
        return value

    return replace(
        plot,
        events=renamed(plot.events),
        question=renamed(plot.question),
        options=renamed(plot.options),
    )


def add_distractor(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot | None:
    known = {*lexicon["people"], *lexicon["things"]} & _words(plot)
    made = {event.text for event in plot.events if isinstance(event, Remark)}
    remarks = [
        text
        for text in lexicon["remarks"]
        if text not in made and known.isdisjoint(WORD.findall(text))
    ]
    if not remarks:
        return None
    place = 1 + choices.below(len(plot.events))
    return plot.splice(place, place, Remark(choices.pick(remarks)))


def duplicate_remark(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot | None:
    if not (places := _remarks(plot)):
        return None
    place = choices.pick(places)
    return plot.splice(place, place, plot.events[place])


def omit_remark(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot | None:
    if not (places := _remarks(plot)):
        return None
    place = choices.pick(places)
    return plot.splice(place, place + 1)


def reword(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot:
    if plot.voice == "tomi":
        return replace(plot, voice="tomi_reworded")
    return replace(plot, wording=plot.wording + 1 + choices.flag())


def reverse_options(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot:
    return replace(plot, options=plot.options[::-1])


def add_witness(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot | None:
    """Someone in the question who left before the last move now leaves after it."""
    last = _last_move(plot)
    if not last or not last.absent:
        return None
    person, between = choices.pick(last.absent), plot.events[last.since : last.at]
    trips = [event for event in between if _is_trip_of(person, event)]
    rest = [event for event in between if not _is_trip_of(person, event)]
    return plot.splice(last.since, last.at + 1, *rest, plot.events[last.at], *trips)


def remove_witness(plot: Plot, choices: Choices, lexicon: Lexicon) -> Plot | None:
    """Someone in the question who saw the last move now leaves just before it."""
    last = _last_move(plot)
    if not last or not last.onlookers:
        return None
    leave = Exit(choices.pick(last.onlookers), last.room)
    after = list(plot.events[last.at :])
    if leave in after:
        after.remove(leave)
    return plot.splice(last.at, len(plot.events), leave, *after)


KEEP_THE_ANSWER: dict[str, Perturbation] = {
    "renamed": rename,
    "distractor": add_distractor,
    "duplicated": duplicate_remark,
    "omitted": omit_remark,
    "reworded": reword,
    "option_order": reverse_options,
}
MAY_CHANGE_THE_ANSWER: dict[str, Perturbation] = {
    "witness_added": add_witness,
    "witness_removed": remove_witness,
}


def perturb(plot: Plot, choices: Choices, lexicon: Lexicon) -> Iterator[tuple[str, Plot]]:
    """Every perturbation that applies, by name."""
    for name, alter in (KEEP_THE_ANSWER | MAY_CHANGE_THE_ANSWER).items():
        if altered := alter(plot, choices, lexicon):
            yield name, altered


def _words(plot: Plot) -> set[str]:
    return set(WORD.findall(" ".join(narrate(plot))))


def _remarks(plot: Plot) -> list[int]:
    return [place for place, event in enumerate(plot.events) if isinstance(event, Remark)]


class _LastMove(NamedTuple):
    at: int
    since: int
    """The event that last placed the thing before."""
    room: str
    absent: list[str]
    onlookers: list[str]
    """The people in the question who saw that event, and missed the move or looked on."""


def _last_move(plot: Plot) -> _LastMove | None:
    """None if nothing is moved, or if somebody at the window is part of it."""
    places = [place for place, event in enumerate(plot.events) if isinstance(event, Put | Move)]
    move = plot.events[places[-1]] if places else None
    if not isinstance(move, Move) or move.watcher:
        return None
    since, index = places[-2:]
    then, now = (
        PlotOracle(plot.events[:since]).whereabouts,
        PlotOracle(plot.events[:index]).whereabouts,
    )
    room = now[move.person]
    people = [
        name for name in plot.question.minds if then.get(name) == room and name != move.person
    ]
    absent = [name for name in people if now.get(name) != room]
    return _LastMove(index, since, room, absent, [name for name in people if name not in absent])


def _is_trip_of(person: str, event: Event) -> bool:
    return isinstance(event, Enter | Exit) and event.person == person
