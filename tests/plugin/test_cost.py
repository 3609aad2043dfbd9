"""Tokens, dry runs, budgets and repeats."""

import re
from collections import Counter
from statistics import mean, stdev

import pytest

from support.runs import rightly, story_number
from support.server import chat


def test_tokens_are_added_up(ntom, server):
    server(rightly)

    outcome = ntom("--model=gpt-4", ntom.items(20))

    usage = outcome.run["usage"]
    assert (usage["requests"], usage["input_tokens"], usage["output_tokens"]) == (20, 2000, 40)
    assert "2,000" in outcome.words or "2,040" in outcome.words


def test_a_dry_run_counts_what_the_cache_lacks_and_asks_nothing(ntom, server):
    api = server(rightly)
    options = "--model=gpt-4", ntom.items(30)
    ntom(*options, "--ntom-sample=10")

    outcome = ntom(*options, "--ntom-dry-run", "--ntom-probe=mc,lm")

    assert (outcome.code, len(api.requests)) == (0, 10)
    assert "80 requests to make" in outcome.words  # 20 for mc, and one for each option for lm.
    assert "10 more replies are in the cache" in outcome.words
    assert not outcome.folder.exists()


def test_a_dry_run_of_every_kind_of_suite_needs_no_key(ntom, monkeypatch, tmp_path):
    monkeypatch.setenv("NTOM_DATA", str(tmp_path))  # The published sets are all of one kind.
    outcome = ntom("--model=gpt-4", "suites", "--ntom-dry-run", "--ntom-sample=2")

    assert outcome.code == 0
    assert re.search(r"17 searches in up to 5,100 requests", outcome.words)


@pytest.mark.parametrize("limit", [[], ["--ntom-max-tokens=50"]])
def test_a_model_that_never_ends_its_thought_stays_within_the_dry_runs_bound(ntom, server, limit):
    def endless(request):
        response = chat("<think>" + " ".join(map(str, range(request.limit))), "length")
        response.body["usage"]["completion_tokens"] = request.limit
        return response

    api = server(endless)
    options = "--model=gpt-4", ntom.items(3), "--ntom-probe=mc,cot", *limit
    promised = re.search(r"at most ([\d,]+) output", ntom(*options, "--ntom-dry-run").words)

    outcome = ntom(*options)

    assert outcome.run["usage"]["output_tokens"] <= int(promised[1].replace(",", ""))
    assert {answer["ending"] for answer in outcome.answers} == {"cut_off"}
    limits = {request.limit for request in api.requests}
    assert max(limits) == 50 if limit else max(limits) > 16_000


def test_a_model_that_only_loops_gets_more_room_once(ntom, server):
    api = server(lambda request: chat("Wait, " * request.limit, "length"))

    outcome = ntom("--model=gpt-4", ntom.items(3))

    assert (len(api.requests), outcome.score("own")["unreadable"]) == (6, 3)


def test_thinking_counts_in_the_tokens_and_the_budget(ntom, server):
    def thoughtful(request):
        response = chat(rightly(request), reasoning_content="Hm.")
        details = {"reasoning_tokens": 200}
        response.body["usage"] |= {"completion_tokens": 202, "completion_tokens_details": details}
        return response

    server(thoughtful)
    usage = ntom("--model=gpt-4", ntom.items(20), "--ntom-budget=1600").run["usage"]

    assert (usage["requests"], usage["reasoning_tokens"], usage["output_tokens"]) == (5, 1000, 1010)


def test_cost_and_progress_are_told_for_every_kind(ntom, server, monkeypatch):
    monkeypatch.setattr("pytest_ntom.runs.look_ahead._SECONDS_BETWEEN_UPDATES", 0)
    server(lambda request: "No." if request.body["model"] == "host" else "Was it (a)?")
    suites = (
        ntom.items(5),
        "suites/test_riddles.py",
        "suites/test_adversarial.py",
        "-k",
        "classic or not test_adversarial",
    )
    small = "--ntom-host=host", "--ntom-max-questions=2", "--ntom-search=2", "--ntom-sample=5"

    words = ntom("--model=gpt-4", *suites, *small).words

    assert re.search(r"5 answers in 5 requests; 5 games in up to \d+ requests; 2 searches", words)
    for noun in "answers", "games", "searches":
        assert re.search(rf"\d+/\d+ {noun} \((about|up to) [^)]+ left\)", words)


def test_a_budget_is_kept_and_the_next_run_goes_on(ntom, server):
    api = server(rightly)
    options = "--model=gpt-4", ntom.items(100)

    stopped = ntom(*options, "--ntom-budget=3000")
    asked = len(api.requests)
    finished = ntom(*options)

    assert (stopped.code, stopped.run["complete"], asked) == (1, False, 3000 // 102)
    assert stopped.words.count("raise --ntom-budget") == 1
    assert (finished.score("own")["correct"], len(api.requests)) == (100, 100)


def test_repeats_give_the_mean_and_the_spread(ntom, server):
    seen = Counter()

    def worse_each_time(request):
        number = story_number(request)
        seen[number] += 1
        return rightly(request) if number >= seen[number] ** 2 else "neither"

    api = server(worse_each_time)
    sampling = "--ntom-repeat=3", "--ntom-temperature=0.7", "--ntom-concurrency=1"
    row = ntom("--model=gpt-4", ntom.items(10), *sampling).score("own")

    assert (row["correct"], row["questions"]) == (9 + 6 + 1, 30)
    assert row["repeat_mean"] == pytest.approx(mean([0.9, 0.6, 0.1]))
    assert row["repeat_sd"] == pytest.approx(stdev([0.9, 0.6, 0.1]))
    assert {request.body["temperature"] for request in api.requests} == {0.7}
