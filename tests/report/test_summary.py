"""What the terminal shows at the end of a run."""

import re
from dataclasses import replace
from datetime import datetime

import pytest

from pytest_ntom.core.blocks import Finding, Section
from pytest_ntom.core.items import Answer, Item
from pytest_ntom.core.run import ModelInfo, Run, Usage
from pytest_ntom.core.settings import Settings
from pytest_ntom.kinds.riddles.record import Game, Turn
from pytest_ntom.report.store import write_run
from pytest_ntom.report.terminal import render
from support.runs import rightly


def words(output):
    return " ".join(output.split())


@pytest.fixture
def shown(report, tmp_path):
    def show(*runs, options=()):
        for number, run in enumerate(runs):
            write_run(run, tmp_path / str(number))
        return words(report(*(tmp_path / str(n) for n in range(len(runs))), *options)[1])

    return show


def test_every_suite_gives_a_short_summary_and_verbose_shows_every_split(ntom, data_dir, report):
    options = "--ntom-sample=6", "--ntom-search=4", "--ntom-probe=mc,lm", "--ntom-depth=1,2"
    few_searches = "-k", "not riddles and not deep_search and (classic or not test_adversarial)"
    outcome = ntom("--model=baseline:random", "suites", *few_searches, *options)

    brief, verbose = (report(outcome.folder, *flag)[1].splitlines()[:-1] for flag in ([], ["-v"]))

    suites = {row["suite"] for row in outcome.run["scores"]}
    assert len(brief) - len(suites) <= 45  # A line for each suite, and a screen of findings.
    assert max(map(len, brief + verbose)) <= 80
    for row in outcome.run["scores"]:
        accuracy = f"{100 * row['correct'] / row['questions']:.1f}"
        if row["split"] == "all":
            assert any(line.startswith(f"{row['suite']} ") and accuracy in line for line in brief)
        else:
            count = rf"{row['split']} +(\w+ +)?{row['correct']}/{row['questions']} +{accuracy}"
            assert any(re.match(count, line) for line in verbose), row


def test_findings_on_a_model_that_ignores_beliefs(ntom):
    suites = "suites/test_fresh.py", "suites/test_perturbed.py::test_fresh_perturbed"
    outcome = ntom("--model=baseline:reality", *suites, "--ntom-sample=150")

    weak = outcome.score("fresh", "false_belief")["questions"]
    assert f"Weakest splits fresh false_belief 0/{weak}," in outcome.words
    assert f"Shortcuts reality in fresh {weak}/{weak}" in outcome.words
    assert "Twins both right fresh 0.0%" in outcome.words
    assert re.search(r"Needless flips fresh_perturbed 0/[1-9]", outcome.words)


def test_repeats_show_their_mean_and_spread(ntom, server):
    asked = set()

    def right_only_once(request):
        first = request.prompt not in asked
        asked.add(request.prompt)
        return rightly(request) if first else "No idea."

    server(right_only_once)
    options = "--ntom-repeat=2", "--ntom-temperature=1", "--ntom-concurrency=1"
    outcome = ntom("--model=m", ntom.items(1), *options)

    assert "Unreadable own 1 Mean (SD) of 2 own 50.0 (70.7)" in outcome.words
    assert "2 requests; 200 tokens in, 4 out." in outcome.words


def test_cached_replies_are_as_old_as_when_the_run_ended(shown):
    started = "2020-01-10T00:00:00+00:00"
    now = datetime.fromisoformat(started).timestamp()
    usage = Usage(cached=1200, newest_cached=now - 3 * 3600, oldest_cached=now - 9 * 86400)

    output = shown(Run(model=ModelInfo(spec="m"), started=started, usage=usage))

    assert "1,200 replies from the cache, 3 hours to 9 days old." in output


