"""The generated riddles' part of a report: each solver against the ideal one."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from pytest_ntom.core.blocks import Block, Cell, Note, Passage, Section, counted, percent, table
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.run import Run
from pytest_ntom.kinds.riddles.generated.record import FreshGame
from pytest_ntom.kinds.riddles.sections import ending, transcript

_TITLE = "Fresh riddles"
_KEY = Note(
    "Questions, Hints: means of solved games. Fewest: what an ideal solver needs. Efficiency: "
    "Fewest / (Questions + Hints) in %, at most 100, 0 if unsolved. Bits: gained per question, "
    "ideally 1.",
    "quiet",
)
_READ_BY_RULES = Note(
    "Rules read the questions, and misread some. For figures to publish, name a strong model as "
    "their reader with --ntom-host.",
    "warn",
)


def fresh_riddles(run: Run) -> Section:
    games = run.of(FreshGame)
    brief = _totals({run.model.spec: games})
    each = table(map(_game_row, games), ["Riddle", "Ending"], "Games on fresh riddles")
    return Section(_TITLE, [*brief, each, *map(_transcript, games)], brief)


def side_by_side(runs: Mapping[str, Run]) -> Section:
    blocks = _totals({label: games for label, run in runs.items() if (games := run.of(FreshGame))})
    return Section(_TITLE, blocks, blocks)


def figures(played: FreshGame) -> dict[str, Any]:
    """A row of run.json."""
    game = played.game
    return {
        "riddle": game.riddle,
        "repeat": game.repeat,
        "host": game.host,
        "difficulty": played.difficulty,
        "solved": game.solved,
        "ending": game.ending,
        "components": game.components,
        "components_found": game.components_found,
        "questions": played.questions,
        "unplaced": played.unplaced,
        "hints": game.hints,
        "explanations": played.left[0],
        "fewest": played.fewest,
        "efficiency": None if game.error else played.efficiency,
        "bits": played.bits,
    }


def _totals(runs: Mapping[str, Sequence[FreshGame]]) -> list[Block]:
    """Only runs with the same host and difficulty share a table."""
    terms = grouped(runs, lambda label: (runs[label][0].difficulty, runs[label][0].game.host))
    tables = [
        table(
            [_totals_row(label, runs[label]) for label in labels],
            ["Solver"],
            f"{_TITLE} of difficulty {difficulty}, hosted by {host}",
        )
        for (difficulty, host), labels in terms.items()
    ]
    notes = [
        Note(f"{label}: " * (len(runs) > 1) + note, "warn")
        for label, games in runs.items()
        for note in _notes(games)
    ]
    if not all(games[0].game.host_model for games in runs.values()):
        notes.append(_READ_BY_RULES)
    if len({frozenset(each.game.riddle for each in games) for games in runs.values()}) > 1:
        notes.append(Note("The runs are not on the same riddles.", "warn"))
    return [*tables, _KEY, *notes]


def _totals_row(label: str, games: Sequence[FreshGame]) -> dict[str, str]:
    played = [each for each in games if not each.game.error]
    solved = [each for each in played if each.solved]
    return {
        "Solver": label,
        "Solved": f"{len(solved)}/{len(played)}",
        "Questions": _mean([each.questions for each in solved]),
        "Hints": _mean([each.game.hints for each in solved]),
        "Fewest": str(games[0].fewest),
        "Efficiency": percent(fmean(each.efficiency for each in played) if played else None),
        "Bits": _bits(played),
    }


def _notes(games: Sequence[FreshGame]) -> Iterator[str]:
    if unplaced := sum(each.unplaced for each in games):
        turns = counted(sum(each.game.questions for each in games), "question")
        yield f"The host could not place {unplaced} of {turns}. Those are not counted."
    if failed := sum(bool(each.game.error) for each in games):
        yield f"Left out, ended by an error: {failed} of {counted(len(games), 'game')}."


def _game_row(played: FreshGame) -> dict[str, Cell | str]:
    game = played.game
    return {
        "Riddle": game.riddle + f", game {game.repeat + 1}" * bool(game.repeat),
        "Ending": Cell(ending(game), tone="good" if game.solved else "warn"),
        "Found": f"{game.components_found}/{game.components}",
        "Questions": str(played.questions),
        "Hints": str(game.hints),
        "Efficiency": percent(None if game.error else played.efficiency),
        "Bits": _bits([played]),
        "Explanations left": f"{played.left[-1]}/{played.left[0]}",
    }


def _transcript(played: FreshGame) -> Passage:
    """The usual one, with each answer's information after it."""
    plain = transcript(played.game)
    gains = iter(zip(played.bits, played.left[1:], strict=True))
    lines = []
    for who, text in plain.lines:
        bits, left = next(gains) if who == "Host" else (None, 0)
        lines.append((who, text if bits is None else f"{text} [{bits:.2f} bits, {left} left]"))
    return Passage(plain.title, lines, folded=True)


def _bits(games: Sequence[FreshGame]) -> str:
    return _mean([bits for each in games for bits in each.bits if bits is not None], digits=2)


def _mean(values: Sequence[float], digits: int = 1) -> str:
    return f"{fmean(values):.{digits}f}" if values else "-"
