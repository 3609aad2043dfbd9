"""Reads which answer a reply gives. None always means that it gives no single one.

`text` makes tokens of the model's own words, `marks` finds the options among them, `clauses`,
`statements` and `reviews` tell what is said of each, and `rules` decides. Their words are in
`vocabulary`.
"""

from pytest_ntom.core.thinking import strip_thinking
from pytest_ntom.probes.reading.choice import read_choice, read_final
from pytest_ntom.probes.reading.completion import read_completion
from pytest_ntom.probes.reading.replies import read_reasoned, read_reply

__all__ = [
    "read_choice",
    "read_completion",
    "read_final",
    "read_reasoned",
    "read_reply",
    "strip_thinking",
]