def test_skipped_probes_and_parts_of_suites_are_told_apart(ntom, server):
    server(rightly)
    file = ntom.path / ntom.items(2)
    file.write_text(file.read_text() + '{"story": "A.", "question": "Who?", "answer": "Ann"}\n')

    assert "Not run part of own: " in ntom("--model=baseline:random", file).words
    assert "Not run lm on own: " in ntom("--model=m", ntom.items(2), "--ntom-probe=mc,lm").words


def triangle_copa(questions):
    fields = {"story": "", "question": "", "answer": "a", "options": ("a", "b")}
    said = {"probe": "mc", "prompt": "", "reply": "a", "reading": "a", "verdict": "right"}
    items = (Item(id=str(number), suite="triangle_copa", **fields) for number in range(questions))
    return [Answer(item=item, **said) for item in items]


@pytest.mark.parametrize(
    ("spec", "served", "questions", "temperature", "figure"),
    [
        ("google/flan-t5-base", [], 100, None, "84"),
        ("gpt-4", ["gpt-4-0314"], 100, 0, "94"),
        ("gpt-4", ["gpt-4-0613"], 100, None, None),
        ("gpt-4o", ["gpt-4o"], 100, None, None),
        ("google/flan-t5-base", [], 50, None, None),
        ("google/flan-t5-base", [], 100, 0.7, None),
    ],
)
def test_the_papers_figure_stands_only_beside_its_own_model_and_protocol(
    shown, spec, served, questions, temperature, figure
):
    model = ModelInfo(spec=spec, served=served, backend="openai" if served else "hf")
    run = Run(model=model, settings=Settings(temperature=temperature))

    output = shown(replace(run, records=triangle_copa(questions)))

    assert re.findall(r"\) 100\.0 (\d+) Paper", output) == ([figure] if figure else [])
    assert ("Paper" in output) == bool(figure)


def games(spec, lengths, host="human"):
    """A solved game of each length with one hint, and a short one that is not solved."""

    def game(name, length, ending):
        turns = [Turn(solver=f"{spec} {n}?", host="No.", asked="Is it so?") for n in range(length)]
        turns[0] = replace(turns[0], hint="Look up.", found=("one",))
        played = {"turns": tuple(turns), "ending": ending, "components": 2}
        return Game(riddle=name, host=host, origin="paper", **played)

    played = [game(f"r{number}", length, "solved") for number, length in enumerate(lengths)]
    return Run(model=ModelInfo(spec=spec), records=[*played, game("lost", 2, "stalled")])


def test_riddle_tables_name_the_host_and_keep_unsolved_games_out_of_the_means(shown):
    run = games("solver", [10, 20, 30])

    brief, verbose = shown(run), shown(run, options=["-v"])

    assert "The paper's riddles, hosted by human" in brief
    assert "solver 3/4 20.0 (10.0) 1.0 (0.0) 26.0 (10.0) 3.0 (0.0)" in brief
    assert "Unsolved, and in no mean: 1, with 1/2 components found." in brief
    assert "lost stalled 1/2 2 1 - 3.0" in verbose
    assert "Against the paper; host human" in verbose
    beside_questions = shown(replace(run, records=[*run.records, *triangle_copa(1)]))
    assert "Riddles 3/4 solved of the paper's riddles, mean score 26.0," in beside_questions
    assert "hosted by human" in beside_questions


def test_runs_are_tested_against_each_other_only_under_one_host(shown):
    quick, slow = games("quick", [10, 20, 30]), games("slow", [40, 50, 60])

    assert "t(4) = -3.67, p = 0.021" in shown(quick, slow)
    assert "t(4)" not in shown(quick, games("slow", [40, 50, 60], host="other"))


def test_a_long_label_never_runs_into_its_entries():
    findings = [Finding("No find, yet wrong in", ["transfer"]), Finding("Shortcuts", ["reality"])]
    sections = [Section("Searches", [], findings)]

    lines = render("A run", sections, width=80, colour=False, verbose=False).splitlines()

    assert [line.split() for line in lines[-3:]] == [
        ["No", "find,", "yet", "wrong", "in"],
        ["transfer"],
        ["Shortcuts", "reality"],
    ]
