"""Every way in which a reply marks its thinking."""

import pytest

from pytest_ntom.core.thinking import split_thinking

THOUGHT = "The answer is a. No, she saw it."
MARKS = [
    ("<think>", "</think>"),
    ("<thought>", "</thought>"),
    ("<Thinking>\n", "\n</Thinking>\n\n"),
    ("[THINK]", "[/THINK]"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("[THINKING]", "[/THINKING]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|channel>thought\n", "\n<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize(("opens", "closes"), MARKS)
def test_a_block_may_lack_either_end(opens, closes):
    assert split_thinking(f"{opens}{THOUGHT}{closes}b") == (THOUGHT, "b")
    assert split_thinking(f"{THOUGHT}{closes}b") == (THOUGHT, "b")
    assert split_thinking(f"{opens}{THOUGHT}") == (THOUGHT, "")


@pytest.mark.parametrize(
    "reply",
    [
        "<think>x<think>y</think>z</think> said",
        "<think>I am told to use <think> tags.</think>said",
        "said<think>x",
        "<|channel|>analysis<|message|>x<|end|><|start|>assistant<|channel|>analysis<|message|>y"
        "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>said",
    ],
)
def test_blocks_may_nest_repeat_or_follow(reply):
    assert split_thinking(reply)[1] == "said"


@pytest.mark.parametrize("reply", [" jar\n", "I think <b>so</b>", "[Reasoning] b", "analysis: b"])
def test_other_text_is_left_as_it_is(reply):
    assert split_thinking(reply) == ("", reply)
