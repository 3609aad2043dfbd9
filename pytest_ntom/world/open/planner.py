"""Plans twin tales in which the answer takes exactly so many steps.

A story is an opening that gives the thing a place, then scenes in random order. Some scenes are
steps: the minds in question all see, or are thought to see, a swap that moves the thing. The others
are decoys, which one of those minds misses. In one scene, the fork, two neighbouring sentences come
in either order, which leaves the thing in a different place in each twin. From there on each step
needs a swap for each twin, and the one twin's steps are idle swaps in the other.

The planner only aims. Answers and depths are the oracle's, and a plan that it doesn't bear out is
thrown away.
"""

from collections.abc import Callable
from functools import partial

from pytest_ntom.world.choices import Choices
from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.draft import OPTIONS, Draft
from pytest_ntom.world.open.openings import open_story
from pytest_ntom.world.open.tales import Tale

_MOST_LIES = 3  # Checking a lie takes a pass over the story, and cost is to stay linear.

Scene = Callable[[], None]


def plan_twins(choices: Choices, depth: int, order: int, *, control: bool) -> tuple[Tale, Tale]:
    """Twins of this depth with different answers. A control's story is as busy, but asks a fact."""
    while True:
        tale, twin = _Planner(choices, order, control).plan(depth)
        is_sound = all(each.is_askable and each.depth == depth for each in (tale, twin))
        if is_sound and tale.answer != twin.answer:
            return (twin, tale) if choices.flag() else (tale, twin)


