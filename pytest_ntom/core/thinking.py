"""Parts a model's thinking from what it says, however the thinking is marked."""

import re

# Makers differ in their brackets and prefixes (`<seed:think>`), but hardly in their words.
_WORD = r"(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)"
_NAME = rf"(?:\w{{1,20}}:|[a-z]{{1,20}}_)?{_WORD}"
_TAGS = (
    (r"\[think(?:ing)?\]", r"\[/think(?:ing)?\]|\[begin final response\]"),
    ("◁think▷", "◁/think▷"),
    (f"<{_NAME}>", f"</{_NAME}>"),
    (rf"<\|(?:begin_of|start)_{_WORD}\|>", rf"<\|(?:end_of_|end_|/){_WORD}\|>"),
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    (r"<\|channel>(?:thought)?", r"<channel\|>"),  # Gemma
)
_NEW_CHANNEL = r"(?:<\|end\|>\s?)?(?:<\|start\|>assistant)?<\|channel\|>"
_CHANNELS = (  # gpt-oss, with its special tokens and after a decoder has dropped them.
    (
        rf"{_NEW_CHANNEL}(?:analysis|commentary)(?:<\|message\|>)?",
        rf"{_NEW_CHANNEL}final(?:.{{0,40}}?<\|message\|>)?",
    ),
    (r"\A(?-i:analysis(?=[A-Z]))", "assistantfinal"),
)
_OPENS, _CLOSES = map("|".join, zip(*_TAGS, *_CHANNELS, strict=True))
_MARK = re.compile(f"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)


def split_thinking(reply: str) -> tuple[str, str]:
    """The thinking, and the rest. A reply with no mark comes back as it is.

    A block that was never closed runs to the end. One that was never opened runs from the start,
    because some chat templates open it in the prompt.
    """
    thought: list[str] = []
    said: list[str] = []
    start, thinking = 0, False
    for mark in _MARK.finditer(reply):
        (thought if thinking else said).append(reply[start : mark.start()])
        if not thinking and not mark["opens"]:
            thought += said
            said.clear()
        start, thinking = mark.end(), bool(mark["opens"])
    if not start:
        return "", reply
    (thought if thinking else said).append(reply[start:])
    return "\n".join(thought).strip(), "\n".join(said).strip()


def strip_thinking(reply: str) -> str:
    return split_thinking(reply)[1].strip()
