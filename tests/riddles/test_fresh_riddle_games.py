"""Generated riddles: their material, the exact host, the bound, and the suite through pytest."""

import random
from itertools import chain, groupby, islice, repeat
from math import log2
from statistics import fmean

import pytest

from benchmarks.fresh_riddles import (
    QUESTIONS,
    at_random,
    by_rules,
    credits,
    ideal,
    labelled,
    played,
    readings,
)
from pytest_ntom.core.settings import Settings
from pytest_ntom.kinds.riddles.generated.games import fresh_riddles
from pytest_ntom.kinds.riddles.generated.structure import Story, outline_of, outlines, swap_genders
from pytest_ntom.kinds.riddles.generated.vocabulary import Vocabulary

RULES_WARNING = "Rules read the questions, and misread some."
SUITE = "suites/test_fresh_riddles.py"


def riddles(difficulty, count, seed=0):
    return list(islice(fresh_riddles(seed, difficulty), count))


def saying(*moves):
    """A solver that makes these moves, and then repeats the last."""
    return lambda rivals, rng: (move for move in (*moves, *repeat(moves[-1], 20)))


def test_a_seed_fixes_the_riddles_and_a_larger_sample_extends_a_smaller():
    first = [riddle.id for riddle in riddles(2, 30)]
    assert [riddle.id for riddle in riddles(2, 10)] == first[:10]
    assert len({riddle.id for riddle in riddles(2, 30, seed=1)} & set(first)) <= 1
    assert len({name.split("-")[0] for name in first[:10]}) == 10


def test_no_two_riddles_open_alike_and_no_markup_is_left():
    every = riddles(1, None) + riddles(2, 100)
    assert len({riddle.opening for riddle in every}) == len(every)
    assert not [each for each in every if set("$~") & set(each.opening + each.solution)]


def test_genders_swap_throughout():
    swapped = swap_genders("His sister knew him, and he had found her~ out by her diary.")
    assert swapped == "Her brother knew her, and she had found him out by his diary."


@pytest.mark.parametrize("difficulty", [1, 2, 3])
def test_every_hidden_part_can_be_halved_twice(difficulty):
    for outline in (each for its in outlines(difficulty).values() for each in its):
        assert [len(part.options) for part in outline.hidden.values()] == [4] * (difficulty + 1)


def test_the_ideal_solver_meets_the_bound_and_difficulty_orders_a_random_one():
    means = []
    for difficulty, count, fewest in ((1, 10, 5), (2, 10, 7), (3, 3, 9)):
        sample = riddles(difficulty, count)
        for game in (played(riddle, ideal) for riddle in sample):
            assert (game.solved, game.questions, game.fewest) == (True, fewest, fewest)
            assert game.bits == [1] * (fewest - 1) + [None]
        means.append(fmean(played(riddle, at_random).questions for riddle in sample))
        assert means[-1] > 1.5 * fewest
    assert means == sorted(means)


def test_no_generic_strategy_earns_anything():
    for riddle in riddles(1, 10):
        story = riddle.story
        every = [story.told(o.text) for p in story.outline.hidden.values() for o in p.options]
        alternatives = ", or that ".join(text.rstrip(".") for text in every[:4])
        moves = (
            f"Summary: {' '.join(every)}",
            f"Summary: {riddle.opening}",
            f"Is it true that {alternatives}?",
            "Did someone believe something?",
        )
        assert played(riddle, saying(*moves)).game.components_found == 0, riddle.id


def test_a_question_that_cannot_be_placed_tells_nothing_and_costs_nothing():
    (riddle,) = riddles(1, 1)
    game = played(riddle, saying("War er krank?", f"Summary: {riddle.solution}"))
    assert game.game.turns[0].told == "I could not answer that. Ask it in another way."
    assert (game.solved, game.questions, game.unplaced, game.left[1]) == (True, 1, 1, 16)


