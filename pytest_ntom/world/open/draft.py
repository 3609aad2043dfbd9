"""A story that is being planned: its cast, who attends, and where each twin has the thing."""

from pytest_ntom.world.choices import Choices, vocabulary
from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.oracle import Minds
from pytest_ntom.world.open.stage import moved

OPTIONS = 5


class Draft:
    def __init__(self, choices: Choices, order: int, control: bool) -> None:
        self.choices, self.control = choices, control
        names = vocabulary()
        # The host stays throughout, so knows the facts. The guest comes and goes to no effect.
        self.host, self.guest, *minds = choices.sample(names["people"], order + 2)
        self.minds: Minds = tuple(minds)
        self.followers = self.minds
        """The chain of minds whose belief the steps are moving at present."""
        self.room, self.thing = choices.pick(names["rooms"]), choices.pick(names["things"])
        self.containers = choices.sample(names["containers"], OPTIONS)
        self.events: list[e.Event] = []
        self.attending: list[str] = []
        self.followed = ["", ""]
        """In each twin, where the followers think that the thing is; for a control, where it is."""
        self.pending: dict[tuple[str, str], e.FindOut] = {}

    # Swaps

    def step(self) -> None:
        """Moves the followed thing once in each twin."""
        ours, theirs = self.followed
        if self.one_in(8):
            self.swap(*self.choices.sample(self.unfollowed(), 2))
        if ours != theirs and self.one_in(4):
            self.swap(ours, theirs)
            return
        for place in self.choices.shuffled(list(dict.fromkeys(self.followed))):
            self.swap(place, self.elsewhere())

    def mislead(self) -> None:
        """A swap that would lead astray whoever counted it. For a fact every swap counts."""
        if self.control:
            start, astray = self.choices.sample(self.unfollowed(), 2)
        elif self.followed[0] != self.followed[1] and self.one_in(3):
            start, astray = self.followed
        else:
            start, astray = self.choices.pick(self.followed), self.elsewhere()
        self.events.append(self.swapping(start, astray))
        if self.one_in(3):  # Sometimes a second leads back, or going astray would never be right.
            onward = self.choices.pick([name for name in self.unfollowed() if name != astray])
            self.events.append(self.swapping(astray, onward if self.one_in(3) else start))

    def swap(self, container: str, other: str) -> None:
        self.advance(self.swapping(container, other))

    def swapping(self, *containers: str) -> e.Swap:
        return e.Swap(self.anyone(), *self.choices.shuffled(containers))

    def advance(self, event: e.Swap | e.Shift) -> None:
        self.events.append(event)
        self.followed = [moved(event, place) for place in self.followed]

    def unfollowed(self) -> list[str]:
        return [name for name in self.containers if name not in self.followed]

    def elsewhere(self) -> str:
        return self.choices.pick(self.unfollowed())

    # People

    def gather(self, *people: str) -> None:
        self.attending = list(self.choices.shuffled(people))
        self.events.append(e.Gather(tuple(self.attending), self.room))

    def assemble(self, but: str = "") -> None:
        for person in self.followers:
            if person != but and person not in self.attending:
                self.enter(person)

    def enter(self, person: str) -> None:
        self.events.append(e.Enter(person, self.room))
        self.attending.append(person)

    def exit(self, person: str) -> None:
        self.events.append(e.Exit(person, self.room))
        self.attending.remove(person)

    def hold_news(self, position: int, secret: e.SecretKind, is_known: bool) -> None:
        """Later, all those further out find out the secret; or, to no effect, some others do."""
        person, people = self.followers[position], self.followers[:position]
        if not is_known:
            people = self.choices.pick(((), (self.host,), people[1:], people[:-1]))
        if people:
            self.pending[person, secret] = e.FindOut(self.choices.shuffled(people), person, secret)

    def break_news(self, key: tuple[str, str]) -> None:
        if key in self.pending:
            self.events.append(self.pending.pop(key))

    def anyone(self) -> str:
        return self.choices.pick(self.attending)

    def one_in(self, count: int) -> bool:
        return self.choices.below(count) == count - 1
