"""pytest's own options, on a suite."""

from xml.etree import ElementTree

import pytest

from support.runs import rightly, story_number
from support.server import error

FRESH = "--model=baseline:random", "suites/test_fresh.py", "--ntom-sample=100"


@pytest.fixture
def options(ntom, server):
    """Of ten cases, q3 and q6 are wrong."""
    server(lambda request: "neither" if story_number(request) in (3, 6) else rightly(request))
    return "--model=gpt-4", ntom.items(10)


def test_wrong_answers_are_counted_apart_and_fail_no_run(ntom, options):
    outcome = ntom(*options)

    assert outcome.code == 0
    assert outcome.result.parseoutcomes() == {"passed": 8, "wrong": 2}
    assert "Story number" not in outcome.output


def test_a_wrong_case_shows_its_prompt_reply_and_expected_answer(ntom, options):
    for shown in (ntom(*options, "-k", "q3"), ntom(*options, "--ntom-show=1")):
        assert "Expected 'jar'" in shown.output
        assert "Story number 3. Where is the key?" in shown.output
        assert "Reply: neither" in shown.words
        assert "Story number 6" not in shown.output


def test_x_stops_at_the_first_wrong_answer(ntom, options):
    outcome = ntom(*options, "-x")

    assert (outcome.code, outcome.run["complete"], len(outcome.answers)) == (1, False, 4)


def test_lf_asks_the_wrong_ones_again(ntom, options):
    ntom(*options)

    assert [answer["id"] for answer in ntom(*options, "--lf").answers] == ["q3", "q6"]


def test_junit_tells_wrong_answers_from_errors(ntom, server):
    replies = ["a", "a", error(400, "No.")]
    server(lambda request: replies[story_number(request)])

    ntom("--model=gpt-4", ntom.items(3), "--junitxml=junit.xml")

    suite = ElementTree.parse(ntom.path / "junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[part.tag for part in case] for case in suite] == [[], ["failure"], ["error"]]


def test_collect_only_lists_stable_ids_and_needs_no_model(ntom):
    def ids(*options):
        outcome = ntom("suites/test_fresh.py", "--collect-only", "-q", *options)
        assert (outcome.code, outcome.folder.exists()) == (0, False)
        return {line for line in outcome.result.outlines if "::" in line}

    assert set() < ids("--ntom-sample=20") < ids("--model=gpt-4", "--ntom-probe=lm,mc")


def test_m_selects_by_split_and_probe(ntom):
    whole = ntom(*FRESH)
    part = ntom(*FRESH, "--ntom-probe=mc,lm", "-m", "belief and mc", "--strict-markers")

    assert part.answers == [answer for answer in whole.answers if "belief" in answer["splits"]]
    assert part.score("fresh")["stories"] == 0  # A story asked in part has no joint score.


def test_a_failure_of_another_test_still_fails_the_run(ntom, options):
    (ntom.path / "test_other.py").write_text("def test_other(): assert 1 == 2")

    outcome = ntom(*options, "test_other.py")

    assert (outcome.code, outcome.score("own")["correct"]) == (1, 8)
    assert "assert 1 == 2" in outcome.output


def test_a_case_that_breaks_before_it_asks_is_an_error_and_not_wrong(ntom, options):
    (ntom.path / "conftest.py").write_text(
        "def pytest_runtest_call(item): assert not item.name.endswith('q0]')"
    )

    outcome = ntom(*options)

    score = outcome.score("own")
    assert (outcome.code, score["errors"], score["questions"], score["correct"]) == (1, 1, 9, 7)


def test_a_run_goes_to_a_new_folder_under_reports(ntom, pytester):
    for _ in range(2):
        pytester.runpytest_inprocess(*FRESH, "-W", "error")

    assert len(list(ntom.path.glob("reports/*/run.json"))) == 2
