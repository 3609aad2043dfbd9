"""The page as a reader uses it: by mouse and by keyboard, on a desktop and on a phone."""

from xml.etree import ElementTree

import pytest
from hostile import MARKUP, SCRIPT, SPLIT, hostile_run
from playwright.sync_api import expect

from pytest_ntom.core.blocks import Curves, Point, Section
from pytest_ntom.core.items import Answer, Item
from pytest_ntom.core.run import ModelInfo, Run
from pytest_ntom.kinds.search.record import Search
from pytest_ntom.report.comparison import write_comparison
from pytest_ntom.report.page import page as page_of
from pytest_ntom.report.store import write_run
from pytest_ntom.runs.folders import study_folders
from pytest_ntom.runs.gate import GateSettings, gate
from pytest_ntom.runs.loading import read_run

on_both_screens = pytest.mark.parametrize("screen", ["desktop", "phone"])


def answered(model, wrong=range(0), unreadable=range(0)):
    """A run of 40 questions in the suite `own`, and 3 in `other`."""

    def answer(suite, number):
        story, options = f"Story number {number}.", ("box", "jar")
        said = {"reply": "The answer is a.", "reading": "box", "verdict": "right"}
        if number in wrong:
            said = {"reply": "b", "reading": "jar", "verdict": "wrong"}
        if number in unreadable:
            said = {"reply": "Pass.", "reading": None, "verdict": "unreadable"}
            said["reasoning"] = "Keys are small."
        item = Item(
            id=f"q{number}", suite=suite, story=story, question="?", options=options, answer="box"
        )
        return Answer(item=item, probe="mc", prompt=f"{story} Where is the key?", **said)

    sizes = {"own": 40, "other": 3}
    records = [answer(suite, number) for suite, size in sizes.items() for number in range(size)]
    return Run(model=ModelInfo(spec=model), records=records)


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """Of 43 answers that were right, those to q30 to q32 are wrong and the last 7 unreadable."""
    folder, new = tmp_path_factory.mktemp("gated"), answered("new", range(30, 33), range(33, 40))
    write_run(new, folder, gate(new, GateSettings(baseline=answered("old"))))
    return folder


def lists(page, matches):
    expect(page.locator("#matches")).to_contain_text(f"{matches} of")
    assert page.inner_text("#matches").split()[0] == str(matches)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("node => node === document.activeElement"):
            return
    pytest.fail(f"The keyboard never reached {target}.")


def test_scripts_in_stories_and_replies_stay_text(ntom, server, opened):
    # Without its content security policy, so that only our escaping is tested.
    page = opened(hostile_run(ntom, server).folder, bypass_csp=True)
    page.locator("#gate").get_by_role("link", name=SPLIT).click()
    lists(page, 8)
    page.fill("[name=search]", "<script> [red] (e)")
    lists(page, 8)

    assert page.evaluate("window.ran") is None
    assert (page.locator("script").count(), page.locator("img, i").count()) == (2, 0)
    assert page.locator("h1").inner_text().endswith("<script>window.ran=1</script>")
    assert page.input_value("[name=split]") == SPLIT
    assert MARKUP in page.locator("#changes").inner_text()
    assert SCRIPT in page.locator(".opened dd").first.inner_text()
    assert SCRIPT in page.locator(".reply").nth(1).inner_text()


@on_both_screens
def test_a_missed_gate_leads_to_the_old_and_the_new_reply(gated, opened, screen):
    page = opened(gated, screen=screen)
    regression = page.locator("#gate").get_by_role("link", name="own (mc)")

    regression.click()

    lists(page, 10)
    expect(page.locator("#matches")).to_be_in_viewport()
    old, new = page.locator(".entry[open] .reply").all()
    expect(old).to_contain_text("Before: oldReplyThe answer is a.Read asbox")
    expect(new).to_contain_text("Now: newReplybRead asjar")
    assert (old.bounding_box()["y"] == new.bounding_box()["y"]) == (screen == "desktop")
    assert fits(page)
    page.go_back()
    expect(regression).to_be_in_viewport()
    expect(regression).to_be_focused()
    lists(page, 43)