class _Planner(Draft):
    fork_at = 0
    lies = 0

    def plan(self, depth: int) -> tuple[Tale, Tale]:
        steps = depth - open_story(self, depth)
        ending, last_steps = self._ending(spare=steps - 1)
        steps -= last_steps
        if not steps:
            self._fork_openly()
        elif steps >= 3 and not self.control and self.one_in(4):
            steps -= self._hand_over(self.choices.below(steps // 2))
        self._play(self._scenes(steps, is_deep=depth >= 4))
        places = (*self.followed, *self.choices.shuffled(self.unfollowed()))
        for swap in ending:
            self.assemble()
            self.swap(*(places[position] for position in swap))
        question = e.Question(self.thing, () if self.control else self.minds)
        tale = Tale(tuple(self.events), question, self.containers, self.choices.below(12))
        return tale, tale.transposed(self.fork_at)

    def _ending(self, spare: int) -> tuple[list[tuple[int, ...]], int]:
        """Last swaps, of any places alike, and how many steps they make in each twin.

        Other steps aim at the thing, so a story that ended with them would hint at its answer.
        Places 0 and 1 stand for wherever the twins have the thing by then.
        """
        while spare > 0:
            count = 2 + self.choices.below(3)
            swaps = [self.choices.sample(range(OPTIONS), 2) for _ in range(count)]
            steps = _moves(0, swaps)
            if steps == _moves(1, swaps) <= spare:
                return swaps, steps
        return [], 0

    def _hand_over(self, steps: int) -> int:
        """The guest follows the thing for some steps, and reports. Returns the steps taken."""
        about = self.minds[-1] if len(self.minds) > 1 and self.choices.flag() else ""
        self.followers = (self.guest, about) if about else (self.guest,)
        self._play([self._decoy, *[self._any_step] * steps])
        listeners = self.choices.shuffled([name for name in self.minds if name != about])
        self.events.append(e.Report(self.guest, self.thing, listeners, about))
        self.followers = self.minds
        return steps + 1

    def _scenes(self, steps: int, *, is_deep: bool) -> list[Scene]:
        """Each mind misses something, and in a deep story it matters in which order they come."""
        scenes: list[Scene] = [partial(self._absence, name) for name in self.minds]
        scenes += [self._decoy] * (steps // 4 + self.choices.below(2))
        if steps:
            scenes.append(self._fork)
            steps -= 1
        for position in range(len(self.minds) - 1 if is_deep else 0):
            if steps and self.choices.flag():
                scenes.append(partial(self._watching, position, is_known=True))
                steps -= 1
            else:
                scenes.append(partial(self._drifting, position, is_known=True))
        return scenes + [self._any_step] * steps

    def _play(self, scenes: list[Scene]) -> None:
        for scene in self.choices.shuffled(scenes):
            scene()
            if self.guest not in self.followers and self.one_in(6):
                (self.exit if self.guest in self.attending else self.enter)(self.guest)
            if self.pending and self.one_in(3):
                self.break_news(next(iter(self.pending)))
        for key in list(self.pending):
            self.break_news(key)

    def _any_step(self) -> None:
        position = self.choices.below(len(self.followers))
        if self.one_in(10):
            self._watching(position, is_known=True)
        elif position and self.one_in(8):
            self._drifting(position, is_known=False)
        else:
            self.assemble()
            self.step()

    def _decoy(self) -> None:
        position = self.choices.below(len(self.followers))
        scenes: list[Scene] = [
            partial(self._absence, self.followers[position]),
            partial(self._drifting, position, is_known=True),
        ]
        if position:
            scenes.append(partial(self._watching, position, is_known=False))
        if self.lies < _MOST_LIES:
            scenes.append(self._lie)
        self.choices.pick(scenes)()

    def _absence(self, person: str) -> None:
        self.assemble(but=person)
        if person in self.attending:
            self.exit(person)
        if not self.control and self.one_in(5):
            self.events.append(e.Move(self.host, self.thing, self.elsewhere()))
        self.mislead()

    def _watching(self, position: int, *, is_known: bool) -> None:
        """A step if those further out in the chain come to know of the watcher, else a decoy."""
        person = self.followers[position]
        self.break_news((person, "watching"))
        self.assemble(but=person)
        if person in self.attending:
            self.exit(person)
        self.events.append(e.Watch(person, self.room))
        (self.step if is_known else self.mislead)()
        if self.choices.flag():
            self.enter(person)
        else:
            self.events.append(e.StopWatching(person))
            self.mislead()
        self.hold_news(position, "watching", is_known)

    def _drifting(self, position: int, *, is_known: bool) -> None:
        """A decoy if those further out in the chain come to know of the lapse, else a step."""
        person = self.followers[position]
        self.break_news((person, "drifting"))
        self.assemble()
        self.events.append(e.Drift(person))
        self.attending.remove(person)
        (self.mislead if is_known else self.step)()
        self.events.append(e.Refocus(person))
        self.attending.append(person)
        self.hold_news(position, "drifting", is_known)

    def _lie(self) -> None:
        """A lie that all the followers find out, or a word to only some of them."""
        self.lies += 1
        self.break_news((self.host, "lie"))
        listeners = self.choices.shuffled(self.followers)
        if len(listeners) > 1 and self.one_in(3):
            listeners = listeners[1:]
        else:
            self.pending[self.host, "lie"] = e.FindOut(listeners, self.host, "lie")
        claim = self.choices.pick(self.containers)
        self.events.append(e.Tell(self.host, self.thing, claim, listeners))

    def _fork(self) -> None:
        """One twin takes a step with a swap that the other misses, and then the other takes one."""
        self.assemble()
        place, (first, second) = self.followed[0], self.choices.sample(self.unfollowed(), 2)
        self.fork_at = len(self.events)
        if self.control:
            self.events += [self.swapping(place, first), self.swapping(place, second)]
        else:
            self.exit(self.choices.pick(self.followers))
            self.events.append(self.swapping(place, second))
            if self.choices.flag():
                self.mislead()
            self.assemble()
            self.events.append(self.swapping(place, first))
        self.followed = [first, second]

    def _fork_openly(self) -> None:
        """At depth 1 the twins differ in the last move that counts."""
        place, (first, second) = self.followed[0], self.choices.sample(self.unfollowed(), 2)
        self.fork_at = len(self.events)
        if self.control:
            self.events.append(e.Move(self.anyone(), self.thing, second))
        else:
            self.exit(self.choices.pick(self.followers))
        self.events.append(e.Move(self.host, self.thing, first))
        self.followed = [first, second] if self.control else [place, first]


def _moves(place: int, swaps: list[tuple[int, ...]]) -> int:
    """How many of the swaps move what starts in this place."""
    count = 0
    for swap in swaps:
        if place in swap:
            place, count = sum(swap) - place, count + 1
    return count
