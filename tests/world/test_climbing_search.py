import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given, settings
from simulated import answered, following, perfect

from pytest_ntom import Result
from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.requests import Generate
from pytest_ntom.kinds.search.climb import climb
from pytest_ntom.models.runner import Runner
from pytest_ntom.strategies import deep_items, deep_twins
from pytest_ntom.world.open.parsing import parse_tale
from pytest_ntom.world.open.tales import find_twin
from support.planted import planted
from support.possible_worlds import PossibleWorlds
from support.server import chat, error

SUITE = "suites/test_deep_search.py", "--ntom-depth=1,2,4", "--ntom-search=60"


def read(item):
    return parse_tale(item.story, item.question, item.options)


def within_steps(most):
    def model(item):
        tale = read(item)
        return [step for step in tale.oracle.steps(tale.question) if step.depth <= most][-1].place

    return model


def run(model, *, order=1, budget=120, depths=(1, 2, 4, 8), seed=0, second_time=None):
    """The search, and the items that it asked."""
    asked = []

    def ask(item):
        return answered(item, (yield Generate((), item=item)).text)

    def reply(item):
        asked.append(item)
        return (second_time if second_time and asked.count(item) > 1 else model)(item)

    solver = SimpleNamespace(generate=lambda requests: [reply(each.item) for each in requests])
    with Runner() as runner:
        search = climb(f"order/{order}", "mc", ask, budget=budget, seed=seed, depths=depths)
        found = runner.run(solver, search)
    assert found.calls == len(asked) <= budget
    return found, asked


@pytest.mark.parametrize(("steps", "order"), [(1, 3), (3, 2), (6, 1)])
def test_a_limit_of_steps_is_found_in_a_story_that_needs_every_event(steps, order):
    model = within_steps(steps)
    search, _ = run(model, order=order)
    assert (search.depth, search.is_minimal) == (steps + 1, True)
    tale = read(search.found.item)
    assert search.events == len(tale.events)
    for index in range(len(tale.events)):
        shorter = replace(tale, events=tale.events[:index] + tale.events[index + 1 :])
        if shorter.is_askable and find_twin(shorter):
            assert model(shorter.item("shorter")) == shorter.answer
    assert read(search.twin.item).sentences == tale.transposed(search.exchanged - 1).sentences


def test_a_perfect_model_gives_no_find_and_is_taken_to_the_last_level():
    search, _ = run(perfect, order=4, budget=24)
    assert (search.found, search.calls) == (None, 12)
    assert search.depth >= 8


@pytest.mark.parametrize("budget", [0, 1, 2, 3, 4])
def test_a_small_budget_holds_and_claims_no_more_than_it_showed(budget):
    search, _ = run(within_steps(1), budget=budget, depths=[8])
    assert bool(search.found) == (budget >= 3)
    assert not search.is_minimal


def test_a_slip_that_does_not_recur_is_passed_by():
    search, asked = run(following("reality"), budget=24, second_time=perfect)
    assert search.found is None
    assert len(set(asked)) < len(asked)


def test_a_seed_repeats_its_search():
    first, again, other = (run(perfect, budget=12, depths=[2], seed=seed)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_a_limit_of_order_is_reported_everywhere_at_any_concurrency(ntom, server):
    server(lambda request: chat(planted(request), reasoning_content="Two minds will do."))
    outcome = ntom("--model=order-2", *SUITE, "-k", "2 or 3")
    held, broke = outcome.run["searches"]
    assert (held["found"], broke["kind"], broke["is_minimal"]) == (None, "order/3", True)
    found, twin = broke["found"], broke["twin"]
    assert found["reasoning"] == "Two minds will do."
    assert (found["twin"], twin["twin"]) == (twin["id"], found["id"])

    step = found["account"].splitlines()[0].partition(": ")[2]
    for text in outcome.words, (outcome.folder / "report.html").read_text():
        assert step in text
        assert "change places" in text
    assert "order/2 (mc) to depth" in outcome.words

    file = outcome.folder / "counterexamples.yaml"
    saved = yaml.safe_load(file.read_text())["items"][0]
    assert saved["account"] == found["account"]
    assert saved["asked"]["mc"] == {key: found[key] for key in ("prompt", "reasoning", "reply")}
    again = ntom("--model=order-2", file)
    assert [a["prompt"] for a in again.answers] == [found["prompt"], twin["prompt"]]

    Result.load(outcome.folder).save(ntom.path / "copy")
    assert json.loads((ntom.path / "copy/run.json").read_text())["searches"] == [held, broke]
    alone = ntom("--model=order-2", *SUITE, "-k", "3", "--ntom-concurrency=1", "--ntom-fresh")
    assert alone.run["searches"] == [broke]


def wrongly(request):
    return "ab"[planted(request) == "a"]


@pytest.mark.parametrize(
    "reply", [lambda request: chat(wrongly(request), "length"), lambda request: "I can't say."]
)
def test_a_reply_without_a_finished_answer_is_no_find_and_is_pointed_out(ntom, server, reply):
    server(reply)
    outcome = ntom("--model=perfect", *SUITE, "-k=1", "--ntom-search=6", "--ntom-max-tokens=9")
    (search,) = outcome.run["searches"]
    assert (search["found"], search["unread"], search["depth"]) == (None, 3, 0)
    assert "No answer in order/1 (mc) 3/3 replies" in outcome.words


def test_a_server_fault_is_an_error_and_no_find(ntom, server):
    api = server(lambda r: wrongly(r) if len(api.requests) < 2 else error(400, "Out of sorts."))
    outcome = ntom("--model=perfect", *SUITE, "-k=1")
    assert outcome.code != 0
    assert "Out of sorts" in outcome.words
    assert not (outcome.folder / "counterexamples.yaml").exists()


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(deep_twins(order=2, depth=3))
def test_drawn_twins_have_other_answers_that_the_slow_oracle_bears_out(pair):
    first, second = map(read, pair)
    assert first.depth >= 3
    assert sorted(first.sentences) == sorted(second.sentences)
    assert pair[0].answer != pair[1].answer
    for tale, item in zip((first, second), pair, strict=True):
        worlds = PossibleWorlds(tale.events, tale.question.thing)
        assert worlds.places(tale.question.minds) == {item.answer}


@settings(max_examples=10, derandomize=True, database=None, deadline=None)
@given(deep_items(order=2, depth=3))
def test_a_drawn_item_is_as_deep_as_asked_and_the_slow_oracle_bears_it_out(item):
    tale = read(item)
    assert (len(tale.question.minds), tale.depth >= 3) == (2, True)
    worlds = PossibleWorlds(tale.events, tale.question.thing)
    assert worlds.places(tale.question.minds) == {item.answer}


def test_a_strategy_names_its_limits():
    with pytest.raises(NtomError, match="a depth of 1 to 128"):
        deep_twins(depth=0)
