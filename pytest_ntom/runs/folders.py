"""What a run's folder is called and holds, and clearing it of an earlier verdict.

That must happen before anything can go wrong, so this module imports next to nothing.
"""

import json
from contextlib import suppress
from pathlib import Path

FORMAT = 1
RUN = "run.json"
PAGE = "report.html"
STUDY = "study.json"
"""Lists the folders of several models' runs."""

_WITHDRAWN = "There is no verdict: a later run began in this folder, and did not reach its end."


def run_folder(path: Path) -> Path:
    """A run may also be named by its run.json."""
    return path.parent if path.name in (RUN, STUDY) else path


def study_folders(folder: Path) -> dict[str, Path]:
    """Each model's folder. None at all, unless this is the folder of several models' runs."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        names = json.loads((folder / STUDY).read_bytes())["runs"]
        return {label: folder / Path(name).name for label, name in names.items()}
    return {}


def would_overwrite(report: Path, baseline: Path, *, several: bool = False) -> bool:
    """Whether writing to `report` could change the baseline, however either is spelt."""
    own = run_folder(baseline)
    kept = [own, *study_folders(own).values()]
    kept += [own.resolve().parent] * (several or (report / STUDY).exists())
    return any(
        report.resolve() == each.resolve()
        or (report.exists() and each.exists() and report.samefile(each))
        for each in kept
    )


def withdraw_verdict(folder: Path, baseline: Path | None = None) -> None:
    """Keeps an earlier run's answers, but not a verdict that could pass for the coming run's."""
    if baseline and would_overwrite(folder, baseline):  # That run is about to be refused.
        return
    for each in (folder, *study_folders(folder).values()):
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads((each / RUN).read_bytes())
            if stored["gate"]:
                stored["gate"] = {"passed": False, "regressions": [], "failures": [_WITHDRAWN]}
                draft = each / f".{RUN}.part"
                draft.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
                draft.replace(each / RUN)
                for place in {each, folder}:
                    (place / "summary.md").write_text(_WITHDRAWN + "\n", encoding="utf-8")
                    (place / "report.md").unlink(missing_ok=True)
                    (place / PAGE).unlink(missing_ok=True)
