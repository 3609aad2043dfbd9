"""The `model` fixture, overridden."""

import json

import pytest

CONFTEST = """
import pytest
from pytest_ntom import Reply

class Mine:
    name = "mine"
    {attributes}

    def generate(self, requests):
        with open("batches.txt", "a") as log:
            print(len(requests), file=log)
        return {replies}

@pytest.fixture(scope={scope!r})
def model():
    return Mine()
"""


@pytest.fixture
def batches(pytester):
    return lambda: [int(size) for size in (pytester.path / "batches.txt").read_text().split()]


@pytest.fixture
def own_model(pytester):
    def write(replies="['a' for _ in requests]", attributes="", scope="session"):
        pytester.makeconftest(CONFTEST.format(replies=replies, attributes=attributes, scope=scope))

    return write


@pytest.mark.parametrize("options", [[], ["--model=baseline:random"]])
def test_it_is_asked_in_batches_and_names_the_run(ntom, own_model, batches, options):
    own_model()

    outcome = ntom(ntom.items(50), *options)

    assert (outcome.run["model"]["spec"], outcome.score("own")["correct"]) == ("mine", 25)
    assert sum(batches()) == 50 > 10 * len(batches())


def test_one_that_is_made_for_each_case_is_asked_nothing_twice(ntom, own_model, batches):
    own_model(scope="function")

    assert len(ntom(ntom.items(20)).answers) == sum(batches()) == 20


@pytest.mark.parametrize(("attributes", "asked"), [("", 8), ("revision = 'v1'", 4)])
def test_its_replies_are_cached_only_with_a_revision(ntom, own_model, batches, attributes, asked):
    own_model(attributes=attributes)

    for _ in range(2):
        ntom(ntom.items(4))

    assert sum(batches()) == asked


def test_its_exception_is_an_error_of_that_case_alone(ntom, own_model):
    own_model("['a' * (1 // ('number 3' not in request.prompt)) for request in requests]")

    outcome = ntom(ntom.items(6))

    row = outcome.score("own")
    assert (outcome.code, row["questions"], row["errors"]) == (1, 5, 1)
    assert "ZeroDivisionError at conftest.py" in outcome.words


@pytest.mark.parametrize(
    ("replies", "fault"), [("[]", "gave 0 replies"), ("[1] * len(requests)", "gave a int")]
)
def test_replies_of_the_wrong_shape_stop_the_run(ntom, own_model, replies, fault):
    own_model(replies)

    outcome = ntom(ntom.items(6))

    assert (outcome.code, outcome.words.count(fault)) == (4, 1)


def test_lm_needs_a_score_method(ntom, own_model):
    own_model()
    without = ntom(ntom.items(4), "--ntom-probe=lm")
    own_model(attributes="def score(self, asked): return [Reply(logprobs=(-2, -1))] * len(asked)")
    with_one = ntom(ntom.items(4), "--ntom-probe=lm")

    assert (without.code, without.words.count("no score(requests) method")) == (5, 1)
    assert [answer["reading"] for answer in with_one.answers] == ["jar"] * 4


def test_workers_need_no_option_to_report_a_run(ntom, pytester, own_model):
    own_model()
    (ntom.path / "own.ntom.jsonl").symlink_to(ntom.items(30))

    result = pytester.runpytest_inprocess("-n2", "--ignore=suites")

    (run,) = ntom.path.glob("reports/*/run.json")
    assert (result.ret, json.loads(run.read_text())["scores"][0]["questions"]) == (0, 30)


def test_two_models_in_one_test_never_share_a_run(ntom, pytester):
    pytester.makeconftest(
        """
        import itertools, pytest, types

        names = itertools.cycle(["one", "other"])

        @pytest.fixture
        def model():
            return types.SimpleNamespace(name=next(names), generate=lambda r: ["a"] * len(r))
        """
    )

    outcome = ntom(ntom.items(4))

    assert (outcome.code, outcome.words.count("A run scores one model")) == (4, 1)


def test_one_that_says_it_can_is_called_from_that_many_threads(ntom, own_model, batches):
    # The barrier breaks, and the case is an error, unless five calls are under way together.
    together = "together = __import__('threading').Barrier(5, timeout=20)"
    attributes = f"thread_safe = True; concurrency = 5; {together}"
    own_model("[self.together.wait() * 0 or 'a']", attributes)

    outcome = ntom(ntom.items(20))

    assert (outcome.code, outcome.score("own")["correct"], batches()) == (0, 10, [1] * 20)


@pytest.mark.parametrize("attributes", ["", "thread_safe = True; concurrency = 1"])
def test_a_skip_in_generate_ends_the_run_and_keeps_its_answers(ntom, own_model, attributes):
    own_model(
        "[pytest.skip('Enough.') if 'number 40' in r.prompt else 'a' for r in requests]", attributes
    )

    outcome = ntom(ntom.items(70))

    assert (outcome.code, outcome.run["complete"]) == (1, False)
    assert outcome.words.count("interrupted by Skipped: Enough.") == 1
    assert 32 <= len(outcome.answers) <= 40


def test_pytest_timeout_ends_the_run_and_keeps_its_answers(ntom, own_model):
    own_model("[__import__('time').sleep(99 * ('number 40' in r.prompt)) or 'a' for r in requests]")

    outcome = ntom(ntom.items(70), "-ptimeout", "--timeout=2", process=True)

    assert (outcome.code, outcome.run["complete"]) == (1, False)
    assert "a time limit on tests must allow for a whole batch" in outcome.words
    assert 0 < len(outcome.answers) <= 40


@pytest.mark.parametrize("value", ["8", "'auto'"])
def test_a_concurrency_alone_is_its_own_affair(ntom, own_model, batches, value):
    own_model(attributes=f"concurrency = {value}")

    assert (ntom(ntom.items(4)).code, batches()) == (0, [4])
