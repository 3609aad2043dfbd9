"""The embedded host's two models, on the CPU."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers

from pytest_ntom.core.errors import Unavailable
from pytest_ntom.kinds.riddles.hosts.deberta import LONGEST_STATEMENT, Deberta, Statement, Story
from pytest_ntom.models.local.kernels import pack_weights, speed_up
from pytest_ntom.models.local.quiet import quietly

_MAX_TOKENS = 448
_USUAL_TOKENS = 64
_BATCH_TOKENS = 384
_DEPTH = 20
"""Of 24. The last layers only narrow what is known of a statement down to three labels."""
_STORIES = 32
"""Kept at about 40 MB each."""
_STAND_IN = "Her cousin from Peru collects stamps."
"""A story is read beside this statement. A true or a false one would sway all later rulings."""


class Networks:
    def __init__(
        self, entailment: tuple[str, str], similarity: tuple[str, str], neighbours: int = 1
    ) -> None:
        """Each model is a name on the Hub and a revision."""
        if neighbours > 1:
            torch.set_num_threads(
                min(torch.get_num_threads(), (os.cpu_count() or 1) // neighbours or 1)
            )
        self._words, self._encoder = _load(*similarity, dtype="float32")
        self._pieces, reader = _load(*entailment, dtype=_fastest_dtype(), num_hidden_layers=_DEPTH)
        speed_up(reader, few_rows=True)
        pack_weights(reader, _USUAL_TOKENS)
        with torch.inference_mode():
            self._deberta = Deberta(reader)
        self._story = lru_cache(_STORIES)(self._read)
        self._embedding = lru_cache(16384)(self._embed)

    def similarity(self, a: str, b: str) -> float:
        return float(self._embedding(a) @ self._embedding(b))

    @torch.inference_mode()
    def impressions(
        self, pairs: Sequence[tuple[str, str]], *, keep: bool = True
    ) -> list[list[float]]:
        read = self._story if keep else cache(self._read)
        statements = (Statement(self._after_story(text), read(story)) for story, text in pairs)
        return self._mean_states(statements)

    @torch.inference_mode()
    def close_impression(self, story: str, statement: str) -> list[float]:
        together = Statement(self._after_story(statement), self._read(story, statement))
        return self._mean_states([together])[0]

    def _mean_states(self, statements: Iterable[Statement]) -> list[list[float]]:
        return [
            states[2:-1].float().mean(0).tolist()
            for batch in _batches(statements)
            for states in self._deberta.states(batch)
        ]

    def _after_story(self, statement: str) -> list[int]:
        start, *tokens, end = self._ids(statement)
        return [start, end, *tokens[: LONGEST_STATEMENT - 3], end]

    def _read(self, story: str, beside: str = _STAND_IN) -> Story:
        tokens = self._ids(story, beside)
        return self._deberta.story(tokens, tokens.index(self._pieces.sep_token_id) - 1)

    def _ids(self, *texts: str) -> list[int]:
        ids: list[int] = _tokens(self._pieces, *texts)["input_ids"][0].tolist()
        return ids

    @torch.inference_mode()
    def _embed(self, text: str) -> torch.Tensor:
        states = self._encoder(**_tokens(self._words, text)).last_hidden_state[0]
        return torch.nn.functional.normalize(states.mean(0), dim=0)


def _batches(statements: Iterable[Statement]) -> Iterator[list[Statement]]:
    """A short text that is read alone spends its time fetching the weights."""
    batch: list[Statement] = []
    for statement in statements:
        batch.append(statement)
        if sum(len(each.tokens) for each in batch) >= _BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def _fastest_dtype() -> str:
    """bfloat16 takes half the time where the processor has it, and far longer elsewhere."""
    with suppress(OSError):
        if "avx512_bf16" in Path("/proc/cpuinfo").read_text():
            return "bfloat16"
    return "float32"


def _tokens(tokenizer: Any, *texts: str) -> Any:
    # "[SEP]" is text like any other. DeBERTa's tokenizer finds it despite split_special_tokens.
    plain = (text.replace("[", "[ ") for text in texts)
    return tokenizer(*plain, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")


@quietly()
def _load(name: str, revision: str, **settings: Any) -> tuple[Any, Any]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        model = transformers.AutoModel.from_pretrained(name, revision=revision, **settings)
        return tokenizer, model.eval()
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"The embedded host's model {name} can't be loaded: {cause}. Run once with access to "
            "the Hugging Face Hub, or let a model host with --ntom-host MODEL."
        ) from None
