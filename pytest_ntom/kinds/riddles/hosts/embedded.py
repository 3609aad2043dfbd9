"""The default host: small local models that work from the riddle's fact sheet."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib.util import find_spec

from pydantic import TypeAdapter

from pytest_ntom.core.errors import Unavailable
from pytest_ntom.core.requests import Call, Conversation, Generate, Message, Reply, Request
from pytest_ntom.core.run import ModelInfo
from pytest_ntom.kinds.riddles.hosts.credit import stated
from pytest_ntom.kinds.riddles.hosts.evidence import TextModels
from pytest_ntom.kinds.riddles.hosts.protocol import Guess, Ruling
from pytest_ntom.kinds.riddles.hosts.verdicts import verdicts
from pytest_ntom.kinds.riddles.record import EMBEDDED, Turn
from pytest_ntom.kinds.riddles.riddle import Riddle
from pytest_ntom.models.backend import Backend, Outcome

ENTAILMENT_MODEL = (
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
)
SIMILARITY_MODEL = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
RULES_VERSION = 4
"""Raise it with any change to how the models are used."""
_WEIGHTS = hashlib.sha256(repr((ENTAILMENT_MODEL, SIMILARITY_MODEL)).encode()).hexdigest()[:6]
NAME = f"{EMBEDDED}:deberta@{_WEIGHTS}/v{RULES_VERSION}"
"""Runs are compared and rulings are cached under this name."""

_CASE = TypeAdapter(tuple[Riddle, Guess])


class EmbeddedHost:
    name = NAME
    interactive = False
    answers_literally = True

    def __init__(self, neighbours: int = 1) -> None:
        """`neighbours` is how many processes of the run share this machine's cores."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise Unavailable(
                "The embedded host needs torch and transformers. Install pytest-ntom with its "
                "extra [local], or let a model host with --ntom-host MODEL."
            )
        self._rulings = _Rulings(neighbours)

    def check(self, riddle: Riddle) -> None:
        if not riddle.components:
            raise Unavailable(
                "The embedded host can't tell when a riddle without 'components' is solved. Let a "
                "model host it, with --ntom-host MODEL, or list its components."
            )

    def judge(self, riddle: Riddle, guess: Guess) -> Conversation[Ruling]:
        # Going through the runner puts rulings in its cache, so a resumed run loads no model.
        asked = (Turn(solver="", host="", asked=t.asked, verdict=t.verdict) for t in guess.earlier)
        guess = replace(guess, earlier=tuple(turn for turn in asked if turn.verdict))
        case = _CASE.dump_json((riddle, guess), exclude_defaults=True).decode()
        reply = yield Call(self._rulings, Generate((Message("user", case),)))
        ruling = json.loads(reply.text)
        return Ruling(ruling["verdict"], [tuple(wordings) for wordings in ruling["stated"]])


def rulings(models: TextModels, cases: Sequence[tuple[Riddle, Guess]]) -> Iterator[Ruling]:
    """The questions of all the games that are waiting are read together."""
    answers = iter(verdicts(models, [case for case in cases if not case[1].is_summary]))
    for riddle, guess in cases:
        answer = None if guess.is_summary else next(answers)
        may_state = guess.missing and (guess.is_summary or answer == "yes")
        yield Ruling(answer, stated(models, riddle, guess) if may_state else ())


class _Rulings(Backend):
    """Takes a riddle and a guess, and gives a ruling, all in JSON."""

    prepared = False

    def __init__(self, neighbours: int) -> None:
        self.info = ModelInfo(spec=NAME)
        self._neighbours = neighbours

    def identity(self) -> str:
        return NAME

    def calls(self, request: Request) -> int:
        return 0  # It costs no tokens, so it stays out of the usage and the budget.

    def prepare(self) -> None:
        self.prepared = self._models is not None

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Outcome]]:
        cases = []
        for request in requests:
            assert isinstance(request, Generate)
            cases.append(_CASE.validate_json(request.prompt))
        for index, ruling in enumerate(rulings(self._models, cases)):
            yield index, Reply(json.dumps(asdict(ruling)))

    @cached_property
    def _models(self) -> TextModels:
        from pytest_ntom.kinds.riddles.hosts.networks import Networks

        return Networks(ENTAILMENT_MODEL, SIMILARITY_MODEL, self._neighbours)
