"""Lets DeBERTa-v3 read a story once, and then each statement about it by itself.

In transformers every token attends to every other, so the story would be read again for each
question. Here its keys and values are kept, as a decoder's are: a statement attends to the story,
and the story no longer to the statement.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

LONGEST_STATEMENT = 80
"""In tokens, with the special ones."""


class _Kept(NamedTuple):
    """One layer's view of a story, in float16 to halve its size."""

    keys: torch.Tensor
    values: torch.Tensor
    by_place: torch.Tensor
    """What each key adds to the score for a token at each place in a statement."""


Story = Sequence[_Kept]


class Statement(NamedTuple):
    tokens: list[int]
    story: Story
    """Its tokens go after the statement's first, which is [CLS]."""


class Deberta:
    def __init__(self, model: Any) -> None:
        self._embeddings, self._encoder = model.embeddings, model.encoder
        table = model.encoder.get_rel_embedding()
        self._layers = [_Layer(layer, table) for layer in model.encoder.layer]
        self._middle = len(table) // 2

    def story(self, tokens: list[int], length: int) -> Story:
        """Reads the tokens whole, and keeps so many after the first."""
        hidden, within = self._embedded(tokens), self._distances(0, len(tokens))
        from_statement = self._distances(length, LONGEST_STATEMENT)[:, :length]
        story, kept = [], slice(1, length + 1)
        for layer in self._layers:
            queries, keys, values = layer.projections(hidden)
            story.append(layer.keep(keys[:, kept], values[:, kept], from_statement))
            hidden = layer.output(layer.attend(queries, keys, values, within), hidden)
        return story

    def states(self, statements: Sequence[Statement]) -> list[torch.Tensor]:
        """Each one's tokens after the last layer. They share matrix products, and nothing else."""
        sizes = [len(statement.tokens) for statement in statements]
        distances = [
            self._distances(story[0].keys.shape[1], len(tokens)) for tokens, story in statements
        ]
        hidden = self._embedded([token for each in statements for token in each.tokens])
        for index, layer in enumerate(self._layers):
            parts = (torch.split(each, sizes, 1) for each in layer.projections(hidden))
            read = map(layer.attend, *parts, distances, (story[index] for _, story in statements))
            hidden = layer.output(torch.cat(list(read)), hidden)
        return list(torch.split(hidden, sizes))

    def _embedded(self, tokens: list[int]) -> torch.Tensor:
        hidden: torch.Tensor = self._embeddings(torch.tensor([tokens]))[0]
        return hidden

    def _distances(self, kept: int, new: int) -> torch.Tensor:
        """From each new token to the kept ones, then to the new ones, as rows of the table."""
        places = [0, *range(kept + 1, kept + new)]
        every: torch.Tensor = self._encoder.get_rel_pos(torch.empty(kept + new, 0))[0]
        chosen = every[places][:, [*range(1, kept + 1), *places]]
        return (chosen + self._middle).clamp(0, 2 * self._middle - 1)


class _Layer:
    """One of transformers' layers, with an attention that can also look at a kept story."""

    def __init__(self, layer: Any, table: torch.Tensor) -> None:
        self._own, self._attention = layer, layer.attention.self
        queries, keys, _ = self.projections(table)
        self._for_queries, self._for_keys = keys.mT.contiguous(), queries.mT.contiguous()

    def projections(self, hidden: torch.Tensor) -> list[torch.Tensor]:
        """The queries, keys and values, each by head."""
        own = self._attention
        return [
            each(hidden).view(len(hidden), own.num_attention_heads, -1).transpose(0, 1)
            for each in (own.query_proj, own.key_proj, own.value_proj)
        ]

    def attend(
        self,
        queries: torch.Tensor,
        keys: torch.Tensor,
        values: torch.Tensor,
        distances: torch.Tensor,
        story: _Kept | None = None,
    ) -> torch.Tensor:
        new = queries.shape[1]
        by_place = _by_distance(keys, self._for_keys, distances[:, -new:].T).mT
        if story:
            keys = torch.cat([story.keys.to(keys.dtype), keys], 1)
            values = torch.cat([story.values.to(keys.dtype), values], 1)
            by_place = torch.cat([story.by_place[:, :new].to(keys.dtype), by_place], 2)
        scores = queries @ keys.mT + by_place
        scores += _by_distance(queries, self._for_queries, distances)
        read = (scores / math.sqrt(3 * queries.shape[2])).softmax(-1) @ values
        return read.transpose(0, 1).reshape(new, -1)

    def output(self, read: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        attended = self._own.attention.output(read, hidden)
        states: torch.Tensor = self._own.output(self._own.intermediate(attended), attended)
        return states

    def keep(self, keys: torch.Tensor, values: torch.Tensor, distances: torch.Tensor) -> _Kept:
        by_place = _by_distance(keys, self._for_keys, distances.T).mT
        return _Kept(*(each.half().contiguous() for each in (keys, values, by_place)))


def _by_distance(tokens: torch.Tensor, table: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    """Each token's product with the table's entries for its distances."""
    first, last = int(rows.min()), int(rows.max())
    products = tokens @ table[..., first : last + 1]
    return products.gather(-1, (rows - first).expand(len(tokens), -1, -1))
