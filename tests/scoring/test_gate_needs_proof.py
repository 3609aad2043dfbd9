"""A gate passes only on proof that this model answered these questions once, in this run."""

import json
import random
import signal
import threading
from collections import Counter

import pytest

from pytest_ntom import NtomError, Result, evaluate
from support.runs import rightly, story_number
from support.server import chat, error

OWN_MODEL = """
import pytest

class Mine:
    name, revision = "mine", "v1"

    def __init__(self, wrong):
        self.wrong = wrong

    def generate(self, requests):
        numbers = (int(r.prompt.split("number ")[1].split(".")[0]) for r in requests)
        return ["ab"[(n + (n < self.wrong)) % 2] for n in numbers]

@pytest.fixture(scope="session", params={wrong})
def model(request):
    return Mine(request.param)
"""


def wrongly(request):
    return {"a": "b", "b": "a"}[rightly(request)]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("wrong", [[20, 0], [0, 20]])
def test_each_model_of_a_parametrized_fixture_has_its_own_verdict(ntom, pytester, wrong):
    pytester.makeconftest(OWN_MODEL.format(wrong=wrong))

    outcome = ntom(ntom.items(20), "--ntom-min=own=0.9")

    results = {name: Result.load(folder) for name, folder in outcome.folders.items()}
    assert outcome.code == 1
    assert {name: (r.score("own").correct, r.verdict.passed) for name, r in results.items()} == {
        "mine[0]": (20, True),
        "mine[20]": (0, False),
    }


def test_parameters_that_are_spelt_alike_are_two_models(ntom, pytester):
    own = OWN_MODEL.format(wrong=[0, "0"])
    pytester.makeconftest(own.replace("request.param", "4 * (request.param == '0')"))

    outcome = ntom(ntom.items(4), "--ntom-min=own=0.9")

    assert (outcome.code, len(outcome.folders)) == (1, 2)


def test_two_fixtures_that_answer_the_same_questions_are_two_models(ntom, pytester):
    test = "@pytest.mark.ntom('own.jsonl')\ndef test(item, model, probe): probe.ask(model, item)"
    ntom.items(4)
    for name, wrong in ("test_good", 0), ("test_poor", 4):
        own = OWN_MODEL.replace(", params={wrong}", "").replace("request.param", str(wrong))
        pytester.makepyfile(**{name: own + test})

    outcome = ntom("test_good.py", "test_poor.py", "--ntom-min=own=0.9")

    verdicts = {name: Result.load(each).verdict.passed for name, each in outcome.folders.items()}
    assert verdicts == {"mine[test_good.py]": True, "mine[test_poor.py]": False}


def test_a_named_model_that_is_deselected_fails_its_gate(ntom, api):
    outcome = ntom("--model=good,wrong-4", ntom.items(4), "--ntom-min=own=0.9", "-k", "good")

    assert (outcome.code, Result.load(outcome.folders["wrong-4"]).verdict.passed) == (1, False)


def test_a_run_that_is_left_with_code_0_is_incomplete(ntom, pytester, api):
    pytester.makeconftest("import pytest\ndef pytest_runtest_teardown(): pytest.exit('Bye', 0)")

    outcome = ntom("--model=good", ntom.items(4), "--ntom-strict")

    assert (outcome.code, outcome.run["complete"], outcome.run["missing"]) == (1, False, {"own": 3})


def test_a_search_that_got_no_right_answer_passes_no_strict_gate(ntom, server):
    server(lambda request: "")
    search = "suites/test_adversarial.py", "-k", "classic and transfer", "--ntom-search=4"

    outcome = ntom("--model=down", *search, "--ntom-strict")

    assert (outcome.code, "showed nothing" in outcome.words) == (1, True)


@pytest.mark.parametrize("workers", [0, 2])
def test_a_rerun_is_no_second_chance(ntom, server, workers):
    asked = Counter()

    def wrong_at_first(request):
        asked[story_number(request)] += 1
        first = asked[story_number(request)] == 1 and story_number(request) < 6
        return wrongly(request) if first else rightly(request)

    server(wrong_at_first)
    options = "-prerunfailures", "--reruns=3", "--ntom-fresh", "--ntom-min=own=0.9", f"-n{workers}"

    outcome = ntom("--model=gpt-4", ntom.items(10), *options)

    assert (outcome.code, outcome.score("own")["correct"], len(outcome.answers)) == (1, 4, 10)


