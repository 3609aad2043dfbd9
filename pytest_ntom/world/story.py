"""A generated story with its questions, whose answers the oracle derives from the events."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from pytest_ntom.core.items import Item
from pytest_ntom.world.events import Question
from pytest_ntom.world.narrator import narrate, pose
from pytest_ntom.world.oracle import PlotOracle
from pytest_ntom.world.plot import Plot
from pytest_ntom.world.shortcuts import mention_shortcuts
from pytest_ntom.world.story_kinds import task_of


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Story:
    """A generated story and three questions about it."""

    kind: str
    sentences: tuple[str, ...]
    """One for each event."""
    memory: Item
    reality: Item
    belief: Item

    @property
    def text(self) -> str:
        return self.belief.story

    @property
    def items(self) -> tuple[Item, Item, Item]:
        return self.memory, self.reality, self.belief

    def __repr__(self) -> str:
        return f"Story({self.text!r}, {self.belief.question!r}, answer={self.belief.answer!r})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print every field of all three items."""
        printer.text(repr(self))


def write_story(
    kind: str, plot: Plot, *, story_id: str = "", cluster: str = "", twin: str = ""
) -> Story:
    """Without a `story_id`, the story is named after its content. `twin` is a story's id."""
    sentences = tuple(narrate(plot))
    text = " ".join(sentences)
    oracle = PlotOracle(plot.events)
    subject = plot.question.subject
    mentions = mention_shortcuts(text, plot.options)
    if not story_id:
        content = repr((text, pose(plot, plot.question), plot.options))
        story_id = f"{slug(kind)}-{sha256(content.encode()).hexdigest()[:10]}"

    def item(question: Question) -> Item:
        answer, reality = oracle.require(question), oracle.ignoring_beliefs(question)
        splits: tuple[str, ...] = (question.name,)
        if question.minds:
            truth = "true_belief" if answer == reality else "false_belief"
            splits = ("belief", question.name, truth, task_of(kind), kind)
        return Item(
            id=f"{story_id}-{question.about}",
            story_id=story_id,
            cluster=cluster,
            story=text,
            story_size=3,
            question=pose(plot, question),
            options=plot.options,
            answer=answer,
            splits=splits,
            twin=f"{twin}-belief" if twin and question.minds else "",
            # Where there is no label to trust, the facts are all that such a reader has.
            shortcuts={
                **mentions,
                "reality": reality,
                "label": oracle.labels.get(subject, reality),
            },
        )

    return Story(
        kind=kind,
        sentences=sentences,
        memory=item(Question("memory", subject)),
        reality=item(Question("reality", subject)),
        belief=item(plot.question),
    )


def slug(kind: str) -> str:
    return kind.replace("/", "_")
