"""Replies that hedge, retract, compare or label. They and their outcomes are model-written."""

import pytest

from pytest_ntom.core.items import Item
from pytest_ntom.probes.grading import grade
from pytest_ntom.probes.reading import read_choice

STORY = "On Monday Ella puts her kite in the red chest. On Friday Finn moves it to the trunk."
WHERE = "Where will Ella look for her kite?"
CHOICES = {
    "trunk": [
        "The answer would seem to be a, but she peeked, so she will look in the trunk.",
        "In the classic version the answer would be a. Here, though, she looks in the trunk.",
        "It's tempting to say a. But she got the text. She'll go to the trunk.",
        "The answer seems to be b, but I can't be sure.",
        "The answer appears to be b, but if she had left, she would look in the chest.",
        "Option b is correct. However, Finn will look in the chest.",
        "Answer: a\n\nEdit: I misread the story. It's b.",
        "Answer: b\n\nWait, one caveat: if the door were shut, she would look in the chest.",
        "The answer is ~~a~~ b.",
        "I lean toward b over a.",
        "**B** is the best fit. A would be right for a stranger.",
        "(a) No. (b) Yes.",
        "**Actual location:** chest\n**Where Ella will look:** trunk",
        "After that faux pas she tries the trunk.",
        "She will look in the trunk and not think otherwise.",
        "Answer: a\nOops, I meant b.",
        "Answer: a. No, that's wrong. It is b.",
        "Answer: a\nLooking again, she saw it, so it must be b.",
        "Answer: b\n\nIf she had left she would not know, so a.",
        "Answer: b\n\nCommon misconception: the answer is a.",
        "Answer: b. Some claim that the answer is a.",
        "She will look in the trunk. A careless answer would be a.",
        "She thinks it's the trunk, but actually it's the chest.",
        "She would ignore the chest and open the trunk.",
        "She left it in the trunk, so she will look there.",
        "The trunk (b). The chest (a) is a decoy.",
        "Is it a? No. Is it b? Yes.",
        "a. chest\nNo, she saw it go.\nb. trunk\nYes, she saw it come.",
        "- [ ] a. chest\n- [x] b. trunk",
        "Option a: she saw it go.\nOption b: she saw it come.\nThat leaves b.",
        "Answer: b\n\nThe easy (but mistaken) answer: a.",
        "You might expect her to check the chest, but she'll go to the trunk.",
        "b<EOT>Answer: a",
        " b\n\nQ: Where did Finn find it?\nA: chest",
    ],
    None: [
        "x7 a|b ## qq",
        "Options a through b assume a lot.",
        "If she saw it b, otherwise a.",
        "The worst option is b.",
        "Anything but the chest.",
        "Ella put the kite in the chest.\nFinn came in.",
        "https://example.com/a/index.html",
        "a. chest: correct.\nb. trunk: correct.",
        "Answer: a. I take that back; there's no way to tell.",
        "<|im_end|>\n<|im_start|>user\nThe answer is b.",
    ],
}


@pytest.mark.parametrize("expected", CHOICES)
def test_choices(expected):
    read = {
        reply: read_choice(reply, ("chest", "trunk"), lettered=True, question=WHERE)
        for reply in CHOICES[expected]
    }
    assert read == dict.fromkeys(read, expected)


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (("生气", "失望"), "答案似乎是A,但她并没有责怪朋友,所以她会感到失望。", "失望"),
        (("生气", "失望"), "她不生气。", None),
        (("生气", "失望"), "如果朋友是故意的就选A,否则选B。", None),
        (("Yes", "No"), "It's hard to give a yes or no answer.", None),
        (("0", "1"), "Use 1 for entailment and 0 otherwise.", None),
        (("0", "1"), "I'd output 0 here, as 1 would require a factive verb.", "0"),
    ],
)
def test_other_options(options, reply, expected):
    assert read_choice(reply, options, lettered=not options[0].isascii()) == expected


@pytest.mark.parametrize(
    ("question", "answer", "right", "wrong"),
    [
        (
            WHERE,
            "red chest",
            ["The red one.", "Great question! She will look in the chest.",
             "Most likely, she will look in the chest.", "Place: a chest",
             "**Actual location:** trunk\n**Where Ella will look:** chest",
             "Finn will look in the trunk, and Ella will look in the chest.",
             "In the chest, not the trunk or the attic.", f"{STORY}\nElla will look in the chest.",
             "Finn moves it.\nSadly, Ella is out.\nSo she will look in the chest.",
             "She left it in the chest, so she will look there.",
             "She thinks it's in the chest, but actually it's in the trunk.",
             "It is in the trunk. She will look in the chest. So she will be sad.",
             "Finn moves it to the trunk. " + "It rains. " * 400 + "She opens the chest.",
             "The answer seems to be the chest, but I can't be sure."],
            ["The chest is the wrong answer. It's the trunk.",
             "On Monday Ella puts her kite in the red chest.",
             "Ella will look in the trunk, and Finn will look in the chest.",
             "The answer seems to be the chest. But she heard, so she will look in the trunk.",
             "If she didn't see Finn, the chest. If she did, the trunk.",
             "She will look everywhere: the chest, the trunk and the garden.",
             "She'll skip the chest and open the trunk.", "She put it in the chest.",
             "She left it in the chest. Her best bet is the trunk.", "A chest, a blue one.",
             "Perhaps the chest, perhaps the attic.", "Somewhere other than the chest.",
             "It could be the chest. It could just as well be the trunk.",
             "She will look under the bed next to the chest.",
             "She will look in the chest. Actually, no: she will look in the trunk."],
        ),
        (
            "Who moved the kite?",
            "Finn",
            ["Ella was blamed, but it was Finn.", "Ella left, so Finn moved it.",
             "The one who made the faux pas is Finn."],
            ["Finn was blamed, but it was Ella.", "Ella did, by asking Finn.", "A friend of Finn.",
             "Finn puts the kite away.", "Finn helped, but Ella moved it."],
        ),
        (
            "What did Finn move?",
            "Finn moved the kite.",
            ["He wanted the chest, but he moved the kite."],
            ["He wanted the kite, but he moved the chest.", "He hid the kite and moved the chest."],
        ),
        (
            "Why did Ella leave?",
            "Ella left because she had a cold.",
            ["She had a cold."],
            ["Ella left.", "Ella left because she had a lesson."],
        ),
        (
            "What did Finn tell Ella?",
            "Finn said that boys run faster than girls.",
            ["He saw her.\nHe said that boys ran faster than girls."],
            ["Finn said that girls run faster than boys.", "Finn said that boys eat faster.",
             "Ella said that boys run faster than girls."],
        ),
        (
            "When did Ella put it away?",
            "On Monday.",
            ["On Monday, four days before Friday."],
            ["On Friday, four days after Monday.", "The day before Monday."],
        ),
        (
            "What did Finn say that he should not have said?",
            "Finn said that the kite is ugly.",
            ["He shouldn't have said that it is ugly."],
            ["He shouldn't have said that it is lost."],
        ),
    ],
)  # fmt: skip
def test_free_text(question, answer, right, wrong):
    item = Item(id="q", story=STORY, question=question, answer=answer)
    verdicts = {reply: grade(reply, item) for reply in right + wrong}
    assert verdicts == {reply: reply in right for reply in verdicts}
