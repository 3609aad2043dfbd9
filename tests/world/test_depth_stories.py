import re
from collections import Counter, defaultdict
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from random import Random
from typing import get_args

import pytest

from pytest_ntom import NtomError, Settings
from pytest_ntom.cli import main
from pytest_ntom.datasets.userfiles import read_items
from pytest_ntom.world.open import events as e
from pytest_ntom.world.open.cheap_rules import cheap_answers
from pytest_ntom.world.open.depth import depth_items, depth_pairs
from pytest_ntom.world.open.levels import MAX_DEPTH, level_of
from pytest_ntom.world.open.narrator import pose
from pytest_ntom.world.open.parsing import parse_tale
from pytest_ntom.world.open.tales import Tale, find_twin
from pytest_ntom.world.shortcuts import SHORTCUTS, predict
from support.agreement import compare, random_story


@pytest.fixture(scope="module")
def levels():
    sizes = {1: 6, 2: 6, 3: 6, 4: 50, 8: 24, 16: 6, 45: 1}
    return {depth: list(islice(depth_pairs(5, depth), size)) for depth, size in sizes.items()}


@pytest.fixture(scope="module")
def tales(levels):
    return [tale for pairs in levels.values() for pair in pairs for tale in pair.tales]


def test_every_label_holds_in_possible_worlds(tales):
    for tale in tales[::3]:
        asked = compare(tale.events, tale.question.thing, [tale.question.minds])
        assert asked == {"the same answer": 1}


def test_twins_have_the_same_sentences_and_depth_but_other_answers(levels):
    for depth, pairs in levels.items():
        for first, second in (pair.items for pair in pairs):
            assert first.story != second.story
            assert Counter(re.split(r"\.\s*", first.story)) == Counter(
                re.split(r"\.\s*", second.story)
            )
            assert (first.question, first.options) == (second.question, second.options)
            assert first.answer != second.answer
            assert (first.twin, second.twin, first.cluster) == (second.id, first.id, second.cluster)
            assert first.splits == second.splits
            assert re.fullmatch(
                rf"depth/{depth} order/[1-4]|control/{depth}", " ".join(first.splits)
            )


def test_without_any_one_of_its_swaps_the_answer_is_another(levels):
    for tale in (pair.tales[0] for pair in levels[8]):
        steps = [step for step in tale.oracle.steps(tale.question) if not step.passed_over]
        assert len(steps) == 8
        for at in (step.event for step in steps if isinstance(tale.events[step.event], e.Swap)):
            shorter = replace(tale, events=tale.events[:at] + tale.events[at + 1 :])
            assert not shorter.is_askable or shorter.answer != tale.answer


def test_cheap_rules_and_shortcuts_are_at_chance_from_depth_4(levels):
    hits = defaultdict(list)
    for pair in (*levels[4], *levels[8]):
        for tale, item in zip(pair.tales, pair.items, strict=True):
            if tale.question.minds:
                guesses = cheap_answers(tale) | {name: predict(name, item) for name in SHORTCUTS}
                for rule, guess in guesses.items():
                    hits[rule].append(guess == item.answer)
    shares = {rule: sum(each) / len(each) for rule, each in hits.items()}
    assert len(shares) > 25
    # A rule that applies to few of these questions has a rough share. benchmarks/depth.py has more.
    for rule, share in shares.items():
        assert share == pytest.approx(0.2, abs=0.05 if len(hits[rule]) > 60 else 0.1), rule


def test_the_stories_use_every_kind_of_event(tales):
    events = [event for tale in tales for event in tale.events]
    assert set(map(type, events)) == set(get_args(e.Event)) - {e.Remark}
    assert {x.secret for x in events if isinstance(x, e.FindOut)} == set(get_args(e.SecretKind))


def test_the_mentions_are_those_of_the_text(tales):
    for tale in tales:
        words = re.findall(r"\w+", tale.story)
        assert tale.mentions == [word for word in words if word in tale.options]


def test_the_text_alone_gives_back_the_events():
    for seed in range(24):
        events = tuple(random_story(Random(seed)))
        tale = Tale(
            events, e.Question("key", ("Ann", "Bob")[: seed % 3]), ("box", "tin"), seed % 20
        )
        story = tale.story
        question = pose(tale.question)
        parsed = parse_tale(story, question, tale.options)
        assert (replace(parsed, wording=tale.wording), parsed.sentences) == (tale, tale.sentences)
        assert parse_tale(f"{story} Ann sneezes.", question, tale.options) is None


def test_an_account_says_who_missed_what():
    events = (
        e.Furnish(("box", "tin", "bag"), "hall"),
        e.Gather(("Ann", "Bob"), "hall"),
        e.Put("Ann", "key", "box"),
        e.Swap("Ann", "box", "tin"),
        e.Exit("Bob", "hall"),
        e.Swap("Ann", "tin", "bag"),
    )
    tale = Tale(events, e.Question("key", ("Ann", "Bob")), ("box", "tin", "bag"))
    lines = [re.sub(r": .*?\. ", " ", line, count=1) for line in tale.account().splitlines()]
    assert lines == [
        "Sentence 3 Step 1: Ann thinks that Bob thinks that the key is in the box.",
        "Sentence 4 Step 2: Ann thinks that Bob thinks that the key is in the tin.",
        "Sentence 6 Ann thinks that Bob misses this.",
    ]
    twin = find_twin(tale)
    assert sorted(twin.sentences) == sorted(tale.sentences)
    assert twin.answer in ("box", "bag")


def test_a_level_is_the_same_whatever_else_is_asked():
    few = depth_items(Settings(depth=(2,), sample=12))
    many = depth_items(Settings(depth=(1, 2, 3), sample=60))
    assert (len(few), len(many)) == (12, 60)
    assert few == many[20:32]
    assert {item.story for item in depth_items(Settings(depth=(2,), sample=12, seed=1))}.isdisjoint(
        item.story for item in few
    )


def test_generate_writes_the_suites_items_with_their_accounts(tmp_path):
    path = tmp_path / "deep.jsonl"
    assert main(["generate", "8", "--depth", "1,3", "--seed", "4", "--out", str(path)]) == 0
    written, suite = (
        {item.id: (item.story, item.answer, item.account, level_of(item)) for item in items}
        for items in (read_items(path), depth_items(Settings(depth=(1, 3), sample=8, seed=4)))
    )
    assert written == suite
    assert written["depth3-s4-00a"][3] == (3, 1)
    assert "Step 3: " in written["depth3-s4-01b"][2]


def test_a_seed_keeps_its_stories_so_that_baselines_stay_valid(levels):
    items = [item for pairs in levels.values() for pair in pairs for item in pair.items]
    asked = [(item.id, item.story, item.question, item.options, item.answer) for item in items]
    assert sha256(repr(asked).encode()).hexdigest()[:12] == "7204ee5370aa"


def test_the_limit_of_depth_is_named():
    with pytest.raises(NtomError, match=f"Ask for 1 to {MAX_DEPTH}"):
        depth_items(Settings(depth=(1, MAX_DEPTH + 1)))
