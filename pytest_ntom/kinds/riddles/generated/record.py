"""A game on a generated riddle, as it is stored, and how it measures up to the ideal solver's."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, log2

from pytest_ntom.kinds.riddles.record import Game


@dataclass(frozen=True, slots=True, kw_only=True)
class FreshGame:
    """Holds a Game rather than being one, so that no table of other riddles can count it."""

    game: Game
    difficulty: int
    left: tuple[int, ...]
    """How many explanations fit the opening, and then how many are left after each turn."""
    format: int = 1

    @property
    def solved(self) -> bool:
        return self.game.solved

    @property
    def fewest(self) -> int:
        """The fewest turns that are sure to find the explanation, and one to tell it.

        An answer is yes or no, so at worst it leaves half of the explanations.
        """
        return ceil(log2(self.left[0])) + 1

    @property
    def unplaced(self) -> int:
        """Questions that the host could not answer, which are not held against the solver."""
        return sum(turn.kind == "question" and turn.verdict is None for turn in self.game.turns)

    @property
    def questions(self) -> int:
        return self.game.questions - self.unplaced

    @property
    def efficiency(self) -> float:
        """A hint costs as much as a question. At most 1: only luck can beat the ideal solver."""
        return min(1.0, self.fewest / (self.questions + self.game.hints)) if self.solved else 0.0

    @property
    def bits(self) -> list[float | None]:
        """For each turn, the information in its answer; None if it got no verdict."""
        return [
            log2(before / after) if turn.verdict else None
            for turn, (before, after) in zip(self.game.turns, pairwise(self.left), strict=True)
        ]