@on_both_screens
def test_a_significant_difference_leads_to_both_replies(tmp_path, opened, screen):
    runs = [answered("near", [0, 39]), answered("poor", range(5, 20), [20]), answered("good")]
    write_comparison({run.model.spec: run for run in runs}, tmp_path)
    page = opened(tmp_path, screen=screen)
    assert fits(page)

    page.locator("#differences tr:visible", has_text="good").get_by_role("link").first.focus()
    page.keyboard.press("Enter")

    lists(page, 16)
    expect(page.locator("#tally")).to_have_text("Right: good 16, poor 0")
    expect(page.locator(".entry[open] .reply")).to_have_text(
        ["rightgoodReplyThe answer is a.Read asbox", "wrongpoorReplybRead asjar"]
    )
    assert fits(page)
    page.locator("#disagreements").get_by_role("link", name="18/40").click()
    lists(page, 18)
    page.locator("#scores").get_by_role("link", name="95.0", exact=True).click()
    page.select_option("[name=verdict]", "wrong")
    lists(page, 2)


def test_a_study_leads_to_each_models_verdict_and_counterexamples(ntom, server, opened):
    server(lambda request: "<think>The first will do.</think>a")
    suites = "suites/test_adversarial.py", ntom.items(4), "-k", "own or (transfer and classic)"
    study = ntom("--model=first#1,baseline:reality", *suites, "--ntom-min=own=0.9")
    page = opened(study.folder)
    expect(page.locator("#counterexamples tbody tr")).to_contain_text("events")

    page.locator("#models .bad", has_text="first#1: Gate failed").get_by_role("link").click()

    found = read_run(study_folders(study.folder)["first#1"]).of(Search)[0].found
    expect(page.locator("#counterexamples .passage")).to_contain_text(
        f"Prompt{found.prompt} ReasoningThe first will do. Replya"
    )
    page.locator("#gate h2").get_by_role("link").click()
    lists(page, 2)


def test_an_interrupted_run_says_what_is_missing(ntom, server, opened):
    server(lambda request: "a")
    stopped = ntom("--model=m", ntom.items(9), "--ntom-budget=300", "--ntom-concurrency=1")

    page = opened(stopped.folder, screen="phone")

    missing = page.locator("main > section").first
    expect(missing).to_contain_text(f"never got to: {9 - len(stopped.answers)} of own")
    expect(missing).to_be_in_viewport()


def test_every_view_has_an_address_and_back_restores_it(gated, opened):
    page = opened(gated, "#answers")
    page.select_option("[name=verdict]", "wrong")
    lists(page, 10)
    expect(page.locator("#tally")).to_have_text("10 wrong, 7 of the wrong unreadable")
    page.locator("[name=search]").press_sequentially("small pass")
    lists(page, 7)

    page.locator(".entry > summary").first.click()
    expect(page.locator(".entry[open] .thinking")).to_have_text("ReasoningKeys are small.")

    shared = opened(gated, f"#{page.url.partition('#')[2]}")
    lists(shared, 7)
    assert shared.input_value("[name=search]") == "small pass"
    shared.locator(".entry > summary").last.click()
    shared.get_by_role("link", name="Link to this answer").click()
    lists(shared, 1)
    shared.reload()
    expect(shared.locator(".entry[open]")).to_contain_text("Story number 39.")
    expect(shared.locator(".entry[open]")).to_be_in_viewport()

    page.get_by_role("link", name="Scores").click()
    for matches, verdict, search in (7, "wrong", "small pass"), (10, "wrong", ""), (43, "", ""):
        page.go_back()
        lists(page, matches)
        assert page.input_value("[name=verdict]") == verdict
        assert page.input_value("[name=search]") == search


def test_a_search_finds_all_its_words_anywhere_and_marks_them(gated, opened):
    page = opened(gated, "#answers?suite=own")

    page.fill("[name=search]", "SMALL 35. story")
    lists(page, 1)
    page.click(".entry > summary")
    assert set(page.locator("mark:visible").all_inner_texts()) == {"small", "35.", "Story"}
    page.fill("[name=search]", '"number 2."')
    lists(page, 1)
    expect(page.locator(".excerpt mark")).to_have_text("number 2.")
    page.fill("[name=search]", '"2. number"')
    lists(page, 0)


