"""Reports as text for a terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from textwrap import wrap

from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from pytest_ntom.core.blocks import Block, Cell, Finding, Note, Passage, Section, Table, Tone
from pytest_ntom.core.text import one_line
from pytest_ntom.report.outline import Report

_STYLES: dict[Tone, str] = {
    "plain": "",
    "quiet": "dim",
    "good": "green",
    "warn": "yellow",
    "bad": "bold red",
}
_LABEL_WIDTH = 18


def terminal_summary(
    report: Report, *, width: int = 80, colour: bool = False, verbose: bool = False
) -> str:
    """One screen or, if verbose, everything but the transcripts."""
    return render(*outline(report), width=width, colour=colour, verbose=verbose)


def outline(report: Report) -> tuple[str, list[Section]]:
    """A run's title and parts. The verdict is last, where it stays on the screen."""
    parts = sorted(report.sections, key=lambda section: section.is_verdict)
    return f"{report.run.model.spec}: {report.byline}", parts


def render(
    title: str, parts: Iterable[Section], *, width: int, colour: bool, verbose: bool = True
) -> str:
    output = StringIO()
    console = Console(
        file=output,
        width=max(width, 20),
        height=sys.maxsize,
        color_system="standard" if colour else None,
        force_terminal=colour,
        force_jupyter=False,
        legacy_windows=False,
    )
    console.print(Text(one_line(title), "bold"))
    for section in parts:
        blocks = section.blocks if verbose else section.brief
        pieces = [piece for block in blocks for piece in _pieces(block, console.width, verbose)]
        if pieces and verbose:
            console.print(Text(f"\n{section.title}", "bold underline"))
        elif pieces and section.is_verdict:
            console.line()
        for piece in pieces:
            console.print(piece, crop=False, soft_wrap=isinstance(piece, Text))
    text = "\n".join(line.rstrip() for line in output.getvalue().splitlines())
    return re.sub(r"\n{3,}", "\n\n", text).rstrip()


def show(title: str, parts: Iterable[Section], *, verbose: bool = True) -> None:
    """Prints a report as wide and as colourful as standard output allows."""
    console = Console()
    colour = console.is_terminal and not console.no_color
    text = render(title, parts, width=console.width, colour=colour, verbose=verbose)
    print(text.encode(console.encoding, "backslashreplace").decode(console.encoding))


def _pieces(block: Block | Finding, width: int, spaced: bool) -> Iterator[RenderableType]:
    if isinstance(block, Note):
        yield Text("\n".join(_wrapped(block.text, width)), _STYLES[block.tone])
    elif isinstance(block, Finding):
        lines = _fitted(block, width - _LABEL_WIDTH)
        if lines and len(block.label) >= _LABEL_WIDTH:
            lines.insert(0, "")
        for number, line in enumerate(lines):
            label = f"{'' if number else block.label:{_LABEL_WIDTH}}"
            yield Text.assemble((label, "bold"), (line, _STYLES[block.tone]))
    elif isinstance(block, Table):
        if block.title:
            yield Text("\n" * spaced + "\n".join(_wrapped(block.title, width)), "bold")
        yield from _tables(block, width)
    elif isinstance(block, Passage) and not block.folded:
        yield Text("\n" * spaced + "\n".join(_wrapped(block.title, width)), "bold")
        for label, words in block.lines:
            text = Text("  " + "\n    ".join(_wrapped(f"{label}: {words}", width - 4)))
            text.stylize("dim", 0, len(one_line(label)) + 3)
            yield text


def _wrapped(text: str, width: int) -> list[str]:
    """Breaks at spaces only, so that a path or an address can still be copied."""
    return wrap(one_line(text), max(width, 20), break_long_words=False, break_on_hyphens=False)


def _fitted(finding: Finding, width: int) -> list[str]:
    lines: list[str] = []
    for count in range(1, len(finding.entries) + 1):
        hidden = len(finding.entries) - count
        longer = _packed([*finding.entries[:count], *[f"{hidden} more"] * (hidden > 0)], width)
        if lines and len(longer) > finding.lines + 1:
            break
        # The last entry may fit where a count of it did not, so one line too many is no end.
        if not lines or len(longer) <= finding.lines:
            lines = longer
    return lines


def _packed(entries: Sequence[str], width: int) -> list[str]:
    """A line breaks between entries, and within one only if it is longer than a line."""
    lines: list[str] = []
    for entry in [*(f"{entry}," for entry in entries[:-1]), entries[-1]]:
        if lines and len(joined := f"{lines[-1]} {one_line(entry)}") <= width:
            lines[-1] = joined
        else:
            lines += _wrapped(entry, width)
    return lines


def _tables(table: Table, width: int) -> Iterator[RenderableType]:
    """Figures are never cut: labels fold, and columns that still don't fit go in a table below."""
    rows = [[_text(cell) for cell in row] for row in table.rows]
    headers = [one_line(name) for name in table.columns]
    sizes = [
        max(cell_len(header), *(row[index].cell_len for row in rows))
        for index, header in enumerate(headers)
    ]
    labels = list(range(table.labels))
    room = width + 1 - min(sum(sizes[index] + 1 for index in labels), width * 3 // 5)
    for figures in _bands(sizes, table.labels, room):
        shown = labels + figures
        gap = 2 if sum(sizes[index] + 2 for index in shown) - 2 <= width else 1
        grid = rich_table.Table(box=None, padding=(0, 0, 0, gap), pad_edge=False)
        for index in labels:
            grid.add_column(Text(headers[index]), overflow="fold")
        for index in figures:
            grid.add_column(Text(headers[index]), justify="right", no_wrap=True, overflow="fold")
        for row in rows:
            grid.add_row(*(row[index] for index in shown))
        yield grid
        yield Text()


def _bands(sizes: Sequence[int], first: int, room: int) -> list[list[int]]:
    bands: list[list[int]] = [[]]
    for index in range(first, len(sizes)):
        if bands[-1] and sum(sizes[column] + 1 for column in [*bands[-1], index]) > room:
            bands.append([])
        bands[-1].append(index)
    return bands


def _text(cell: Cell) -> Text:
    aside = cell.aside and f" {cell.aside}"
    return Text.assemble((one_line(cell.text), _STYLES[cell.tone]), (aside, "dim"))
