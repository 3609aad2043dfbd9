"""Fits the weights with which the embedded host answers a question, and writes them to fixtures/.

The games in host_games/ are model-written and model-labelled, by models that saw only a riddle's
opening and solution. In a file's last two games the solver is stuck on a wrong theory. None is of
a riddle on which the host is measured.

Run `python -m benchmarks.host_weights`. It takes about 25 minutes on two cores.
"""

from collections.abc import Iterator
from pathlib import Path

import torch
import yaml

from pytest_ntom.core.requests import Reply
from pytest_ntom.core.resources import FIXTURES
from pytest_ntom.kinds.riddles.hosts import embedded
from pytest_ntom.kinds.riddles.hosts.evidence import WEIGHTS, evidence
from pytest_ntom.kinds.riddles.hosts.networks import Networks
from pytest_ntom.kinds.riddles.hosts.protocol import Guess
from pytest_ntom.kinds.riddles.hosts.verdicts import claim_of
from pytest_ntom.kinds.riddles.moves import read_move
from pytest_ntom.kinds.riddles.record import Turn
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.kinds.riddles.statements import affirmed
from tests.riddles.recordings import RIDDLES

GAMES = Path(__file__).with_name("host_games")
# The prior variance of a standardized weight. Chosen on the recorded games of the tuning part.
SIGN_VARIANCE, STATE_VARIANCE = 0.03, 0.0003
HEADER = """\
# Written by benchmarks/host_weights.py: the bias, the weights of the sheet's two signs, and those
# of the entailment model's state.
"""


def labelled_claims(path: Path) -> Iterator[tuple[tuple[Riddle, str], bool]]:
    """A line is "y" or "n" and a question. A blank line ends a game."""
    riddle = RIDDLES[path.stem]
    for game in path.read_text(encoding="utf-8").split("\n\n"):
        earlier: list[Turn] = []
        for line in game.splitlines():
            asked, is_yes = read_move(Reply(line[2:])).asked, line[0] == "y"
            claim = claim_of(riddle, Guess(text=asked, earlier=tuple(earlier)))
            yield (riddle, claim), is_yes != bool(affirmed(asked))
            earlier.append(Turn(solver="", host="", asked=asked, verdict="yes" if is_yes else "no"))


def fitted(signs: list[list[float]], truths: list[bool]) -> list[float]:
    """A logistic regression in which the true and the false statements weigh the same."""
    rows, labels = torch.tensor(signs).double(), torch.tensor(truths).double()
    mean, spread = rows.mean(0), rows.std(0)
    mean[0], spread[0] = 0, 1
    rows = (rows - mean) / spread
    shares = torch.where(labels > 0, labels.mean(), 1 - labels.mean())
    variances = torch.tensor([torch.inf, *[SIGN_VARIANCE] * 2, *[STATE_VARIANCE] * (len(mean) - 3)])
    weights = torch.zeros_like(mean)
    for _ in range(15):  # Newton's method.
        chances = (rows @ weights).sigmoid()
        slope = rows.T @ ((chances - labels) / (2 * shares)) + weights / variances
        bend = (rows.T * (chances * (1 - chances) / (2 * shares))) @ rows + (1 / variances).diag()
        weights -= torch.linalg.solve(bend, slope)
    weights /= spread
    weights[0] -= weights @ mean
    return weights.tolist()


def write(weights: list[float]) -> None:
    rounded = [round(weight, 5) for weight in weights]
    text = yaml.safe_dump(rounded, default_flow_style=True, width=90)
    (FIXTURES / WEIGHTS).write_text(HEADER + text, encoding="utf-8")


def main() -> None:
    labelled = [each for path in sorted(GAMES.glob("*.txt")) for each in labelled_claims(path)]
    models = Networks(embedded.ENTAILMENT_MODEL, embedded.SIMILARITY_MODEL)
    signs = evidence(models, [claim for claim, _ in labelled])
    write(fitted(signs, [is_true for _, is_true in labelled]))


if __name__ == "__main__":
    main()
