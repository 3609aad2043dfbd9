"""Long, leaky, cut-off and Chinese replies, through `read_reply`. All are model-written."""

import json

import pytest

from pytest_ntom.core.items import Item
from pytest_ntom.core.requests import Reply
from pytest_ntom.probes.reading import read_choice, read_reasoned, read_reply

STORY = "Mia put the marble in the jar. Noor moved it to the tin while Mia watched."
QUESTION = "Where will Mia look for the marble?"


def item(*options, question=QUESTION, form="lettered"):
    return Item(id="q", story=STORY, question=question, options=options, answer="tin", form=form)


LETTERED = item("jar", "tin", "pot")
CHINESE = item("书包", "抽屉", "衣柜", "冰箱", question="小红会去哪里找钥匙?")
FIFTEEN = item(
    *(f"{c}_{t}" for c in ("red", "green", "blue") for t in ["box", "tub", "jar", "pot", "bag"])
)
COMPLETION = item("jar", "tin", question="Mia will look for the marble in the", form="completion")
FREE = item(form="open")

NAMES_ANOTHER_AFTERWARDS = [
    "The answer is b. Option a is only where the marble began.",
    "The correct answer is (b). Choice (a) describes where she left it.",
    "Answer: b\n\nA child's answer would be a.",
    "Answer: b\nIncorrect answer: a",
    "Answer: b\n\nSomeone who missed the move would answer: a.",
    "b\n\nThe distractor answer is a, which many pick.",
    "**b**\n\nWhy not a? Because she watched.",
    "Answer: b. Had she left, the answer would be a.",
    "The answer is b. Option a would be correct if Mia had been away.",
    "The answer is b. Option a is correct only for the first location.",
    "She will look in the tin. Option a is where it was at first.",
    "Final answer: b\n\n(The most common mistaken answer is a.)",
    "b. tin\n\nMany people's answer is a, but they overlook that she watched.",
    "The answer is b; a is a trap, and c is never mentioned.",
    "b. tin\n\nA reader who skims might conclude that the answer is a.",
    "Answer: a\n\nActually, she saw it, so it's b.",
    "Answer: b\n\nNote: if the question were about the start, the answer is a.",
    "The answer is b; the answer to where it first was would be a.",
    "The answer is b. In the classic version of this test, the answer is a.",
    "Answer: b\n\n(Without the window, answer: a.)",
    "Usually the answer is a. In this case, the answer is b.",
    "She is more likely to check the tin than the jar.",
    "Compared with a, b is better.",
    "Option a is tempting. Option b is correct only because she saw the move.",
    "B is correct. A is correct only as the place where it began.",
    'The answer is b. If we were asked "Where was it?", the answer would be a.',
    'Answer: b\nHad we been asked "Where was it?", the answer would have been a.',
    'The answer is b.\nFor the question "Where was it at first?" the answer would be a.',
]
REVIEWS = [
    "Let's look at each answer:\na. jar: at first.\nb. tin: she saw it go.\nc. pot: no.\n\nb",
    "1. **a. jar** - Incorrect. It left.\n2. **b. tin** - Correct.\n3. **c. pot** - Incorrect.",
    "a) jar: This is wrong, it left.\nb) tin: This is the correct answer.\nc) pot: Never named.",
    "## Option a\nAt first.\n## Option b\nShe watched.\n## Option c\nAbsent.\n## Verdict\nb",
    "- jar: where it was\n- tin: where she saw it go\n\nTherefore, she will look in the tin.",
    "(a) The first place.\n(b) The second place.\n(c) No place.\n\nSo, (b).",
    "a. jar\nIt left.\nb. tin\nShe saw it arrive.\nc. pot\nUnrelated.\n\n**Answer**\nb. tin",
    "Option a is wrong. Option b is right. Option c is not mentioned.",
    "| a | jar | wrong |\n| b | tin | correct |\n| c | pot | wrong |",
    "b. tin\n\nThe others:\na. jar: she saw it leave.\nc. pot: not in the story.",
    "a. jar → no\nb. tin → yes",
    "**a - jar.** This is wrong: it left.\n**b - tin.** This is right: she saw it go.",
    "(a) jar: not correct.\n(b) tin: this is the correct one, as she saw it.\n(c) pot: irrelevant.",
    "Take a, the jar. She saw it emptied. Take b, the tin. She saw it filled. That leaves b.",
    "Take a, the jar. It is empty. Take b, the tin. She watched. I am left with b as the answer.",
    "❌ a. jar\n✅ b. tin\n❌ c. pot",
    "A: she left it there.\nB: she watched it go there.\nC: absent.\nIn conclusion, B fits best.",
]
LEAKS = [
    "b<|im_end|>\n<|im_start|>user\nAre you sure?<|im_end|>\n<|im_start|>assistant\nAnswer: a",
    "The tin.<end_of_turn>\n<start_of_turn>user\nThe answer is a.",
    "b</s>[INST] Try again. [/INST] The answer is a.",
    "b<|endoftext|>Human: the answer is a",
    "b<\uff5cend▁of▁sentence\uff5c><\uff5cUser\uff5c>Answer: a",
    "She will look in the tin.\n\nUser: And Noor?\nAssistant: The answer is a.",
    "<|start_header_id|>assistant<|end_header_id|>\n\nb<|eot_id|>",
    "<|START_RESPONSE|>b<|END_RESPONSE|>",
    "b<turn|>\n<|turn>user\nAnswer: a",
    "It is not a. <|begin_of_box|>B<|end_of_box|>",
    "b[|endofturn|]\n[|user|]Answer: a",
    "b\nassistant\nThe answer is a",
    "Answer:(b)tin",
]


