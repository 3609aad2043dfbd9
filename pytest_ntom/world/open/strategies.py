"""Hypothesis strategies for the open world.

Unlike the planner, they aim at nothing but depth. Hypothesis draws scenes, in which anything may be
done before anyone's eyes or behind their back, and a scene is kept if the oracle can still answer.
A scene is a few small numbers that mean something wherever it stands, so any can be dropped.
"""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256

from hypothesis import strategies as st

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.items import Item
from pytest_ntom.world.choices import Choices, seeded, vocabulary
from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.draft import OPTIONS
from pytest_ntom.world.open.narrator import words
from pytest_ntom.world.open.tales import Tale, twin_items

MAX_ORDER = 8
MAX_DEPTH = 128
"""Each scene is checked against the whole story so far, so cost grows with the square of depth."""

# From 100 up, Hypothesis mixes in the constants of loaded modules, and a seed would not repeat.
_NUMBER = st.integers(0, 99)
_SCENE = st.tuples(_NUMBER, _NUMBER)


def deep_items(order: int = 1, depth: int = 1) -> st.SearchStrategy[Item]:
    """Belief questions with `order` minds, whose answer takes at least `depth` steps."""
    return tales(order, depth).map(item_of)


def deep_twins(order: int = 1, depth: int = 1) -> st.SearchStrategy[tuple[Item, Item]]:
    """Such a question, and its twin: two sentences exchanged, and another answer."""
    return tales(order, depth).filter(has_twin).map(lambda tale: paired(tale)[1:])


def tales(order: int, depth: int) -> st.SearchStrategy[Tale]:
    if not (1 <= order <= MAX_ORDER and 1 <= depth <= MAX_DEPTH):
        raise NtomError(
            f"There are no stories of order {order} and depth {depth} to search. "
            f"Ask for an order of 1 to {MAX_ORDER}, and a depth of 1 to {MAX_DEPTH}."
        )
    rounds = st.lists(
        st.tuples(st.none() | _SCENE, _NUMBER), min_size=depth - 1, max_size=depth - 1 + depth // 4
    )
    ending = st.lists(_SCENE, min_size=1, max_size=3)
    return st.builds(_written, st.just(order), _NUMBER, rounds, ending)


def item_of(tale: Tale) -> Item:
    return tale.item(f"{_name(tale)}a")


def has_twin(tale: Tale) -> bool:
    return _is_fair(tale) and next(_forks(tale), None) is not None


def paired(tale: Tale) -> tuple[int, Item, Item]:
    """The index of the event that changes places with the next in the twin, and both items."""
    fork = next(_forks(tale))
    return fork, *twin_items(tale, tale.transposed(fork), _name(tale))


def _name(tale: Tale) -> str:
    digest = sha256(repr((tale.sentences, tale.question, tale.options)).encode()).hexdigest()
    return f"order{len(tale.question.minds)}-{digest[:10]}"


def _is_fair(tale: Tale) -> bool:
    """Whether it can be asked, and the thing's real place is on offer too."""
    return tale.is_askable and tale.oracle.stage.places.get(tale.question.thing) in tale.options


def _forks(tale: Tale) -> Iterator[int]:
    """The latest first, since the last steps of a long story nearly always give a twin."""
    for index in reversed(range(len(tale.events) - 1)):
        if _is_fair(twin := tale.transposed(index)) and twin.answer != tale.answer:
            yield index


def _written(
    order: int,
    cast: int,
    rounds: list[tuple[tuple[int, int] | None, int]],
    ending: list[tuple[int, int]],
) -> Tale:
    writer = _Writer(order, seeded(f"cast {cast}"))
    for scene, step in rounds:
        if scene:
            writer.try_scene(*scene)
        writer.step(seeded(f"step {step}"))
    for scene in ending:
        writer.try_scene(*scene)
    return writer.tale


