"""Section 7.6 of the first paper: is a model better on a public set than on an unseen one?

The paper holds 11 samples of each against each other by a t-test. Samples that overlap would make
chance look significant, so each side is dealt into 11 groups that share no story.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

from pytest_ntom.core.blocks import percent, table
from pytest_ntom.core.exhibits import Exhibit
from pytest_ntom.core.grouping import grouped
from pytest_ntom.core.items import Answer, by_suite_and_probe, without_errors
from pytest_ntom.kinds.gating import shown_p
from pytest_ntom.kinds.questions.robustness import renamed_pairs
from pytest_ntom.kinds.questions.summary import Summary
from pytest_ntom.stats.significance import Spread, t_test

SECRET = "_secret"
"""A suite whose name ends so is the unseen counterpart of the suite with the rest of that name."""
_GROUPS = 11
_CAPTION = (
    f"Accuracy (%) on public and on unseen stories, each dealt into {_GROUPS} groups that share no "
    "story. The two-sided t-test is Student's for a secret set, and paired for renamed copies. "
    "The p-values are not corrected."
)


def contamination(runs: Mapping[str, Summary]) -> Iterator[Exhibit]:
    records: list[dict[str, Any]] = [
        {"model": label} | test for label, summary in runs.items() for test in _tests(summary)
    ]
    rows = (
        {"Model": each["model"], "Public": each["suite"], "Unseen": each["unseen_set"]}
        | {"Probe": each["probe"], "On public": percent(each["public"])}
        | {"On unseen": percent(each["unseen"]), "df": str(each["df"])}
        | {"t": "-" if each["t"] is None else f"{each['t']:.2f}"}
        | {"p": "-" if each["p"] is None else shown_p(each["p"])}
        for each in records
    )
    if records:
        shown = table(rows, ["Model", "Public", "Unseen", "Probe"])
        yield Exhibit(name="contamination", caption=_CAPTION, records=records, table=shown)


def _tests(summary: Summary) -> Iterator[dict[str, Any]]:
    replied = without_errors(summary.answers)
    suites = by_suite_and_probe(replied)
    sides = [
        (public, secret, f"{suite}{SECRET}")
        for (suite, probe), public in suites.items()
        if (secret := suites.get((f"{suite}{SECRET}", probe)))
    ]
    sides += [
        ([old for old, _ in pairs], [new for _, new in pairs], "renamed copies")
        for pairs in renamed_pairs(replied).values()
    ]
    for public, unseen, name in sides:
        first, second = _group_accuracies(public), _group_accuracies(unseen)
        if first and second:
            yield {
                "suite": public[0].item.suite,
                "unseen_set": name,
                "probe": public[0].probe,
                "public": fmean(answer.correct for answer in public),
                "unseen": fmean(answer.correct for answer in unseen),
                **_t_test(first, second, paired=not name.endswith(SECRET)),
            }


def _group_accuracies(answers: Sequence[Answer]) -> list[float]:
    """None at all if there are too few stories. Copies fall into their originals' groups."""
    stories = list(grouped(answers, lambda answer: answer.item.cluster).values())
    if len(stories) < _GROUPS:
        return []
    Random(0).shuffle(stories)
    groups = (stories[start::_GROUPS] for start in range(_GROUPS))
    return [fmean(answer.correct for story in group for answer in story) for group in groups]


def _t_test(first: list[float], second: list[float], *, paired: bool) -> dict[str, float | None]:
    from scipy import stats

    gaps = [round(a - b, 12) for a, b in zip(first, second, strict=True)]
    df = (_GROUPS - 1) * (1 if paired else 2)
    if all(len(set(sample)) == 1 for sample in ([gaps] if paired else [first, second])):
        return {"t": None, "df": df, "p": None}  # Nothing varies, so there is no t.
    if paired:
        result = stats.ttest_1samp(gaps, 0)
        return {"t": float(result.statistic), "df": df, "p": float(result.pvalue)}
    test = t_test("", {"a": Spread.of(first), "b": Spread.of(second)}, assumptions_met=True)
    return {"t": test.statistic, "df": df, "p": test.p}