@pytest.mark.parametrize("baseline", ["old/run.json", "link", "old/../old/"])
def test_the_baseline_is_safe_however_it_is_spelt(ntom, api, baseline):
    options = "--model=good", ntom.items(8), "--ntom-report=old"
    ntom(*options, "--ntom-min=own=0.5")
    (ntom.path / "link").symlink_to("old")
    before = files_in(ntom.path / "old")

    outcome = ntom(*options, f"--ntom-baseline={baseline}")
    with pytest.raises(NtomError, match="would overwrite the baseline"):
        evaluate("good", "own.jsonl", report="old", baseline=baseline)

    assert (outcome.code, "would overwrite the baseline" in outcome.words) == (4, True)
    assert files_in(ntom.path / "old") == before


def test_a_model_that_keeps_its_revision_is_asked_again(ntom, pytester):
    pytester.makeconftest(OWN_MODEL.format(wrong=[0]))
    old = ntom(ntom.items(20), "--ntom-cache=kept")
    pytester.makeconftest(OWN_MODEL.format(wrong=[0]).replace("request.param", "20"))

    gated = ntom("own.jsonl", "--ntom-cache=kept", f"--ntom-baseline={old.folder}")

    assert (gated.code, gated.score("own")["correct"]) == (1, 0)


def test_a_run_from_such_a_cache_passes_no_gate_afterwards(ntom, pytester, compare):
    pytester.makeconftest(OWN_MODEL.format(wrong=[0]))
    old, cached = ntom(ntom.items(20)), ntom("own.jsonl")

    told = compare(old, cached)

    assert (told.code, "20 replies came from the cache" in told.words) == (1, True)


def test_a_verdict_on_a_servers_cached_replies_says_so(ntom, api):
    old, cached = (evaluate("good", ntom.items(4)) for _ in range(2))

    assert "4 replies came from the cache" in cached.gate(old).message
    assert "cache" not in old.gate(cached).message


def holds_a_pass(folder):
    gate = json.loads((folder / "run.json").read_text())["gate"]
    return gate["passed"] or any(b"Gate passed" in text for text in files_in(folder).values())


@pytest.fixture
def passed(ntom, api):
    """The options of a run that has passed its gate, in the folder `latest`."""
    options = "--model=good", ntom.items(8), "--ntom-min=own=0.5", "--ntom-report=latest"
    options += ("--junitxml=latest/junit.xml",)
    ntom(*options)
    assert holds_a_pass(ntom.path / "latest")
    return options


@pytest.mark.parametrize("mistake", ["--ntom-seed=x", "--no-such-option", "missing.csv"])
def test_a_usage_error_leaves_no_earlier_pass(ntom, passed, mistake):
    assert ntom(*passed, mistake).code == 4

    assert not holds_a_pass(ntom.path / "latest")
    assert Result.load(ntom.path / "latest").score("own").correct == 8