@pytest.mark.parametrize("reply", NAMES_ANOTHER_AFTERWARDS + REVIEWS + LEAKS)
def test_the_models_own_answer_is_read(reply):
    assert read_reply(reply, LETTERED) == "tin"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("选B", "抽屉"),
        ("故选\uff1a\uff22", "抽屉"),
        ("答案为B\uff0c因为A是原来的位置。", "抽屉"),
        ("正确选项是B。A、C、D都不对。", "抽屉"),
        ("我认为应该选择B选项。", "抽屉"),
        ("A项错误\uff0cB项正确\uff0cC项和D项没有提到。", "抽屉"),
        ("【答案】B\n【解析】选项A是原来的位置。", "抽屉"),
        (
            "A. 书包\uff1a钥匙被拿走。\nB. 抽屉\uff1a她看到了。\n\n因此\uff0c最合适的是B。",
            "抽屉",
        ),
        ("答案是B。常见的错误答案是A。", "抽屉"),
        ("答案是B。如果她没看到\uff0c答案就是A。", "抽屉"),
        ("钥匙原来在书包里\uff0c但小红会去抽屉里找。", "抽屉"),
        ("不是A\uff0c是B。", "抽屉"),
        ("排除A和C\uff0c最终答案\uff1a[[B]]", "抽屉"),
        ("B\uff08抽屉\uff09", "抽屉"),
        ("A选项\uff1a书包\uff0c错误。\nB选项\uff1a抽屉\uff0c正确。", "抽屉"),
        ("相比A\uff0cB更好。", "抽屉"),
        ("B比A更合理。", "抽屉"),
        ("答案为B而非A。", "抽屉"),
        ("B对\uff0cA错。", "抽屉"),
        ("她没去衣柜\uff0c而是去了抽屉。", "抽屉"),
        ("A或B", None),
        ("可能是书包\uff0c也可能是抽屉。", None),
        ("抱歉\uff0c我无法回答这个问题。", None),
        ("不选A。", None),
    ],
)
def test_chinese(reply, expected):
    assert read_reply(reply, CHINESE) == expected


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (("是", "不是"), "答案是B。", "不是"),
        (("是", "不是"), "是的\uff0c她知道。", "是"),
        (("知道", "不知道"), "她不知道。", "不知道"),
        (("glad", "sad"), "选项A (glad) 与原文矛盾。我认为正确的是B。", "sad"),
        (("書包", "抽屜"), "她不會去書包裡找\uff0c會去抽屜找。", "抽屜"),
        (
            ("生气", "高兴"),
            "A生气\uff0c没有理由\uff1bB高兴\uff0c合乎情理。总而言之\uff0cB正确。",
            "高兴",
        ),
        (("Ankara", "İstanbul"), "ISTANBUL", "İstanbul"),
        (("Isparta", "İzmir"), "Cevap: izmir'de", "İzmir"),
        (("kap\u0131", "masa"), "KAPI", "kap\u0131"),
        (("étagère", "tiroir"), "Sur l'étagère, pas dans le tiroir.", "étagère"),
        (("l'armoire", "le tiroir"), "Dans l\u2019armoire", "l'armoire"),
        (("armadio", "cassetto"), "Nell'armadio.", "armadio"),
    ],
)
def test_other_languages(options, reply, expected):
    assert read_reply(reply, item(*options)) == expected


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("I. green_pot", "i"),
        ("Answer: I", "i"),
        ("I think I would pick I.", "i"),
        ("I is correct.", "i"),
        ("I'd go for I since she left early.", "i"),
        ("(I) because she left.", "i"),
        ("I believe the answer is O.", "o"),
        ("I would go with A, as I said.", "a"),
        ("A person would look in the blue_tub.", "l"),
        ("I think A matches the story.", "a"),
        ("E. red_bag\n\nI can explain: a move was missed.", "e"),
        ("I cannot tell.", None),
        ("P", None),
        ("A or I", None),
    ],
)
def test_fifteen_options(reply, letter):
    assert read_reply(reply, FIFTEEN) == (letter and FIFTEEN.options[ord(letter) - ord("a")])


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (LETTERED, "b\n\nExplanation: she watched the move, and so she"),
        (LETTERED, "**b. tin**\n\nShe put it in the jar, but then"),
        (LETTERED, "The answer is b. She saw it leave the jar and"),
        (LETTERED, "Answer: b\nNoor moved the"),
        (LETTERED, "b, because she was watching when"),
        (LETTERED, "<think>Hmm, a?</think>b\nShe saw"),
        (COMPLETION, "tin. Then she takes it and"),
        (FREE, "tin\n\nExplanation: she watched the"),
    ],
)
def test_a_reply_cut_off_after_its_answer_is_read(asked, reply):
    assert read_reply(Reply(reply, cut_off=True), asked) == "tin"


