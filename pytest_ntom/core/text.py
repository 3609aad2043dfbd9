"""Keeps users' and models' text as text, wherever it is written."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

# Control codes but tab and newline, line separators, overrides of the text's direction, and
# what XML or UTF-8 can't hold.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# An underscore inside a word is plain text already, and split names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?!\d)|:(?=//)")
_NUMBERED = re.compile(r"^\d+(?=[.)](\s|$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})

# A bracket or a star at the start of a row would be read as part of the line break before it.
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
)


def printable(text: str) -> str:
    r"""The text with control and escape codes spelt out, as in `\x1b`. Tabs and newlines stay."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is, in a paragraph or a table's cell."""
    escaped = _MARKDOWN.sub(lambda match: f"\\{match[0]}", one_line(text)).translate(_ENTITIES)
    escaped = _NUMBERED.sub(lambda match: f"{match[0]}\\", escaped)
    # In a pull request, a model's "@name" would notify that person.
    return re.sub(r"(?<!\w)@(?=\w)", "@&#8203;", escaped)


def latex_text(text: str) -> str:
    """One line that LaTeX prints as it is, with no dash or quote made of two marks."""
    return re.sub(r"([-,'])(?=\1)", r"\1{}", one_line(text).translate(_LATEX))


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """CSV in which no cell is a formula."""
    line = StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons or tabs starts no new cell there.
    quoted = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    is_plain = all(name.isidentifier() for name in header)
    (csv.writer(line) if is_plain else quoted).writerow(map(csv_text, header))
    for row in rows:
        quoted.writerow([csv_text(cell) if isinstance(cell, str) else cell for cell in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()
    yield line.getvalue()


def csv_text(text: str) -> str:
    """A cell that a spreadsheet won't run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def some(names: Sequence[str], noun: str) -> str:
    """A count with the first few names: `5 questions (a, b, c, ...)`."""
    first = ", ".join([*names[:3], *["..."] * (len(names) > 3)])
    return f"{len(names):,} {noun}{'s' * (len(names) != 1)} ({first})"


def listed(names: Iterable[str]) -> str:
    """As in a sentence: `a, b and c`."""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def indefinite(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 3]}..."


def duration(seconds: float) -> str:
    units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
    unit, length = next((entry for entry in units if seconds >= 2 * entry[1]), units[-1])
    count = max(round(seconds / length), 0)
    return f"{count:,} {unit}{'s' * (count != 1)}"
