"""What can happen in the plots of `fresh` and of ToMi. Each event is told in one sentence."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

# These mean what they mean in the open world.
from pytest_ntom.world.open.events import Enter as Enter
from pytest_ntom.world.open.events import Exit as Exit
from pytest_ntom.world.open.events import Gather as Gather
from pytest_ntom.world.open.events import Put as Put
from pytest_ntom.world.open.events import Remark as Remark


@dataclass(frozen=True, slots=True)
class Furnish:
    """Closed containers stand in a room."""

    containers: tuple[str, ...]
    room: str
    transparent: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    person: str
    thing: str
    container: str
    on_top: bool = False
    watcher: str = ""
    """Someone outside who sees the move through a window."""
    noticed: bool = False
    """Whether the people in the room and the watcher see one another."""


@dataclass(frozen=True, slots=True)
class Fill:
    """A container gets its contents, from a person who is alone with it or before the story."""

    person: str
    container: str
    contents: str


@dataclass(frozen=True, slots=True)
class Label:
    person: str
    container: str
    says: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Read:
    """Someone looks at a container's label."""

    person: str
    container: str
    language: str = ""
    understood: bool = True


@dataclass(frozen=True, slots=True)
class LookInside:
    """Someone has the chance to open a container, and takes it or not."""

    person: str
    container: str
    opened: bool = True


@dataclass(frozen=True, slots=True)
class Expect:
    """Someone knows what such containers usually hold."""

    person: str
    container: str
    contents: str


@dataclass(frozen=True, slots=True)
class Tell:
    """A trusted person phones with a thing's place or a container's contents."""

    person: str
    listener: str
    subject: str
    claim: str
    heard: bool = True


Event: TypeAlias = (
    Gather
    | Furnish
    | Enter
    | Exit
    | Put
    | Move
    | Fill
    | Label
    | Read
    | LookInside
    | Expect
    | Tell
    | Remark
)


@dataclass(frozen=True, slots=True)
class Question:
    """Asks for a thing's place or a container's contents."""

    about: Literal["memory", "reality", "belief"]
    """`memory` is a thing's first place, or what a container's label says."""
    subject: str
    minds: tuple[str, ...] = ()
    """For a belief: the first person thinks that the second thinks that..."""

    @property
    def name(self) -> str:
        """`memory`, `reality`, or a belief's order, as the splits are called."""
        if not self.minds:
            return self.about
        ordinals = {1: "first", 2: "second", 3: "third", 4: "fourth"}
        return f"{ordinals.get(len(self.minds), len(self.minds))}_order"
