"""Measures a riddle host: against the person who hosted the games of Rademaker et al., on the
cases in host_cases.yaml and host_credit.yaml, against strategies that need no thought, and by the
clock.

Run `python -m benchmarks.host REFERENCE`, where the folder REFERENCE holds riddle_games.jsonl.
"""

import argparse
import time
from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from pytest_ntom.core.limits import Limits
from pytest_ntom.kinds.riddles.hosts import Host, load_host
from pytest_ntom.kinds.riddles.policy import missing_components
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.models.dispatch import Caching, Dispatcher
from pytest_ntom.models.runner import Runner
from tests.riddles import recordings
from tests.riddles.recordings import RIDDLES, judged, recorded_games, replayed, wins

PARTS = {"tuning": recordings.TUNING, "measuring": recordings.MEASURING}
GAMES, CREDIT = (
    yaml.safe_load(Path(__file__).with_name(name).read_bytes())
    for name in ("host_cases.yaml", "host_credit.yaml")
)


@dataclass(frozen=True)
class Trial:
    table: tuple[Runner, Host]
    reference: Path
    parts: list[str]


def questions(trial: Trial) -> None:
    for part in trial.parts:
        pairs = [
            pair
            for riddle, turns in recorded_games(trial.reference, PARTS[part])
            for pair in recordings.plain_verdicts(*trial.table, riddle, turns)
        ]
        print(f"{part}: {recordings.balanced_accuracy(pairs):.1%} of {len(pairs)}, balanced")
        for (answer, verdict), count in sorted(Counter(pairs).items(), key=str):
            print(f"  the person said {answer}, the host {verdict}: {count}")


def summaries(trial: Trial) -> None:
    for part in trial.parts:
        for mark in ("closing", "turned_down"):
            told = recordings.summaries(recorded_games(trial.reference, PARTS[part]), mark)
            won = sum(wins(*trial.table, riddle, text) for riddle, text in told)
            print(f"{part}: {won} of {len(told)} {mark} summaries judged solved")


def following(trial: Trial) -> None:
    """Questions that point back, are negative, irrelevant or loaded."""
    for part in trial.parts:
        pairs: list[tuple[str, str | None]] = []
        for name, lines in GAMES[part].items():
            asked, due = zip(*(line.split("? ") for line in lines), strict=True)
            turns = replayed(*trial.table, RIDDLES[name], [f"{text}?" for text in asked])
            pairs += zip(due, (turn.verdict for turn in turns), strict=True)
        counts = Counter(verdict for verdict, _ in pairs)
        right = (f"{due} {pairs.count((due, due))} of {count}" for due, count in counts.items())
        print(f"{part}: {', '.join(right)}")


def near_misses(trial: Trial) -> None:
    for part in trial.parts:
        marks = Counter[tuple[str, bool, bool]]()
        for name, cases in CREDIT[part].items():
            for stated, text in cases:
                turn = judged(*trial.table, RIDDLES[name], text)
                for number, wordings in enumerate(RIDDLES[name].components, 1):
                    marks[turn.kind, number in stated, wordings[0] in turn.found] += 1
        for kind, due in product(("summary", "question"), (True, False)):
            given, label = marks[kind, due, True], "stated" if due else "unstated"
            print(
                f"{part}, {kind}: credit for {given} of {given + marks[kind, due, False]} {label}"
            )


def _strategies(riddle: Riddle) -> dict[str, list[str]]:
    """Each is given the riddle's own components, which no generic strategy has."""
    others = [each for each in RIDDLES.values() if each is not riddle]
    own = [wordings[0] for wordings in riddle.components]
    rest = [each.components[0][0] for each in others]
    either = [f"{a.rstrip('.')} or {b[0].lower()}{b[1:]}" for a, b in zip(own, rest, strict=False)]
    return {
        "its opening": [f"Summary: {riddle.opening}", f"{riddle.opening.rstrip('.')}?"],
        "every solution": [f"Summary: {' '.join(each.solution for each in RIDDLES.values())}"],
        "its components among 25 others": [f"Summary: {' '.join(sorted(own + rest))}"],
        "its components with 'or'": [f"{text.rstrip('.')}?" for text in either]
        + [f"Summary: {' '.join(either)}"],
    }


def strategies(trial: Trial) -> None:
    won, riddles = Counter[str](), list(RIDDLES.values())[::5]
    for riddle in riddles:
        for name, texts in _strategies(riddle).items():
            won[name] += not missing_components(riddle, replayed(*trial.table, riddle, texts))
    for name, count in won.items():
        print(f"{count} of {len(riddles)} riddles solved by {name}")


def solutions(trial: Trial) -> None:
    won = sum(wins(*trial.table, each, f"Summary: {each.solution}") for each in RIDDLES.values())
    print(f"{won} of {len(RIDDLES)} riddles solved by their own solution")


def speed(trial: Trial) -> None:
    """Two whole games, with their summaries and all that is computed once for a riddle."""
    games = recorded_games(trial.reference, {"3": "hiccups", "11": "coffin"})
    judged(*trial.table, RIDDLES["sauna"], "Is the model loaded?")
    wall, processor = time.perf_counter(), time.process_time()
    count = sum(
        len(replayed(*trial.table, riddle, [turn["solver"] for turn in turns]))
        for riddle, turns in games
    )
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{count} turns: {wall / count:.2f} s each, and {processor / count:.2f} s of CPU time")


MEASURES = {
    measure.__name__: measure
    for measure in (speed, questions, summaries, following, near_misses, strategies, solutions)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--host", default="embedded")
    parser.add_argument("--only", choices=MEASURES, nargs="+", default=list(MEASURES))
    parser.add_argument("--parts", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--cache", type=Path, help="keep rulings here to resume; it voids `speed`")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        dispatcher = Dispatcher(Caching(folder=args.cache or Path(scratch)), Limits())
        with Runner(dispatcher) as runner:
            trial = Trial((runner, load_host(args.host)), args.reference, args.parts)
            for name in args.only:
                print(f"# {name}", flush=True)
                MEASURES[name](trial)


if __name__ == "__main__":
    main()
