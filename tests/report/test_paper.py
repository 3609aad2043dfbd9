"""`ntom report --latex --figures`, and the same numbers as data frames."""

import csv
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from scipy import stats

from pytest_ntom import Reply, Result, Settings, evaluate, evaluate_each
from pytest_ntom.cli import main
from support.runs import rightly

MODELS = "gpt-4", "gpt-3.5-turbo-0301", "text-davinci-003"
AWKWARD = r"[a_b&c%] $x^2$ #{~\\}--<é>"


def own_figures(path):
    with Path(path).open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if not row["source"]]
    return {(row["series"], row["column"]): float(row["value"]) for row in rows}


class Named:
    def __init__(self, name, reply):
        self.name, self.reply = name, reply

    def generate(self, requests):
        return [self.reply(request) for request in requests]


class Indifferent:
    def generate(self, requests):
        return ["Answer: a"] * len(requests)

    def score(self, requests):
        return [Reply(logprobs=[-1.0] * len(request.continuations)) for request in requests]


def test_recorded_replies_give_the_papers_table_2_and_figures_2_and_3(ntom, reference_dir):
    lines = (reference_dir / "adv_csfb_replies.jsonl").read_text().splitlines()
    replies = {row["prompt"]: row["replies"] for row in map(json.loads, lines)}
    models = [Named(name, lambda r, name=name: replies[r.prompt][name]) for name in MODELS]
    evaluate_each(models, "adv_csfb", report="study")

    assert main(["report", "study", "--latex", "tex", "--figures", "figures"]) == 0

    table = own_figures("tex/ntom-table2.csv")
    assert [round(100 * share) for share in table.values()] == [75, 57, 70, 42, 79, 61]
    written = Path("tex/ntom-table2.tex").read_text()
    assert re.search(
        r"\ngpt-4 & 75\.4 .* & 56\.8 .*\\midrule.*\ngpt-4-0314 & 75 & 57", written, re.S
    )
    bars = own_figures("figures/ntom-figure2.csv"), own_figures("figures/ntom-figure3.csv")
    assert [[share for (model, _), share in its.items() if model == "gpt-4"] for its in bars] == [
        [39 / 40, 0, 0, 30 / 36, 22 / 32],
        [1, 1, 6 / 32, 13 / 38, 37 / 40, 10 / 30],
    ]
    assert "Late label" in Path("figures/ntom-figure3.svg").read_text()
    cited = re.findall(r"@\w+\{(\w+)", Path("tex/ntom-references.bib").read_text())
    assert cited == ["shapira2024clever", "kosinski2023theory"]


@pytest.fixture
def awkward_study(ntom):
    models = Named(AWKWARD, rightly), Named("=plain", lambda request: "a")
    results = evaluate_each(models, ntom.items(24, "x_y&z"), Settings(seed=7), report="study")
    assert main(["report", "study", "--latex", "tex", "--figures", "tex/figures"]) == 0
    return list(results.values())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live and poppler")
def test_the_latex_compiles_with_every_name_intact(awkward_study):
    for command in "pdflatex -halt-on-error", "bibtex", "pdftotext ntom-all.pdf":
        subprocess.run([*command.split(), "ntom-all"], cwd="tex", check=True, input=b"")

    text = " ".join(Path("tex/ntom-all").read_text(encoding="utf-8").split())
    assert text.count(AWKWARD) >= 3  # In the methods, a table, and the figure's legend.
    assert "x_y&z (24 answers under mc)" in text
    assert "greedily with seed 7" in text


def test_data_frames_hold_what_the_files_hold(awkward_study):
    frames = Result.frames(*awkward_study)

    assert own_figures("tex/figures/ntom-accuracy.csv") == {
        (AWKWARD, "x_y&z (mc)"): 1,
        ("'=plain", "x_y&z (mc)"): 0.5,
    }
    assert list(frames["accuracy"]["value"]) == list(frames["all-scores"]["accuracy"]) == [1, 0.5]
    assert frames["tests"]["p"][0] == pytest.approx(2 * 0.5**12)
    assert frames["answers"].groupby("model")["correct"].sum()[AWKWARD] == 24
    written = {path.stem.removeprefix("ntom-") for path in Path("tex").rglob("*.csv")}
    assert written == frames.keys() - {"answers"}


def test_a_curve_becomes_a_figure_with_its_numbers(ntom):
    def shallow(request):
        item = request.item
        is_deep = any(split.endswith("/4") for split in item.splits[:1])
        return "abcde"[item.options.index(item.answer) - is_deep]

    evaluate(Named("m", shallow), "depth", Settings(sample=8, depth=(1, 4)), report="run")

    assert main(["report", "run", "--figures", "figures"]) == 0

    stem = "figures/ntom-breaking-points-depth-mc-beliefs"
    assert own_figures(f"{stem}.csv") == {("m", "1"): 1, ("m", "4"): 0}
    assert "Twin pairs right (%)" in Path(f"{stem}.svg").read_text()


def test_temperatures_make_table_8_and_stay_out_of_the_others(data_dir):
    greedy, *sampled = (
        evaluate("baseline:random", "triangle_copa", Settings(temperature=heat, repeat=2))
        for heat in (None, 0.5, 1)
    )

    frames = greedy.frames(*sampled)

    own = frames["table8"].query("source == ''")
    assert (set(own["series"]), list(own["column"])) == ({"baseline:random"}, ["0", "0.5", "1"])
    assert list(own["value"]) == [r.score("triangle_copa").accuracy for r in (greedy, *sampled)]
    assert list(frames["table2"].query("source == ''")["series"]) == ["baseline:random"]


def test_every_table_and_figure_of_the_paper_finds_its_scores(data_dir):
    suites = [
        "triangle_copa",
        "social_iqa",
        "tomi",
        "tomi_prime",
        "epistemic",
        "adv_csfb",
        "tom_k",
        "faux_pas",
    ]
    settings = Settings(probes=("mc", "lm", "cot"), sample=180)
    result = evaluate(Indifferent(), suites, settings)

    frames = result.frames()

    columns = {"table2": 8, "table3": 6, "table4": 3, "table8": 1, "table9": 6, "figure1": 8}
    columns |= {"figure2": 5, "figure3": 6, "figure4": 5, "figure5": 4}
    assert {name: len(frames[name].query("source == ''")) for name in columns} == columns


def test_a_secret_set_is_held_against_its_public_one(ntom):
    """With 11 stories a side, each group is one story, so the test can be worked by hand."""
    public = ntom.items(11)
    Path("own_secret.jsonl").write_text(Path(public).read_text().replace("key", "new key"))
    model = Named("m", lambda request: "a" if "new key" in request.prompt else rightly(request))

    (test,) = evaluate(model, [public, "own_secret.jsonl"]).frames()["contamination"].itertuples()

    expected = stats.t.sf(t := (5 / 11) / (6 * 5 / 110 / 11) ** 0.5, 20) * 2
    assert (test.public, test.unseen, test.t, test.p) == pytest.approx((1, 6 / 11, t, expected))


def test_a_model_that_knows_the_stories_by_heart_is_caught_by_renamed_copies(data_dir):
    def by_heart(request):
        item = request.item
        is_right = not item.original or random.Random(item.id).random() < 0.5
        return "ab"[(item.options.index(item.answer) + (not is_right)) % 2]

    result = evaluate(Named("m", by_heart), "tomi_perturbed", Settings(sample=900))

    (test,) = result.frames()["contamination"].itertuples()
    assert (test.public, test.df, test.p < 0.001) == (1, 10, True)