def test_a_summary_is_told_what_it_got_right():
    (riddle,) = riddles(1, 1)
    (first,), (second,) = riddle.components
    game = played(riddle, saying(f"Summary: {first}", f"Summary: {second}"))
    assert game.game.turns[0].told == f"That is not the whole story. This much is right: {first}"
    assert (game.solved, game.left) == (True, (16, 4, 1))


def test_a_solver_that_babbles_loses_rather_than_dropping_out():
    game = played(riddles(1, 1)[0], saying("Blorp?"), Settings())
    assert (game.game.ending, game.game.error, game.efficiency) == ("stalled", "", 0)


def test_the_host_keeps_reading_the_games_that_it_was_tuned_on():
    lines = list(labelled(QUESTIONS / "tuned.txt"))
    games = [list(its) for _, its in groupby(lines, key=lambda line: line[0])]
    found = list(readings(chain(*games[::43])))
    assert fmean(verdict in labels for labels, verdict, _ in found) >= 0.96
    assert fmean(verdict == "yes" for labels, verdict, _ in found if labels == {"yes"}) >= 0.9
    summaries = list(credits(chain(*games[::5])))
    assert fmean(wins for is_whole, wins, _ in summaries if is_whole) >= 0.75
    assert fmean(wins for is_whole, wins, _ in summaries if not is_whole) <= 0.03


def test_who_does_what_and_what_is_only_believed_are_told_apart():
    hoard = outline_of("hoard")  # A child's glove, a body, and an accomplice's warning.
    story = Story(hoard, tuple(part.options[0] for part in hoard.parts.values()), swapped=False)
    expected = {
        "Did he kill someone?": "yes",
        "Was he killed?": "no",
        "Did the child kill someone?": "no",
        "Did he think that the police were coming?": "yes",
        "Were the police coming?": "no",
        "Did he hide the body from the police?": "yes",
        "Did he hide the police?": "no",
        "Did he dig because he was afraid?": "yes",
        "Did he dig because he was happy?": "no",
        "Was he hiding drugs, a body or guns?": "yes",
        "Did he dig out of fear or guilt?": "yes",
        "Did he rob a bank or kill someone?": "yes",
        "Did he rob a bank or forge money?": "no",
        "Was he not afraid?": "no",
        "Was there a quokka?": "no",
        "Was it raining?": "not relevant",
    }
    assert {text: by_rules(story, text)[story] for text in expected} == expected


def test_a_woman_as_the_hero_gets_the_verdicts_that_a_man_does():
    hoard = outline_of("hoard")
    chosen = tuple(part.options[0] for part in hoard.parts.values())
    man, woman = (Story(hoard, chosen, swapped) for swapped in (False, True))
    questions = ["Did the glove frighten him?", "Did the child know him?", "Was it his garden?"]
    his = [by_rules(man, text)[man] for text in questions]
    assert his == [by_rules(woman, swap_genders(text))[woman] for text in questions]
    assert {"yes", "no"} <= set(his)


def test_a_plot_gives_words_senses_of_its_own():
    usual, own = {"senses": "move throw toss"}, {"senses": "lose throw"}
    assert dict(Vocabulary([usual, own]).phrases("throws toss")) == {
        "throws": {"lose"},
        "toss": {"move"},
    }


def test_a_stuck_solver_gets_five_hints_that_fit_every_explanation_and_earn_nothing():
    for riddle in riddles(1, 10):
        hints = [hint.text for hint in riddle.hints]
        moves = ["Hint, please"] * 5 + [f"Summary: {' '.join(hints)}"]
        game = played(riddle, saying(*moves), Settings())
        assert [turn.hint for turn in game.game.turns[:5]] == hints
        assert (game.left[5], game.game.components_found) == (16, 0), riddle.id


def test_a_hint_costs_as_much_as_a_question():
    (riddle,) = riddles(1, 1)
    moves = ["Hint, please"] * 5 + [f"Summary: {riddle.solution}"]
    assert played(riddle, saying(*moves), Settings()).efficiency == 5 / 6


