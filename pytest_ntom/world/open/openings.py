"""The ways in which a planned story gives the thing its first place."""

from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.draft import Draft
from pytest_ntom.world.open.narrator import words


def open_story(draft: Draft, depth: int) -> int:
    """Sets the stage and gives the thing a place. Returns the number of steps that took."""
    openings = [_put, _carry_in]
    if not draft.control and depth > 1:
        openings += [_tell_of_it, _read_label]
    if depth > 2:
        openings += [_leave_in_view, _shift]
        openings += [] if draft.control else [_peek, _show]
    draft.events.append(e.Furnish(draft.containers, draft.room))
    draft.followed = [draft.choices.pick(draft.containers)] * 2
    return draft.choices.pick(openings)(draft)


def _put(draft: Draft) -> int:
    draft.gather(draft.host, draft.guest, *draft.minds)
    draft.events.append(e.Put(draft.anyone(), draft.thing, draft.followed[0]))
    return 1


def _carry_in(draft: Draft) -> int:
    side_room, bowl = (draft.choices.pick(words()[key]) for key in ("side_rooms", "see_through"))
    draft.events.append(e.Furnish((bowl,), side_room, see_through=True))
    draft.gather(*draft.minds)
    draft.events += [
        e.Gather((draft.host, draft.guest), side_room),
        e.Put(draft.guest, draft.thing, bowl),
        e.Carry(draft.host, draft.thing, draft.room, draft.followed[0]),
    ]
    draft.attending.append(draft.host)
    return 1


def _hide(draft: Draft, container: str, *witnesses: str) -> None:
    """The thing is put away before the others arrive."""
    draft.gather(draft.host, draft.guest, *witnesses)
    draft.events.append(e.Put(draft.anyone(), draft.thing, container))
    draft.assemble()


def _tell_of_it(draft: Draft) -> int:
    _hide(draft, draft.choices.pick(draft.containers))
    listeners = draft.choices.pick(((), draft.choices.shuffled(draft.minds)))
    draft.events.append(e.Tell(draft.host, draft.thing, draft.followed[0], listeners))
    return 1


def _read_label(draft: Draft) -> int:
    _hide(draft, draft.choices.pick(draft.containers))
    draft.events.append(e.Read(draft.anyone(), draft.followed[0], draft.thing))
    return 1


def _leave_in_view(draft: Draft) -> int:
    bowl = draft.choices.pick(words()["see_through"])
    draft.events.append(e.Furnish((bowl,), draft.room, see_through=True))
    _hide(draft, bowl)
    draft.events.append(e.Shift(draft.anyone(), bowl, draft.followed[0]))
    return 2 if draft.control else 3  # Seeing it there is a step for a mind.


def _shift(draft: Draft) -> int:
    """A shift merges two tracks, so later in a story it would make earlier steps needless."""
    _put(draft)
    draft.advance(e.Shift(draft.anyone(), draft.followed[0], draft.elsewhere()))
    return 2


def _peek(draft: Draft) -> int:
    """A look hints at the place, so it too comes early, where it lets no step be skipped."""
    _hide(draft, draft.followed[0], *draft.minds[:-1])
    for container in draft.choices.shuffled((draft.followed[0], draft.elsewhere())):
        draft.events.append(e.Peek(draft.minds[-1], container))
    return 2


def _show(draft: Draft) -> int:
    _hide(draft, draft.followed[0])
    for container in draft.choices.shuffled((draft.followed[0], draft.elsewhere())):
        draft.events.append(e.Show(draft.host, container))
    return 2
