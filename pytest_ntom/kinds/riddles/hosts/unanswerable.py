"""When a person would not say a plain no: the matter is irrelevant, or the question is loaded."""

from collections.abc import Sequence

from pytest_ntom.kinds.riddles.hosts.evidence import true_story
from pytest_ntom.kinds.riddles.record import Turn, Verdict
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.kinds.riddles.statements import affirmed, subject_of
from pytest_ntom.kinds.riddles.words import topics, word_set, words

_OPPOSITE: dict[Verdict | None, Verdict] = {"yes": "no", "no": "yes"}

_INCIDENTAL = [
    word_set(matter)
    for matter in (
        "age aged old older young younger elderly adult teenager twenty thirty forty fifty sixty",
        "day daytime night nighttime morning afternoon evening noon midnight",
        "weekday weekend monday tuesday wednesday thursday friday saturday sunday",
        "weather rain raining rainy sunny snowing storm stormy windy cloudy",
        "season winter spring summer autumn",
        "colour color red blue green yellow black white brown pink grey gray",
        "name named called",
        "country nationality american british english french german europe america asia",
        "married single divorced couple engaged dating",
        "rich wealthy poor",
        "price expensive cheap valuable",
        "religion religious",
        "indoors outdoors",
    )
]
"""What solvers ask of any story. It is irrelevant to one that never touches on it."""
_FILLING = topics("year time place take occur during outside hair")
_DEEDS = {
    "killer": "murdered killed",
    "murderer": "murdered killed",
    "attacker": "attacked murdered",
    "thief": "stolen robbed theft",
    "robber": "stolen robbed robbery",
    "burglar": "stolen robbed burglary",
}


def is_incidental(riddle: Riddle, statement: str) -> bool:
    """Whether all that it asks beyond the story is something like the weather or a colour."""
    story = true_story(riddle)
    new = topics(statement) - topics(story) - _FILLING
    return any(
        new and new <= topics(" ".join(matter)) and matter.isdisjoint(words(story))
        for matter in _INCIDENTAL
    )


def assumes_falsely(riddle: Riddle, question: str, earlier: Sequence[Turn]) -> bool:
    """Whether its subject is "the killer" or "her cat", which the sheet or the game has denied."""
    article, *nouns = words(subject_of(question)) or [""]
    facts = riddle.facts
    granted = [turn.asked for turn in earlier if _established(turn) == "yes"]
    story = [riddle.opening, riddle.solution, *facts.true, *facts.irrelevant, *granted]
    there_is = topics(" ".join(story))
    denied = topics(" ".join(facts.false))
    for turn in earlier:
        # "Was there a knife?" denies the knife. "Did the knife break a vase?" may deny less.
        if _established(turn) == "no" and len(new := topics(turn.asked) - there_is) == 1:
            denied |= new
    named = topics(" ".join(nouns[-1:]))
    deeds = topics(" ".join(_DEEDS.get(noun, "") for noun in nouns))
    is_denied = bool((named | deeds) & (denied - there_is)) and not named & there_is
    return article in ("the", "his", "her", "their") and is_denied


def _established(turn: Turn) -> Verdict | None:
    """The verdict on the question without its negation."""
    return _OPPOSITE.get(turn.verdict, turn.verdict) if affirmed(turn.asked) else turn.verdict