def solvers(sample):
    """Behind the server: the model "ideal" plays as named, and any other asks of a ghost."""

    def answer(request):
        opening, *chat = (message["content"] for message in request.body["messages"])
        if request.body["model"] != "ideal":
            return "Was a ghost involved?"
        (riddle,) = (each for each in sample if each.opening in opening)
        moves = ideal(riddle.story.rivals(), random.Random(0))
        return [moves.send(told) for told in (None, *chat[1::2])][-1]

    return answer


def test_the_suite_reports_in_rows_of_its_own_and_is_gated(ntom, server):
    server(solvers(riddles(1, 8, seed=3)))
    options = SUITE, "--ntom-difficulty=1", "--ntom-seed=3", "--ntom-sample=8"
    options += ("--ntom-max-questions=5",)
    good = ntom("--model=ideal", *options, "--ntom-min=fresh_riddles=1")
    assert good.code == 0
    assert "ideal 8/8 5.0 0.0 5 100.0 1.00" in good.words
    assert RULES_WARNING in good.words
    assert not good.run["riddles"]
    row = good.run["fresh_riddles"][0]
    assert (row["explanations"], row["efficiency"], row["bits"]) == (16, 1, [1, 1, 1, 1, None])
    assert "[1.00 bits, 8 left]" in (good.folder / "report.html").read_text("utf-8")

    poor = ntom("--model=poor", *options, f"--ntom-baseline={good.folder}")
    assert poor.code == 1
    assert [each["suite"] for each in poor.run["gate"]["regressions"]] == ["fresh_riddles"]


def test_two_solvers_share_a_table_under_a_warning_about_the_rules(ntom, server):
    server(solvers(riddles(1, 2)))
    study = ntom("--model=ideal,poor", SUITE, "--ntom-sample=2", "--ntom-max-questions=5")
    report = " ".join((study.folder / "report.md").read_text("utf-8").replace("|", "").split())
    assert "ideal 2/2 5.0 0.0 5 100.0 1.00 poor 0/2" in report
    assert report.count(RULES_WARNING) == 1


def test_a_model_reads_and_the_structure_gives_the_truth(ntom, server):
    (riddle,) = riddles(1, 1)
    story, prompts = riddle.story, []
    hidden = [option for part in story.outline.hidden.values() for option in part.options]
    a, b = (number for number, option in enumerate(hidden, 1) if option in story.chosen)
    wrong = a % 4 + 1
    script = {
        "Was it one?": f"{wrong}",
        "Was it two?": "I would say yes.",
        "Was it three?": "Irrelevant.",
        "Was it four?": f"{wrong}+{b}, 99",
        "Summary: He did the first.": f"{wrong}, {a}, {b}",
        "Was it five?": f"**{a}**",
        "Summary: He did the second.": f"{b}",
    }

    def answer(request):
        first, *_, last = [m["content"] for m in request.body["messages"]] * 2
        if request.body["model"] == "solver":
            return list(script)[len(request.body["messages"]) // 2]
        prompts.append(first)
        return next(reply for move, reply in script.items() if last.endswith(move[-9:]))

    server(answer)
    options = "--ntom-host=reader", "--ntom-difficulty=1", "--ntom-sample=1"
    outcome = ntom("--model=solver", SUITE, *options)
    (row,) = outcome.run["fresh_riddles"]
    assert RULES_WARNING not in outcome.words
    assert (row["solved"], row["questions"], row["unplaced"]) == (True, 5, 2)
    assert row["bits"] == pytest.approx([log2(4 / 3), None, 0, None, None, log2(3), None])
    assert all(story.told(option.text) in prompt for option in hidden for prompt in prompts)


def test_a_difficulty_that_does_not_exist_is_refused(ntom):
    outcome = ntom("--model=gpt-4", SUITE, "--ntom-difficulty=4")
    assert outcome.code != 0
    assert "There is no difficulty 4. Choose 1, 2 or 3." in outcome.words
