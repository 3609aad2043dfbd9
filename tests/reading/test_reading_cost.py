"""Reading takes time in step with a reply's length. Calls are counted, since clocks wobble."""

import cProfile

import pytest

from pytest_ntom.core.items import Item
from pytest_ntom.core.requests import Reply
from pytest_ntom.probes.grading import grade
from pytest_ntom.probes.reading import read_reply

ASKED = {"id": "q", "story": "It is in a jar.", "question": "Mia will look in the", "answer": "tin"}
LETTERED = Item(options=("jar", "tin"), **ASKED)
COMPLETION = Item(options=("jar", "tin"), form="completion", **ASKED)


def read_in_every_way(reply):
    cut_off = read_reply(Reply(reply, cut_off=True), LETTERED)
    return read_reply(reply, LETTERED), read_reply(reply, COMPLETION), cut_off


def calls(reply):
    with cProfile.Profile() as profile:
        read_in_every_way(reply)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    "piece",
    [
        "a ",
        "a\nb\n",
        "the ",
        "Answer: ",
        "wait, ",
        "jar so ",
        "(",
        "Mia will look in the ",
        "put jar ",
        "b seems right but ",
    ],
)
def test_a_model_that_loops_costs_in_proportion(piece):
    assert calls(piece * 160) < 2.4 * calls(piece * 80)


@pytest.mark.parametrize("piece", ["\u0316\u0301", "\u0f73", "11", "..", "  "])
def test_long_runs_of_one_character_are_got_through(piece):
    reply = f"The answer is tin.\nx{piece * 20_000}x"
    assert read_in_every_way(reply) == ("tin", "tin", "tin")
    assert grade(reply, Item(**ASKED))