@pytest.mark.parametrize("blow", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_earlier_pass(ntom, api, passed, blow):
    asked, over = threading.Event(), threading.Event()
    api.answer = lambda request: (asked.set(), over.wait(60), "a")[-1]

    with ntom.start(*passed) as process:
        assert asked.wait(60)
        process.send_signal(blow)
        outcome = ntom.wait(process, "latest")
    over.set()

    assert outcome.code != 0
    assert not holds_a_pass(outcome.folder)


@pytest.mark.parametrize("reply", [chat(""), chat("Let me", "length"), "Service unavailable"])
def test_an_outage_is_no_baseline(ntom, api, compare, reply):
    options = ntom.items(8), "--ntom-max-tokens=9", "--ntom-retries=0"
    usual, api.answer = api.answer, lambda request: reply
    old = ntom("--model=down", *options)
    api.answer = usual

    new = ntom("--model=wrong-8", *options, f"--ntom-baseline={old.folder}", "--ntom-overlap")

    assert (new.code, compare(old, new).code) == (1, 1)
    assert "The baseline is unfit" in new.words or "Nothing can be compared" in new.words


@pytest.mark.parametrize(
    "selection",
    [["-k", "not q0 and not q1"], ["--deselect", "own.jsonl::test_item[mc-q0]"], ["--lf"]],
)
def test_a_floor_holds_for_the_whole_suite(ntom, api, selection):
    ntom("--model=wrong-2", ntom.items(8))  # It leaves two cases for --lf.

    outcome = ntom("--model=good", "own.jsonl", "--ntom-min=own=0.5", *selection)

    assert outcome.code == 1
    assert "of its 8 cases ran. A floor holds for all of them" in outcome.words


def test_a_dry_run_meets_no_floor(ntom, api):
    outcome = ntom("--model=good", ntom.items(8), "--ntom-min=own=0.5", "--ntom-dry-run")

    assert (outcome.code, "can't pass a gate" in outcome.words, api.requests) == (1, True, [])


def test_a_dry_run_passes_no_gate_afterwards_either(ntom, api):
    real = evaluate("good", ntom.items(4))

    dry = evaluate("good", "own.jsonl", dry_run=True)

    assert (dry.gate(strict=True).passed, real.gate(dry).passed) == (False, False)


@pytest.mark.parametrize(("temperature", "asked"), [(0, 1), (0.7, 6)])
def test_identical_rows_share_no_sample(ntom, api, temperature, asked):
    row = {"story": "Story number 0.", "question": "Where?", "options": "box|jar", "answer": "box"}
    rows = [row | {"id": f"q{number}"} for number in range(6)]
    (ntom.path / "same.json").write_text(json.dumps(rows))

    ntom("--model=good", "same.json", f"--ntom-temperature={temperature}")

    assert len(api.requests) == len({r.body.get("seed") for r in api.requests}) == asked


TROUBLES = {
    "selection": lambda draw: ["-k", " or ".join(f"q{n}" for n in draw.sample(range(20, 40), 9))],
    "last failed": lambda draw: ["--lf"],
    "reruns": lambda draw: ["-prerunfailures", f"--reruns={draw.randint(1, 3)}"],
    "stop": lambda draw: [f"--maxfail={draw.randint(1, 5)}"],
    "budget": lambda draw: [f"--ntom-budget={draw.randint(100, 3000)}"],
    "interruption": lambda draw: ["-o", f"interrupt_at=q{draw.randrange(40)}]"],
    "dry run": lambda draw: ["--ntom-dry-run"],
    "fresh": lambda draw: ["--ntom-fresh"],
}
INTERRUPTING = """
def pytest_addoption(parser):
    parser.addini("interrupt_at", "")

def pytest_runtest_call(item):
    if (end := item.config.getini("interrupt_at")) and item.name.endswith(end):
        item.session.shouldstop = "Interrupted"
"""


def test_no_mix_of_troubles_lets_a_clearly_worse_model_pass(ntom, pytester, api):
    """The new version goes by the old one's name, and gets half wrong unless it is asked again."""
    pytester.makeconftest(INTERRUPTING)
    usual = "--model=same", ntom.items(40), "--ntom-retries=0", "--ntom-report=latest"
    old = ntom(*usual[:2])
    gates = [f"--ntom-baseline={old.folder}", "--ntom-min=own=0.9", "--ntom-strict"]
    assert ntom(*usual, *gates).code == 0

    for seed in range(16):
        draw, asked = random.Random(seed), Counter()
        faults = draw.choice([{}, dict.fromkeys(range(20), error(500, "Busy")), {3: chat("")}])

        def worse(request, asked=asked, faults=faults):
            number = story_number(request)
            asked[number] += 1
            lucky = number >= 20 or (asked[number] > 1 and number not in faults)
            return faults.get(number) or (rightly(request) if lucky else wrongly(request))

        api.answer = worse
        troubles = draw.sample(sorted(TROUBLES), draw.randint(0, 3))
        options = [gates[seed % 2], *(arg for name in troubles for arg in TROUBLES[name](draw))]

        assert ntom(*usual, *options).code in (1, 2), options
        assert not holds_a_pass(ntom.path / "latest"), options