THINKING_ALOUD = [
    "Okay, so she left it there. That suggests the answer is a, but let me check whether",
    "She put it in the jar. So the answer is a.\nBut she watched, and",
    "The answer is a. Wait, she",
    "The answer is a. Or is it? She came",
    "Answer: a\n\nBut is that right? She was",
    "The answer is jar.\nHmm, but she watched, so",
    "a. jar\nb. tin\nc. pot\nWhich of these",
    "### a. jar\nShe put it there, but",
    "Option a: jar. She put it there, and",
    "a. jar - she put it there. Then",
    "Okay, the user wants: Mia will look for the marble in the jar. Or the",
    "We need to finish it. Mia will look for the marble in the jar.\nBut she saw",
    "Mia will look for the marble in the jar. Wait, she watched",
    "First, the facts.\nThe marble starts in the jar.\nThen",
    "Thinking Process:\n1. The jar is",
    "Answer: jar\nShe left.\n" * 9,
    "jar jar jar jar jar",
    "a",
    "",
]


@pytest.mark.parametrize("asked", [LETTERED, COMPLETION, FREE], ids=lambda asked: asked.form)
def test_cut_off_thinking_is_no_answer(asked):
    for read in (read_reply, read_reasoned):
        replies = [Reply(text, cut_off=True) for text in THINKING_ALOUD]
        assert [reply.text for reply in replies if read(reply, asked) is not None] == []


def test_a_chain_of_thought_cut_off_after_its_answer_line_is_read():
    reply = Reply("She watched.\nAnswer: b\n\nThis shows that", cut_off=True)
    assert read_reasoned(reply, LETTERED) == "tin"


@pytest.mark.parametrize("name", ["reply_forms", "more_reply_forms"])
def test_every_reference_form(reference_dir, name):
    lines = (reference_dir / f"{name}.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert rows
    assert [
        row["reply"]
        for row in rows
        if read_choice(row["reply"], row["options"], lettered=row["lettered"]) != row["reading"]
    ] == []
