"""Reads a run back, and refuses whatever is not one whole run."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.requests import T
from pytest_ntom.core.run import Run
from pytest_ntom.core.validation import validated
from pytest_ntom.kinds.gating import GateResult
from pytest_ntom.kinds.registry import KINDS
from pytest_ntom.runs.folders import FORMAT, RUN, run_folder


def read_run(folder: Path) -> Run:
    folder, stored = _read_record(folder)

    def read_lines(name: str, parse: Callable[[Any], T]) -> list[T]:
        if name not in hashes and name != KINDS[0].file:  # That one is in every run.
            return []
        with _reading(folder / name):
            return list(map(parse, _json_lines(folder / name, hashes)))

    with _reading(folder / RUN):
        hashes = dict(stored["files"])
        # Run's default is `complete=True`, which a lost key must not bring about.
        run = validated(Run, stored | {"complete": stored["complete"]})
        run.records = [record for kind in KINDS for record in kind.restore(stored, read_lines)]
    return run


def read_gate(folder: Path) -> GateResult | None:
    """The verdict that was stored with a run."""
    folder, record = _read_record(folder)
    with _reading(folder / RUN):
        return validated(GateResult, record["gate"]) if record["gate"] else None


def _read_record(folder: Path) -> tuple[Path, dict[str, Any]]:
    folder = run_folder(folder)
    with _reading(folder / RUN):
        if not (folder / RUN).exists():
            raise NtomError(_why_no_run(folder))
        record = json.loads((folder / RUN).read_bytes())
        version = record["format"]
        if version > FORMAT:
            raise NtomError(
                f"The run in {folder} has format {version}, and this pytest-ntom reads up to "
                f"format {FORMAT}. Please upgrade pytest-ntom."
            )
    return folder, record


def _why_no_run(folder: Path) -> str:
    if not folder.is_dir():
        return f"There is no folder {folder}. Name a run's folder, which holds {RUN}."
    if (folder / KINDS[0].file).exists():
        return f"The run in {folder} was not written to its end: it has no {RUN}. Run it again."
    inside = sorted(path.parent for path in folder.glob(f"*/{RUN}"))
    example = f", such as {inside[-1]}" if inside else ""
    return f"{folder} holds no {RUN}. Name a run's folder{example}."


def _json_lines(path: Path, hashes: dict[str, str]) -> Iterator[Any]:
    digest = sha256()
    with path.open("rb") as file:
        # Git and editors change line ends and blank lines, which changes no answer.
        for line in filter(None, (line.removeprefix(BOM_UTF8).strip() for line in file)):
            digest.update(line + b"\n")
            yield json.loads(line)
    if digest.hexdigest() != hashes.get(path.name):
        raise _damaged(path, f"it is cut short, edited, or from another run than {RUN}")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    from pydantic import ValidationError

    try:
        yield
    except FileNotFoundError:
        raise _damaged(path, "the file is missing") from None
    except OSError as error:
        raise NtomError(f"Can't read {path} ({error.strerror}). Check the path.") from None
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise _damaged(path, "it is not valid JSON") from None
    except KeyError as error:
        raise _damaged(path, f"the key {error} is missing") from None
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"])).removeprefix("item.")
        raise _damaged(path, f"{key!r} is missing or has a value of the wrong kind") from None
    except (ValueError, TypeError):
        raise _damaged(path, "a value is of the wrong kind") from None


def _damaged(path: Path, why: str) -> NtomError:
    return NtomError(f"{path} is damaged: {why}. Restore it, or make the run again.")
