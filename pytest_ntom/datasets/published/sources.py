"""The published sets: who made them, on what terms, and exactly which files they are."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from pytest_ntom.core.errors import unknown
from pytest_ntom.core.resources import read_fixture
from pytest_ntom.core.text import listed

State = Literal["ready", "missing", "damaged"]


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceFile:
    name: str
    """The path under a data folder, such as `tomi/test.txt`."""
    url: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def state(self, root: Path) -> State:
        path = root / self.name
        try:
            whole = path.stat().st_size == self.size and self.matches(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return "missing"
        except OSError:
            return "damaged"
        return "ready" if whole else "damaged"


class Reference(NamedTuple):
    """A work to cite."""

    key: str
    fields: Mapping[str, str]
    """BibTeX's, in plain text."""

    @property
    def type(self) -> str:
        if "booktitle" in self.fields:
            return "inproceedings"
        return "article" if "journal" in self.fields else "misc"

    def __str__(self) -> str:
        authors = listed(
            name.partition(",")[0] if "," in name else name.split()[-1]
            for name in self.fields["author"].split(" and ")
        )
        venue = self.fields.get("booktitle") or self.fields.get("journal")
        cited = f'{authors} ({self.fields["year"]}), "{self.fields["title"]}"'
        return f"{cited}, {venue}" if venue else cited


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    folder: str
    title: str
    authors: str
    references: tuple[Reference, ...] = field(hash=False)
    licence: str
    files: tuple[SourceFile, ...]
    also_serves: tuple[str, ...]
    """Suites that read these files, beside the one named like the folder."""
    terms: str = ""
    """What its authors ask of those who use it."""

    @property
    def citation(self) -> str:
        return "; ".join(map(str, self.references))


@dataclass(frozen=True, slots=True, kw_only=True)
class PublishedSuite:
    folder: str
    module: str
    sample: int | None = None
    """How many questions are asked by default, where that isn't all."""

    @property
    def reader(self) -> ModuleType:
        """It has `read_<suite>(seed)`, and may have `sampling_unit(item)`, `measures(answers)`."""
        return import_module(f"{__package__}.{self.module}")


@cache
def published_suites() -> dict[str, PublishedSuite]:
    return {
        suite: PublishedSuite(folder=folder, **{"module": folder} | entry)
        for folder, facts in _listed()["sets"].items()
        for suite, entry in facts.get("suites", {}).items()
    }


@cache
def _listed() -> dict[str, Any]:
    return dict(read_fixture("sources.yaml"))


def reference(key: str) -> Reference:
    return Reference(key, {name: str(text) for name, text in _listed()["references"][key].items()})


@cache
def sources() -> tuple[Source, ...]:
    return tuple(
        Source(
            folder=folder,
            title=facts["title"],
            authors=facts["authors"],
            references=tuple(map(reference, facts["cite"])),
            licence=facts["licence"],
            files=tuple(
                SourceFile(name=f"{folder}/{name}", **pin) for name, pin in facts["files"].items()
            ),
            also_serves=tuple(suite for suite in facts.get("suites", ()) if suite != folder),
            terms=facts.get("terms", ""),
        )
        for folder, facts in _listed()["sets"].items()
    )


def find_source(name: str) -> Source:
    """The set in the folder of that name, or the one that the suite of that name reads."""
    known = {key: source for source in sources() for key in (source.folder, *source.also_serves)}
    if name not in known:
        raise unknown("published set", name, known)
    return known[name]
