"""Answers questions on the plots of `fresh` and of ToMi, by retelling them in the open world.

The open world knows only where things are. So the top of a container becomes a see-through
container, and a package becomes a thing, whose places are the contents that it might have.
"""

from collections.abc import Iterable

from pytest_ntom.world import events as plot
from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.oracle import Oracle


class PlotOracle:
    def __init__(self, events: Iterable[plot.Event] = ()) -> None:
        self.facts: dict[str, str] = {}
        """Each thing's place, and each filled container's contents."""
        self.labels: dict[str, str] = {}
        self.whereabouts: dict[str, str] = {}
        """The room of each person who is in one."""
        self.retold: list[e.Event] = []
        self._first_places: dict[str, str] = {}
        self._furnishings: dict[str, plot.Furnish] = {}
        self._meanings: dict[str, str] = {}
        """The answer for which each made-up container stands."""
        self._oracle: Oracle | None = None
        for event in events:
            self.follow(event)

    def follow(self, event: plot.Event) -> None:
        self._oracle = None
        self._follow_people(event)
        self._follow_things(event)
        self._follow_contents(event)

    def answer(self, question: plot.Question) -> str | None:
        """None where the story doesn't settle it."""
        subject = question.subject
        if question.about == "reality":
            return self.facts.get(subject)
        if question.about == "memory":
            return self._first_places.get(subject) or self.labels.get(subject)
        self._oracle = self._oracle or Oracle(self.retold)
        place = self._oracle.answer(e.Question(subject, question.minds))
        return place and self._meanings.get(place, place)

    def require(self, question: plot.Question) -> str:
        """The answer to a question that was built to have one."""
        answer = self.answer(question)
        if answer is None:
            raise ValueError(f"The story gives no evidence on {question}")
        return answer

    def ignoring_beliefs(self, question: plot.Question) -> str:
        """The answer of a reader who tracks the facts, and takes everyone to know them."""
        return self.facts[question.subject] if question.minds else self.require(question)

    def _follow_people(self, event: plot.Event) -> None:
        match event:
            case plot.Gather(people, room):
                self._gather(people, room)
            case plot.Enter(person, room):
                self._gather((person,), room)
            case plot.Exit(person) if person in self.whereabouts:
                self.retold.append(e.Exit(person, self.whereabouts.pop(person)))

    def _follow_things(self, event: plot.Event) -> None:
        match event:
            case plot.Furnish(containers, room, transparent):
                self._furnishings.update(dict.fromkeys(containers, event))
                self.retold.append(e.Furnish(containers, room, transparent))
            case plot.Put(_, thing, container):
                self._first_places.setdefault(thing, container)
                self.facts[thing] = container
                self.retold.append(e.Put("", thing, container))
            case plot.Move():
                self._move(event)
            case plot.Tell(person, listener, subject, claim, heard=True):
                place = self._contents(subject, claim) if subject in self._furnishings else claim
                self.retold.append(e.Tell(person, subject, place, (listener,)))

    def _follow_contents(self, event: plot.Event) -> None:
        match event:
            case plot.Fill(person, package, contents):
                if person:
                    self._gather((person,), self._furnishings[package].room)
                self.facts[package] = contents
                self.retold.append(e.Put("", package, self._contents(package, contents)))
            case plot.Label(_, package, says):
                self.labels[package] = says
            case plot.Read(person, package, understood=True):
                says = self.labels[package]
                self.retold.append(e.Read(person, self._contents(package, says), package))
            case plot.Expect(person, package, contents):  # It too gives way to any later evidence.
                self.retold.append(e.Read(person, self._contents(package, contents), package))
            case plot.LookInside(person, package, opened=True):
                self.retold.append(e.Peek(person, self._contents(package, self.facts[package])))

    def _move(self, move: plot.Move) -> None:
        room, place = self._furnishings[move.container].room, move.container
        if move.on_top:
            place = self._make_up(f"top of {place}", place, room, see_through=True)
        if self.whereabouts.get(move.person) != room:
            self._gather((move.person,), room)
        self.facts[move.thing] = move.container
        put = e.Put("", move.thing, place)
        if move.noticed:
            self.retold += e.Enter(move.watcher, room), put, e.Exit(move.watcher, room)
        elif move.watcher:
            self.retold += e.Watch(move.watcher, room), put, e.StopWatching(move.watcher)
        else:
            self.retold.append(put)

    def _gather(self, people: tuple[str, ...], room: str) -> None:
        self.whereabouts.update(dict.fromkeys(people, room))
        self.retold.append(e.Gather(people, room))

    def _contents(self, package: str, contents: str) -> str:
        setting = self._furnishings[package]
        name = f"{package} of {contents}"
        return self._make_up(name, contents, setting.room, see_through=setting.transparent)

    def _make_up(self, name: str, meaning: str, room: str, *, see_through: bool) -> str:
        if name not in self._meanings:
            self._meanings[name] = meaning
            self.retold.append(e.Furnish((name,), room, see_through))
        return name
