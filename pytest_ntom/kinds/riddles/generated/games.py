"""Makes a story a riddle, and plays it in the loop that all riddles share."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, zip_longest

from pydantic import Field, InstanceOf

from pytest_ntom.core.requests import Conversation
from pytest_ntom.core.settings import Settings
from pytest_ntom.kinds.riddles.game import play
from pytest_ntom.kinds.riddles.generated.host import ExactHost
from pytest_ntom.kinds.riddles.generated.record import FreshGame
from pytest_ntom.kinds.riddles.generated.structure import Story, stories
from pytest_ntom.kinds.riddles.origins import Origin
from pytest_ntom.kinds.riddles.policy import has_stalled, host_has_failed
from pytest_ntom.kinds.riddles.riddle import Hint, Riddle
from pytest_ntom.models.backend import Backend


class FreshRiddle(Riddle):
    story: InstanceOf[Story] = Field(exclude=True, repr=False)
    difficulty: int

    @property
    def origin(self) -> Origin:
        return "generated"


def fresh_riddles(seed: int, difficulty: int) -> Iterator[FreshRiddle]:
    for story in stories(seed, difficulty):
        outline = story.outline
        opening, solution = story.told(outline.opening), story.solution
        digest = hashlib.sha256(f"{opening} {solution}".encode()).hexdigest()[:8]
        of_parts = (
            [Hint(text=story.told(hint), component=number) for hint in part.hints]
            for number, part in enumerate(outline.hidden.values(), 1)
        )
        mildest_first = filter(None, chain(*zip_longest(*of_parts)))
        yield FreshRiddle(
            id=f"{outline.name.replace('+', '-')}-{digest}",
            opening=opening,
            solution=solution,
            components=tuple((story.told(story.options[part].text),) for part in outline.hidden),
            hints=(Hint(text=story.told(outline.hint)), *mildest_first),
            story=story,
            difficulty=difficulty,
        )


def play_fresh(
    riddle: FreshRiddle, settings: Settings, repeat: int = 0, reader: Backend | None = None
) -> Conversation[FreshGame]:
    host = ExactHost(riddle.story, reader)
    game = yield from play(riddle, host, settings, repeat)
    # A solver that only babbles has lost. To call that an error would drop it from the scores.
    if game.ending == "error" and has_stalled(game.turns) and host_has_failed(game.turns):
        game = replace(game, ending="stalled", error="")
    explanations = len(riddle.story.rivals())
    left = accumulate(
        range(len(game.turns)), lambda n, i: host.left.get(i, n), initial=explanations
    )
    return FreshGame(game=game, difficulty=riddle.difficulty, left=tuple(left))