class _Writer:
    """Between scenes, everyone is in the room and pays attention."""

    def __init__(self, order: int, choices: Choices) -> None:
        names = vocabulary()
        self.people = choices.sample(names["people"], order + 1)
        self.minds = self.people[1:]
        self.room, self.thing = choices.pick(names["rooms"]), choices.pick(names["things"])
        containers = choices.sample(names["containers"], OPTIONS)
        opening = (
            e.Furnish(containers, self.room),
            e.Gather(choices.shuffled(self.people), self.room),
            e.Put(choices.pick(self.people), self.thing, choices.pick(containers)),
        )
        question = e.Question(self.thing, self.minds)
        self.tale = Tale(opening, question, choices.shuffled(containers), choices.below(12))

    def step(self, choices: Choices) -> None:
        """A swap in front of everyone, which moves the thing as the minds have it."""
        self.tale = self._with([self._swap(choices.pick(self.people), choices)])

    def try_scene(self, kind: int, details: int) -> None:
        choices = seeded(f"scene {kind} {details}")
        person = choices.pick(self.minds)
        others = choices.shuffled([name for name in self.people if name != person])
        # A secret bears on a long chain of minds only if all of them find it out.
        finders = others[: choices.below(2 * len(others))]
        act = self._act(kind // 5, others, choices)
        leave, come_back = e.Exit(person, self.room), e.Enter(person, self.room)
        scene: list[e.Event]
        match kind % 5:
            case 0 | 1:
                scene = [leave, *act, come_back]
            case 2:
                scene = [leave, e.Watch(person, self.room), *act, come_back]
                scene += [e.FindOut(finders, person, "watching")] * bool(finders)
            case 3:
                scene = [e.Drift(person), *act, e.Refocus(person)]
                scene += [e.FindOut(finders, person, "drifting")] * bool(finders)
            case _:
                scene = self._act(kind // 5, choices.shuffled(self.people), choices)
        longer = self._with(scene)
        if _is_fair(longer) and longer.depth >= self.tale.depth:
            self.tale = longer

    def _act(self, kind: int, present: tuple[str, ...], choices: Choices) -> list[e.Event]:
        actor, thing, believed = present[0], self.thing, str(self.tale.answer)
        real = self.tale.oracle.stage.places[thing]
        place = choices.pick([name for name in self.tale.options if name not in (real, believed)])
        hearers = choices.shuffled([name for name in self.people if name != actor])
        some = hearers[: 1 + choices.below(len(hearers))]
        side_room, tank = words()["side_rooms"][0], words()["see_through"][0]
        swaps: list[list[e.Event]] = [[self._swap(actor, choices)]]
        acts: list[list[e.Event]] = [
            [e.Move(actor, thing, place)],
            *swaps * 7,
            [e.Shift(actor, believed, place)],
            [e.Show(actor, choices.pick((real, place)))],
            [e.Peek(actor, choices.pick((real, place)))],
            [e.Read(actor, place, thing)],
            [e.Tell(actor, thing, place)],
            [e.Tell(actor, thing, place, some)],
            [e.Tell(actor, thing, place, hearers, some)],
            [e.Tell(actor, thing, place, hearers), e.FindOut(some, actor, "lie")],
            [e.Report(actor, thing, some)],
            [e.Report(actor, thing, some, hearers[-1])],
            [
                e.Furnish((tank,), side_room, see_through=True),
                e.Carry(actor, thing, side_room, tank),
                e.Carry(actor, thing, self.room, place),
            ],
            [e.Move(actor, thing, place)],
        ]
        return acts[kind]

    def _swap(self, actor: str, choices: Choices) -> e.Swap:
        believed = str(self.tale.answer)
        other = choices.pick([name for name in self.tale.options if name != believed])
        return e.Swap(actor, *choices.shuffled((believed, other)))

    def _with(self, events: list[e.Event]) -> Tale:
        return replace(self.tale, events=(*self.tale.events, *events))
