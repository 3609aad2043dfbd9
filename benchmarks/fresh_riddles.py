"""Measures generated riddles: scripted solvers against the bound, and the host's reading.

Run it from the project's root: python -m benchmarks.fresh_riddles solvers|reading
"""

import argparse
import random
import time
from itertools import islice
from pathlib import Path
from statistics import fmean

from pytest_ntom.core.requests import Reply
from pytest_ntom.core.settings import Settings
from pytest_ntom.kinds.riddles.generated import reader, rules
from pytest_ntom.kinds.riddles.generated.games import fresh_riddles, play_fresh
from pytest_ntom.kinds.riddles.generated.structure import DIFFICULTIES, Story, outline_of
from pytest_ntom.kinds.riddles.hosts.protocol import Guess

QUESTIONS = Path(__file__).parents[1] / "tests/riddles/fresh_questions"
SUMMARY = "Summary: "
LABELS = {"y": "yes", "n": "no", "-": "not relevant"}


def ideal(rivals, rng):
    """Halves each hidden part twice, and tells the one story that is left. It is sent the host's
    words, and is never told which of the `rivals` is true."""
    for name, part in rivals[0].outline.hidden.items():
        first, second, third, _ = part.options
        for pair in ((first, second), (first, third)):
            a, b = (_clause(rivals[0], option) for option in pair)
            yes = (yield f"Is it true that {a}, or that {b}?").startswith("Yes")
            rivals = [story for story in rivals if (story.options[name] in pair) == yes]
    (story,) = rivals
    yield f"Summary: {story.solution}"


def at_random(rivals, rng):
    """Knows as much as the ideal solver, but asks about any option and learns nothing."""
    options = [each for part in rivals[0].outline.hidden.values() for each in part.options]
    while True:
        yield f"Is it true that {_clause(rivals[0], rng.choice(options))}?"


def _clause(story, option):
    text = story.told(option.text).rstrip(".")
    return text[0].lower() + text[1:]


def played(riddle, solver, settings=Settings(hints=False)):  # noqa: B008
    moves = solver(riddle.story.rivals(), random.Random(riddle.id))
    game, told = play_fresh(riddle, settings), None
    next(game)
    try:
        while True:
            told = game.send(Reply(moves.send(told))).messages[-1].content
    except StopIteration as end:
        return end.value


def labelled(path):
    """A file holds "# OUTLINE HERO PART=OPTION..." and then lines of "LABELS QUESTION".

    Where a question has several labels, a careful host could give any of them. A summary's are
    the key components that it states, as A, B and so on, or 0.
    """
    for line in filter(None, path.read_text("utf-8").splitlines()):
        labels, text = line.split(" ", 1)
        if labels == "#":
            name, hero, *numbers = text.split()
            outline = outline_of(*name.split("+"))
            given = dict(each.split("=") for each in numbers)
            parts = outline.parts.items()
            chosen = tuple(part.options[int(given.get(key, 0))] for key, part in parts)
            story = Story(outline, chosen, swapped=hero == "woman")
        else:
            yield story, text, {LABELS.get(label, label) for label in labels}


def by_rules(story, question):
    return rules.verdicts(question, story.rivals())


def by_recorded_model(replies):
    """A reader that gives a model's recorded replies, one a line, to the questions in order."""
    lines = iter(replies.read_text("utf-8").splitlines())

    def read(story, question):
        asking = reader.verdicts(None, Guess(text=question), story.rivals())
        next(asking)
        try:
            asking.send(Reply(next(lines)))
        except StopIteration as end:
            return end.value

    return read


def readings(games, read=by_rules):
    """Each question's labels, its verdict (None if it was not placed) and its text."""
    for story, text, labels in games:
        if not text.startswith(SUMMARY):
            yield labels, (read(story, text) or {}).get(story), f"{story.outline.name}: {text}"


def credits(games):
    """For each summary: whether it states every key component, whether it wins, and its text."""
    for story, text, labels in games:
        if text.startswith(SUMMARY):
            stated = set(rules.options_in(text.removeprefix(SUMMARY), story))
            true = {story.options[part] for part in story.outline.hidden}
            yield len(labels - {"0"}) == len(true), stated == true, f"{story.outline.name}: {text}"


def _share(name, results):
    results = list(results)
    print(f"  {name}: {sum(results)}/{len(results)}, {fmean(results or [0]):.1%}")


def measure_reading(show_misread):
    for path in sorted(QUESTIONS.glob("*.txt")):
        games, readers = list(labelled(path)), {"rules": by_rules}
        if (replies := path.with_suffix(".replies")).exists():
            readers["a model"] = by_recorded_model(replies)
        for name, read in readers.items():
            print(f"{path.stem}, {name}")
            found = list(readings(games, read))
            _share("right", (verdict in labels for labels, verdict, _ in found))
            _share("yes, if true", (v == "yes" for labels, v, _ in found if labels == {"yes"}))
            _share("yes, if not", (v == "yes" for labels, v, _ in found if "yes" not in labels))
            _share("not placed", (verdict is None for _, verdict, _ in found))
            _share("right by always saying no", ("no" in labels for labels, _, _ in found))
            for labels, verdict, text in found if show_misread else ():
                if verdict not in labels:
                    print(f"    {verdict}: {text}")
        print(f"{path.stem}, summaries under the rules")
        found = list(credits(games))
        _share("win, if whole", (wins for is_whole, wins, _ in found if is_whole))
        _share("win, if not", (wins for is_whole, wins, _ in found if not is_whole))
        for is_whole, wins, text in found if show_misread else ():
            if wins != is_whole:
                print(f"    {'wins' if wins else 'loses'}: {text}")


def measure_solvers():
    for difficulty in DIFFICULTIES:
        riddles = list(islice(fresh_riddles(0, difficulty), 30))
        for solver in (ideal, at_random):
            started = time.process_time()
            games = [played(riddle, solver) for riddle in riddles]
            turn = (time.process_time() - started) / sum(game.questions for game in games)
            bits = [bits for game in games for bits in game.bits if bits is not None]
            print(
                f"difficulty {difficulty}, {solver.__name__}: "
                f"{sum(game.solved for game in games)}/{len(games)} solved, "
                f"{fmean(game.questions for game in games):.1f} questions "
                f"(fewest {games[0].fewest}), "
                f"efficiency {fmean(game.efficiency for game in games):.0%}, "
                f"{fmean(bits):.2f} bits, {1000 * turn:.0f} ms of CPU a turn"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["solvers", "reading"])
    parser.add_argument("--misread", action="store_true", help="list the questions read wrongly")
    args = parser.parse_args()
    if args.what == "solvers":
        measure_solvers()
    else:
        measure_reading(args.misread)
