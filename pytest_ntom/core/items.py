"""Item and Answer: the frozen data that every part shares."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from pytest_ntom.core.grouping import grouped

ALL = "all"
"""The split that is the whole suite."""

Form = Literal["lettered", "completion", "entailment", "open", "cloze"]
Verdict = Literal["right", "wrong", "unreadable", "error"]
Ending = Literal["", "cut_off", "refused", "filtered"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One question about one story."""

    id: str
    """Unique within the suite, and the same in every run."""
    story: str
    question: str
    answer: str
    """The right option's text or, with no options, the expected free text."""
    options: tuple[str, ...] = ()
    suite: str = ""
    story_id: str = ""
    """Questions that share it make one joint score. By default a question stands alone."""
    cluster: str = ""
    """Stories that share it are variants of one another, and count as one in statistics."""
    splits: tuple[str, ...] = ()
    form: Form = "lettered"
    """The shape of the prompt."""
    example: str = ""
    """A worked example that `mc` puts before the story."""
    instruction: str = ""
    """In a cloze, the line that says what to do, exactly as the set's authors sent it."""
    story_size: int = 1
    """Questions in the whole story, so that a story asked in part gets no joint score."""
    twin: str = ""
    """The id of the same question on a story that differs in one detail and in its answer."""
    original: str = ""
    """The id of the item of which this is a perturbed copy."""
    audited: str = ""
    """The answer by the belief oracle, for a published item that it can check."""
    shortcuts: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What each shortcut that reads the story would answer."""
    language: str = ""
    """The language of the prompt's instruction, such as `zh`. Empty for English."""
    account: str = ""
    """For a generated item, who knew what, step by step."""
    copy_of: str = ""
    """The id of the question that this one asks again, in another order or wording."""
    shuffle: int = 0
    wording: int = 0
    """Which order of the options and which wording this copy has. 0 is the usual one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", tuple(self.options))
        object.__setattr__(self, "splits", tuple(self.splits))
        object.__setattr__(self, "story_id", self.story_id or self.id)
        object.__setattr__(self, "cluster", self.cluster or self.story_id)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Answer:
    """What a model said to an item under one probe, and how it was judged."""

    item: Item
    probe: str
    prompt: str
    reply: str
    reading: str | None
    """The option or the free text read from the reply; None if it is unreadable."""
    verdict: Verdict
    repeat: int = 0
    logprobs: tuple[float, ...] = ()
    """Under `lm`, each option's summed log-probability."""
    follow_up: str = ""
    """Under `cot`, the reply to the follow-up that asked for a final answer."""
    error: str = ""
    """Why there was no reply."""
    reasoning: str = ""
    """What the model thought before it replied. It is never graded."""
    reasoning_tokens: int = 0
    ending: Ending = ""
    """How the last reply ended, if the model didn't end it."""
    judge: str = ""
    """Who gave the verdict, if the built-in rules didn't."""

    @property
    def correct(self) -> bool:
        return self.verdict == "right"

    @property
    def asked(self) -> tuple[object, ...]:
        """Equal where two runs answer one question. Under two seeds, an id alone may not say so."""
        item = self.item
        return item.suite, self.probe, item.id, self.repeat, item.story, item.question, item.answer

    def __repr__(self) -> str:
        return f"Answer({self.verdict}: read {self.reading!r}, expected {self.item.answer!r})"


def without_errors(answers: Iterable[Answer]) -> list[Answer]:
    """A question that got no reply is neither right nor wrong, so no figure counts it."""
    return [answer for answer in answers if answer.verdict != "error"]


def by_suite_and_probe(answers: Iterable[Answer]) -> dict[tuple[str, str], list[Answer]]:
    return grouped(answers, lambda answer: (answer.item.suite, answer.probe))


def as_suite(name: str, items: Iterable[Item]) -> list[Item]:
    """The items, each knowing its suite and the size of its story."""
    items = list(items)
    sizes = Counter(item.story_id for item in items)
    return [replace(item, suite=name, story_size=sizes[item.story_id]) for item in items]
