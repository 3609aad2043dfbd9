import json
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import pytest_ntom
from pytest_ntom import Item, NtomError, Result, Settings, evaluate, register_dataset
from pytest_ntom.evaluation import Options
from pytest_ntom.plugin.options import OPTIONS
from support.runs import rightly, story_number
from support.server import error

MANUAL = (Path(__file__).parent.parent / "docs" / "python-api.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```(?:\n\n```sh\n(.*?)```)?", MANUAL, re.DOTALL)


@pytest.mark.parametrize(("code", "command"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples_run(ntom, pytester, monkeypatch, code, command):
    monkeypatch.setattr("pytest_ntom.probes.registry._added", {})
    if command:
        pytester.makeconftest(code)
        outcome = ntom(*shlex.split(command)[1:])
        assert outcome.code == 0
        assert {row["probe"] for row in outcome.run["scores"]} >= set(re.findall("words", command))
    else:
        result = pytester.runpython(pytester.makepyfile(example=code))
        assert result.ret == 0
        result.stdout.fnmatch_lines(["Suite*Accuracy*"])


def test_every_public_name_can_be_imported_without_pytest():
    code = "from pytest_ntom import *; import sys; sys.exit('pytest' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert "evaluate" in dir(pytest_ntom)


def test_a_script_and_pytest_make_the_same_run(ntom):
    settings = Settings(probes=("mc", "lm"), sample=12, repeat=2, seed=3, search=5)
    options = "--ntom-probe=mc,lm --ntom-sample=12 --ntom-repeat=2 --ntom-seed=3 --ntom-search=5"
    files = "suites/test_fresh.py", ntom.items(5), "suites/test_adversarial.py"
    outcome = ntom("--model=baseline:random", *files, *options.split())

    ours = evaluate("baseline:random", ["fresh", "own.jsonl", "adversarial"], settings)
    theirs = Result.load(outcome.folder)

    assert (ours.scores, ours.answers) == (theirs.scores, theirs.answers)
    assert ours.counterexamples == theirs.counterexamples != ()
    assert ours.gate(theirs).passed
    assert not ours.gate(floors=["fresh=0.9"]).passed


def test_a_script_and_pytest_write_the_same_run_json(ntom, server):
    server(lambda request: "No." if request.body["model"] == "host" else "Is it (a)?")
    chosen = {"reasoning": "low", "system": "Be brief.", "host": "host", "max_questions": 2}
    chosen |= {"sample": 4, "search": 3, "temperature": 0.5, "shuffles": 2}
    limits = {"timeout": 9, "retries": 1, "concurrency": 3, "budget": 10**6, "tolerance": 0.1}
    flags = [f"--ntom-{name.replace('_', '-')}={v}" for name, v in (chosen | limits).items()]
    suites = "fresh", "adversarial", "riddles"
    files = [f"suites/test_{suite}.py" for suite in suites]
    theirs = ntom("--model=gpt-4", *files, *flags, "--ntom-min=fresh=0.1", "--ntom-cache=one").run

    where = {"report": "ours", "cache": "other"}
    evaluate("gpt-4", suites, Settings(**chosen), floors=["fresh=0.1"], **where, **limits)

    ours = json.loads(Path("ours/run.json").read_text())
    times = dict.fromkeys(["started", "seconds"])
    assert ours | times == theirs | times


def test_every_option_is_a_setting_or_a_keyword():
    renamed = {"probe": "probes", "no-hints": "hints", "min": "floors"}
    options = {renamed.get(option.name, option.name.replace("-", "_")) for option in OPTIONS}

    offered = {field.name for field in fields(Settings)} | Options.__annotations__.keys()
    assert options - {"model", "show"} == offered


def test_a_dry_run_asks_nothing(ntom, server):
    api = server(rightly)

    result = evaluate("gpt-4", ntom.items(5), dry_run=True)

    assert ("5 requests to make" in str(result), api.requests) == (True, [])


def test_a_script_plays_riddles(server):
    server(lambda request: "Was it night?" if request.body["model"] == "solver" else "No.")

    result = evaluate("solver", "riddles", Settings(sample=2, host="host", max_questions=3))

    assert [(game.questions, game.solved) for game in result.games] == [(3, False)] * 2


def test_errors_are_left_out_and_a_budget_leaves_an_incomplete_result(ntom, server):
    server(lambda request: rightly(request) if story_number(request) else error(400, "No."))

    result = evaluate("gpt-4", ntom.items(50), budget=1100, concurrency=1)

    row = result.score("own")
    assert (result.complete, row.errors, row.questions, row.accuracy) == (False, 1, 10, 1)


def test_a_fault_in_the_last_suite_costs_no_request(server):
    api = server(rightly)

    with pytest.raises(NtomError, match="Did you mean 'tomi'"):
        evaluate("gpt-4", ["fresh", "tomy"])

    assert api.requests == []


def test_a_missing_score_says_why(monkeypatch, tmp_path):
    monkeypatch.setenv("NTOM_DATA", str(tmp_path))
    result = evaluate("baseline:random", ["tomi", "fresh"], Settings(probes=("mc", "lm"), sample=6))

    for asked, cause in [
        (["tomi"], "NTOM_DATA"),
        (["fresh"], "several probes"),
        (["fresh", "beleif", "mc"], "Did you mean 'belief'"),
    ]:
        with pytest.raises(NtomError, match=cause):
            result.score(*asked)


@pytest.mark.parametrize(
    ("answers", "fault"), [([], "no items"), (["x", "x"], "twice"), (["z"], "as its answer")]
)
def test_items_that_could_only_be_scored_wrongly_are_refused(monkeypatch, answers, fault):
    monkeypatch.setattr("pytest_ntom.datasets.catalog._added", {})
    items = [Item(id=a, story="S", question="Q?", options=("x", "y"), answer=a) for a in answers]
    register_dataset("faulty", lambda seed: items)

    with pytest.raises(NtomError, match=fault):
        evaluate("baseline:random", "faulty")