@on_both_screens
def test_the_keyboard_reaches_everything_and_keeps_its_place(gated, opened, screen):
    page = opened(gated, screen=screen)
    if screen == "phone":
        expect(page.get_by_role("link", name="Scores")).to_be_hidden()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("link", name="Scores"))
    page.keyboard.press("Enter")
    expect(page.locator("#scores")).to_be_focused()
    expect(page.locator("#menu a[aria-current]")).to_have_text("Scores")
    expect(page.locator("#menu")).to_be_visible(visible=screen == "desktop")

    tab_to(page, page.locator("#scores a.row", has_text="own"))
    page.keyboard.press("Enter")
    lists(page, 40)
    expect(page.locator("#answers")).to_be_focused()
    tab_to(page, page.locator("#more"))
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".entry[open] > summary")).to_be_focused()
    expect(page.locator(".entry[open]")).to_contain_text("Story number 25.")

    page.keyboard.type("/pass")
    lists(page, 7)
    tab_to(page, page.locator("#clear"))
    page.keyboard.press("Enter")
    lists(page, 43)
    expect(page.locator("#answers")).to_be_focused()


def test_scores_bars_and_findings_lead_to_what_they_count(ntom, opened):
    options = "suites/test_fresh.py", "--ntom-sample=72", "--ntom-probe=mc,lm"
    outcome = ntom("--model=baseline:reality", *options)
    page = opened(outcome.folder, screen="phone")
    assert fits(page)

    score, row = outcome.score("fresh", "false_belief"), page.locator("#splits a.row")
    row.filter(has_text="false_belief").first.click()
    lists(page, score["questions"])
    score, row = outcome.score("fresh"), page.locator("#scores a.row").first
    bar, track = (row.locator(part).bounding_box()["width"] for part in (".bar", ".track"))
    assert bar / track == pytest.approx(score["correct"] / score["questions"], abs=0.005)
    page.locator("#scores td.estimate a").first.click()
    lists(page, score["questions"])
    expect(page.locator("#tally")).to_contain_text(f"{score['correct']} right")

    followed = page.locator("#shortcuts td.figure a").first
    followed.click()
    lists(page, int(followed.inner_text().split("/")[0]))
    assert page.locator(".entry > summary .badge.right").count() == 0
    twins = next(row for row in outcome.run["twins"] if row["probe"] == "lm")
    page.locator("#variants tr", has_text="fresh (lm)").first.get_by_role("link").click()
    lists(page, 2 * (twins["pairs"] - twins["both_right"]))
    page.locator(".chip").click()
    lists(page, len(outcome.answers))


def test_curves_are_drawn_to_scale_and_saved_whole(tmp_path, opened):
    item = Item(
        id="q", story="", question="?", answer="x", suite="s", splits=("deep",), account="Ann saw."
    )
    answer = Answer(
        item=item,
        probe="mc",
        prompt="?",
        reply="y",
        reading="y",
        verdict="wrong",
        ending="cut_off",
        judge="the-judge",
    )
    points = [Point(1, 1), Point(4, 0.5, (0.4, 0.6)), Point(16, 0, link={"split": "deep"})]
    curves = Curves(title="a<b", lines={SPLIT: points}, x_label="Depth", y_label="Y", log_x=True)
    html = page_of("m", "", [Section("Depth", [curves])], answers=[answer])
    (tmp_path / "report.html").write_text("".join(html), encoding="utf-8")
    page = opened(tmp_path, screen="phone", color_scheme="dark")

    first, middle, last = (each.bounding_box() for each in page.locator(".reach").all())
    for axis in "xy":
        assert middle[axis] == pytest.approx((first[axis] + last[axis]) / 2, abs=0.5)
    assert (first["x"] < last["x"], first["y"] < last["y"], fits(page)) == (True, True, True)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as SVG").click()
    saved = ElementTree.parse(download.value.path())
    assert download.value.suggested_filename == "a-b.svg"
    assert {"a<b", SPLIT, "Depth", "16", "100"} <= {t.text for t in saved.findall(".//{*}text")}
    assert "rgb(0, 114, 178)" in {line.get("stroke") for line in saved.findall(".//{*}line")}

    page.locator("a.point[href]").click()
    expect(page.locator("[name=split]")).to_have_value("deep")
    page.click(".entry > summary")
    expect(page.locator(".opened")).to_contain_text("Endingcut offRead asyJudged bythe-judge")
    expect(page.locator(".opened")).to_contain_text("Who knew whatAnn saw.")
