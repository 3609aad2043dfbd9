"""`--model a,b,c`."""

import threading

import pytest

from pytest_ntom import Result, Settings, evaluate_each
from support.runs import rightly, story_number
from support.server import error


def by_name(request):
    """The model `wrong-N` gets the first N wrong, and no model is called `gone`."""
    name = request.body["model"]
    if name == "gone":
        return error(404, "The model `gone` does not exist", code="model_not_found")
    return rightly(request) if story_number(request) >= int(name.partition("-")[2]) else "neither"


def results(outcome):
    return {name: Result.load(folder) for name, folder in outcome.folders.items()}


@pytest.mark.parametrize("workers", [0, 2])
def test_each_scores_as_in_a_run_of_its_own(ntom, server, workers):
    server(by_name)
    specs = "wrong-2", "baseline:random", "wrong-9"

    joint = ntom("--model", ",".join(specs), ntom.items(12), f"-n{workers}")

    assert (joint.code, tuple(joint.folders)) == (0, specs)
    assert (joint.folder / "report.html").exists()
    for spec, result in results(joint).items():
        own = Result.load(ntom(f"--model={spec}", "own.jsonl", "--ntom-fresh").folder)
        assert (result.scores, result.answers) == (own.scores, own.answers)
        assert result.usage.requests == own.usage.requests


def test_models_on_servers_are_asked_side_by_side(ntom, server):
    both = threading.Barrier(2, timeout=20)
    server(lambda request: (both.wait(), rightly(request))[1])

    outcome = ntom("--model=one,other", ntom.items(1), "--ntom-retries=0")

    assert [result.score("own").correct for result in results(outcome).values()] == [1, 1]


@pytest.mark.parametrize("failing", ["gone", "hf:./no-such-folder", "baseline:nonsense"])
def test_one_that_fails_costs_the_others_nothing(ntom, server, failing):
    server(by_name)
    specs = f"wrong-1,{failing},wrong-2"

    outcome = ntom(f"--model={specs}", ntom.items(5))

    assert outcome.code != 0
    for each in results(outcome), evaluate_each(specs, "own.jsonl", Settings()):
        assert [result.complete for result in each.values()] == [True, False, True]
        assert [each[f"wrong-{n}"].score("own").correct for n in (1, 2)] == [4, 3]


def test_each_is_gated_against_its_own_earlier_run(ntom, server):
    api = server(by_name)
    options = "--model=wrong-0,wrong-20", ntom.items(20)
    api.answer = lambda request: rightly(request) if request.body["model"] == "wrong-0" else "a"
    old = ntom(*options)
    api.answer = lambda request: "a"

    new = ntom(*options, f"--ntom-baseline={old.folder}")

    assert (new.code, [r.verdict.passed for r in results(new).values()]) == (1, [False, True])


def test_of_a_repeated_option_the_last_wins_and_the_header_says_so(ntom):
    outcome = ntom("--model=baseline:majority", "--model", "baseline:random", ntom.items(2))

    assert outcome.run["model"]["spec"] == "baseline:random"
    assert "the last one wins" in outcome.words
