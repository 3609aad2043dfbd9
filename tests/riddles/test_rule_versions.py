"""Runs are compared, and rulings cached, under a version of the rules. It must move with them.

Each test holds what the rules do in fixed games, so their code is free to change.
"""

import re
from hashlib import sha256

from recordings import RIDDLES
from table import WINNING, games, play, players

from pytest_ntom.core.resources import read_fixture
from pytest_ntom.kinds.riddles.game import INSTRUCTIONS_VERSION
from pytest_ntom.kinds.riddles.hosts import embedded, evidence, model
from pytest_ntom.kinds.riddles.hosts.protocol import Guess

REMEDY = "Games go differently now. Raise the version, and then pin the new pair."
SCRIPT = [
    "Was it a cat?",
    "Was it a cat?",
    "Is it not raining? Did anyone die?",
    "I wonder.",
    "Hint, please",
    *(f"Is clue number {number} important?" for number in range(11)),
    "Summary: It was an instrument.",
    WINNING,
]


def digest(value):
    return sha256(repr(value).encode()).hexdigest()[:8]


def test_what_a_solver_and_a_model_host_are_told_goes_with_its_version(ntom, server):
    api = server(players(SCRIPT))

    (game,) = games(play(ntom).folder)

    solver, host = (
        sorted(str(each.body["messages"]) for each in api.requests if each.body["model"] == name)
        for name in ("solver", "judge")
    )
    assert (game["ending"], len(game["turns"])) == ("solved", len(SCRIPT))
    assert (INSTRUCTIONS_VERSION, digest(solver)) == (1, "db5c2816"), REMEDY
    assert (model.RULES_VERSION, digest(host)) == (2, "3cdf0f0c"), REMEDY


class SharedWords:
    """Stands in for the networks, whose last digits differ from one processor to another."""

    def similarity(self, a, b):
        one, other = (set(re.findall(r"\w+", text.lower())) for text in (a, b))
        return len(one & other) / min(len(one), len(other))

    def impressions(self, pairs, keep=True):
        """States that lie along the weights, further the more of a statement its story has."""
        along = read_fixture(evidence.WEIGHTS)[3:]
        length = sum(weight * weight for weight in along)
        odds = (20 * self.similarity(story, statement) - 14 for story, statement in pairs)
        return [[each * weight / length for weight in along] for each in odds]

    def close_impression(self, story, statement):
        return self.impressions([(story, statement)])[0]


def test_the_embedded_hosts_rulings_go_with_their_version():
    riddle = RIDDLES["sauna"]
    questions = [
        f"{verb} {who} {what}?"
        for verb in ("Was", "Wasn't")
        for who in ("she", "the weapon", "the killer")
        for what in ("shot", "stabbed", "made of ice", "not poisoned", "old", "shot or locked in")
    ]
    summaries = [riddle.solution, riddle.opening, "She was stabbed.", "The weapon never melted."]

    guesses = [
        Guess(text=text, is_summary=text in summaries, missing=riddle.goals)
        for text in [*summaries[:2], *questions, *summaries[2:]]
    ]

    rulings = list(embedded.rulings(SharedWords(), [(riddle, guess) for guess in guesses]))

    assert {"yes", "no", "not relevant"} <= {ruling.verdict for ruling in rulings}
    assert any(ruling.stated for ruling in rulings)
    outcomes = [(ruling.verdict, [point[0] for point in ruling.stated]) for ruling in rulings]
    pinned = digest([outcomes, read_fixture(evidence.WEIGHTS)])
    assert (embedded.RULES_VERSION, pinned) == (4, "238f9db6"), REMEDY
