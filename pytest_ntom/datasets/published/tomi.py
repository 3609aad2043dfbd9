"""ToMi (Le et al., 2019), and ToMi', its first stories as sentence completions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from random import Random

from pytest_ntom.core.items import Item
from pytest_ntom.datasets.published.download import fetch
from pytest_ntom.world.events import Question
from pytest_ntom.world.shortcuts import mention_shortcuts
from pytest_ntom.world.tomi import TomiQuestion, TomiStory, parse_story, parse_tomi

_parsed = lru_cache(maxsize=1)(parse_tomi)  # tomi and tomi_perturbed start from the same file.


def read_tomi(seed: int) -> list[Item]:
    return [item for item, _ in tomi_with_events(seed)]


def tomi_with_events(seed: int) -> list[tuple[Item, TomiQuestion]]:
    """Each item, with what was parsed to make it."""
    questions = _parsed(fetch("tomi/test.txt"))
    return list(zip(_items(questions, seed), questions, strict=True))


def read_tomi_prime(seed: int) -> list[Item]:
    from openpyxl import load_workbook

    with fetch("tomi_prime/tomi_prime.xlsx").open("rb") as file:
        sheet = load_workbook(file, read_only=True)["Edited"]
        rows = sheet.iter_rows(min_row=2, min_col=3, max_col=4, values_only=True)
        questions = [_completion(str(text), str(label)) for text, label in rows if text]
    return [
        replace(
            item,
            form="completion",
            splits=item.splits + (() if "second_order" in item.splits else ("no_second_order",)),
        )
        for item in _items(questions, seed)
    ]


def _completion(text: str, label: str) -> TomiQuestion:
    *sentences, unfinished = (line.strip() for line in text.splitlines())
    story = parse_story(dict(enumerate(sentences, 1)))
    question = _meaning(unfinished, story)
    label = story.spelling(label)  # The sheet has treasurechest for treasure_chest.
    return TomiQuestion(story, unfinished, question, label, story.oracle.answer(question))


def _meaning(unfinished: str, story: TomiStory) -> Question:
    """Goes by the first words alone, since two sentences are garbled after them."""
    (thing,) = story.oracle.facts
    if unfinished.startswith("At the beginning"):
        return Question("memory", thing)
    if unfinished.startswith("The "):
        return Question("reality", thing)
    return Question("belief", thing, tuple(re.findall(r"\b[A-Z]\w+", unfinished)))


def _items(questions: Iterable[TomiQuestion], seed: int) -> Iterator[Item]:
    # One toss for every question in the file, so no sample can change an option order.
    coin = Random(f"tomi/{seed}")
    stories = groupby(enumerate(questions), key=lambda entry: entry[1].story.sentences)
    for number, (sentences, entries) in enumerate(stories):
        text = " ".join(sentences)
        mentions: dict[str, str] = {}
        for index, asked in entries:
            containers = asked.story.containers
            mentions = mentions or mention_shortcuts(text, containers)
            reality = asked.story.oracle.ignoring_beliefs(asked.question)
            yield Item(
                id=f"q{index:04}-{asked.question.name}",
                story_id=f"story{number:03}",
                story=text,
                question=asked.text,
                options=containers if coin.random() < 0.5 else containers[::-1],
                answer=asked.label,
                audited=asked.audited or "",
                splits=_splits(asked.question, asked.label == reality),
                shortcuts={**mentions, "reality": reality},
            )


def _splits(question: Question, true: bool) -> tuple[str, ...]:
    if not question.minds:
        return "fact", question.name
    return "mind", question.name, "true_belief" if true else "false_belief"
