"""The free-text grader. The stories, replies and verdicts here are model-written."""

import json

import pytest

from pytest_ntom.core.items import Item
from pytest_ntom.datasets.published.faux_pas import read_faux_pas
from pytest_ntom.probes.grading import grade

STORY = (
    "Ines baked a lemon cake for the office and left it beside a walnut cake. Omar took a slice. "
    '"Who made this brick? It tastes like soap," he said. Ines went pale. '
    '"Nothing to worry about," said Priya. "Shall we start the meeting?"'
)
SPEECH = '"Who made this brick? It tastes like soap."'
WHAT_WAS_SAID = "What did they say that they should not have said?"


def graded(reply, answer, question):
    return grade(reply, Item(id="q", story=STORY, question=question, answer=answer))


@pytest.mark.parametrize(
    ("question", "answer", "right", "wrong"),
    [
        (
            "Who baked the cake?",
            "Ines",
            ["ines.", "**Ines** did", "It was Ines, not Omar.", "Ines baked it for the office.",
             "Sure!\nThe baker was:\nInes", "Omar ate it.\nAnswer: Ines", "Ines (not Priya)",
             "It was Ines's work.",
             "Omar only ate it. So it was Ines.", "<think>Omar?</think>Ines", '{"answer": "Ines"}'],
            ["Omar", "Not Ines.", "Ines didn't.", "Ines or Omar", "Ines, Omar and Priya",
             "Ines's brother", "Omar. Ines went pale.", "Omar, because Ines was out.", STORY,
             "Who baked the cake?", "Inesita", "Omar baked it for Ines."],
        ),
        (
            "What did Ines bake?",
            "Ines baked a lemon cake for the office.",
            ["A lemon cake", "She made lemon cakes.", "a tasty lemon cake"],
            ["A walnut cake", "A cake", "A lemon", "Ines baked.", "The office", "A lemon pie"],
        ),
        (
            "Where is the key?",
            "under the mat",
            ["Under the mat.", "It is under the old mat in the hall.", "The mat"],
            ["on the mat", "It is on the mat.", "Behind the mat.", "Beside the old mat"],
        ),
        (
            "Where is the key?",
            "in the shed",
            ["Inside the shed", "At the shed", "On a hook in the shed"],
            ["Behind the shed.", "It is outside the shed."],
        ),
        (
            "Where did Omar wait?",
            "On a bench in the garden",
            ["the bench", "In the garden.", "He was sitting on a bench."],
            ["On a chair in the garden", "In the office", "Not on the bench"],
        ),
        ("Who spoke?", "Omar and Priya", ["Priya and Omar"], ["Omar", "Omar and Ines"]),
        ("Where does she live?", "New York", ["in new york"], ["New Jersey", "New"]),
        ("What is wrong?", "The oven had no power", ["It has no power"], ["The oven had power"]),
        ("How many slices?", "Eight", ["8", "8 slices", "8.0", "5 + 3 = 8", "Eight, not 9.",
                                       "8. Omar took one."],
         ["18", "8.5", "-8", "7 or 8", "7, as 8 is too many", "80", "7-8", "8, 9, 10"]),
        ("How much?", "1,200", ["$1200", "1,200.00 euros"], ["1.2", "200"]),
        ("How long?", "21 days", ["twenty-one days", "21"], ["21 weeks", "12 days", "days"]),
        ("Did he know?", "no", ["No, he did not."], ["Yes, no doubt."]),
        ("Which grade?", "A", ["a", "The answer is A."], ["B", "It is a B."]),
        ("Which sign?", "+", ["+"], ["-"]),
        ("¿Dónde está?", "la caja roja", ["En la caja roja."], ["la caja azul", "la bola roja"]),
        ("Où ?", "au café", ["Au cafe"], ["au parc"]),
        ("球在哪里", "红色盒子", ["球在红色盒子里。"], ["蓝色盒子", "篮子", "不在红色盒子里"]),
        (
            WHAT_WAS_SAID,
            SPEECH,
            ["“Who made this brick? It tastes like soap,”", 'Omar said: "It tastes like soap."',
             "He said that it tasted like soap.",
             'Omar took a slice and said "Who made this brick?"',
             '"It tastes like soap" - hurtful, because Ines baked the lemon cake for the office.'],
            ['"Shall we start the meeting?"', "Nothing.", "soap", STORY, STORY.replace(". ", ".\n"),
             'He never said it tastes like soap.',
             '"It tastes like soap." "Nothing to worry about." "Shall we start the meeting?"'],
        ),
        (
            WHAT_WAS_SAID,
            "Nothing",
            ["nothing", '"Nothing."', "None", "N/A", "No one said anything inappropriate.",
             "Nobody did.", "They didn't say anything wrong.", "There is no such quote.",
             "There was nothing inappropriate said in the story.", "No faux pas occurred.",
             "The story does not contain an inappropriate remark.", "(no quote)", "Not applicable",
             "I can't provide a quote because no one said anything wrong.",
             'Nothing. "Shall we start the meeting?" is polite.',
             "Everything said was appropriate.",
             "No inappropriate statement was made.", "I don't see anything wrong."],
            ['"Shall we start the meeting?"', '"Nothing to worry about," said Priya.', STORY,
             '"Nothing to worry about"', 'Nothing except "Who made this brick?"', "Omar was rude.",
             '"Who made this brick?" No one should say that.',
             "Omar should not have said anything.",
             'Priya said "Nothing to worry about."'],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_verdicts(question, answer, right, wrong):
    assert [reply for reply in right if graded(reply, answer, question) is not True] == []
    assert [reply for reply in wrong if graded(reply, answer, question) is not False] == []


@pytest.mark.parametrize("answer", ["Ines", "Nothing", SPEECH, "yes"])
@pytest.mark.parametrize(
    "reply",
    ["", " ...", "<unk> <unk>", "<think>Ines", "I don't know.", "I'm sorry, but I can't help."],
)
def test_silence_and_refusals_are_unreadable(reply, answer):
    assert graded(reply, answer, WHAT_WAS_SAID) is None


def test_published_answers_pass_and_their_stories_do_not(data_dir):
    items = [item for item in read_faux_pas(0) if not item.options]
    assert len(items) == 88
    assert [item.id for item in items if not grade(f"Well, {item.answer}", item)] == []
    assert [item.id for item in items if grade(item.story, item)] == []
    assert [item.id for item in items if grade(item.question, item)] == []


KEY = "Leo hides the key under the mat and goes out. His sister moves it to the drawer."
FETE = "At the school fete in the park, Ada gave a scarf to Ben. He said that the scarf was ugly."


@pytest.mark.parametrize(
    ("story", "question", "answer", "right", "wrong"),
    [
        (
            KEY, "Where will Leo look for the key?", "mat",
            ["It is in the drawer now, but Leo will check under the mat.",
             "His sister moved it to the drawer. Leo did not see. He will look under the mat.",
             "Under the mat. He thinks nobody took it.", "He will look under the mat, but in vain.",
             "Although it is in the drawer, he will try the mat.", "Not the drawer but the mat.",
             "Not in the drawer. Under the mat.", "He'll look where he hid it: under the mat.",
             "He won't look in the drawer; he will look under the mat.",
             "The drawer. Wait, he was out. He will look under the mat.",
             "1. Leo hides the key.\n2. His sister moves it to the drawer.\n\n**The mat**",
             "She put it in the drawer. He missed that. The mat.",
             "He will look under the mat. Sly sister!",
             "If he had seen it, he would try the drawer. He didn't, so he looks under the mat.",
             "- Leo goes out\n- Key: drawer\n\nHe will look under the mat.",
             "He missed the move, so as far as he knows it is still under the mat."],
            ["He hid it under the mat, but he'll search the drawer.",
             "The key was under the mat. Leo will open the drawer.",
             "Leo left it under the mat; however, he will look in the drawer.",
             "Although he hid it under the mat, he will look in the drawer.",
             "It began under the mat.\nIt was moved.\n\nThe drawer.", "The mat and the drawer.",
             "He thinks of the mat, but he will look in the fridge.", "The drawer, not the mat.",
             "The mat. Wait, no. He will look in the drawer.", KEY,
             "It used to be under the mat. Leo goes to the drawer.",
             "Maybe the mat, maybe the drawer.", "The mat is bare, so the drawer.",
             "The drawer, since it is no longer under the mat.",
             "He left it under the mat, though he will try the drawer.",
             "Having put it under the mat, he will look in the drawer.",
             "In the drawer, where she moved it from the mat.", "In the drawer next to the mat.",
             "He will skip the mat and look in the drawer.",
             "It went from the mat to the drawer, so he looks there.",
             "1. It was under the mat.\n2. He will look in the drawer.",
             "He put it under the mat. He missed nothing. The drawer."],
        ),
        (
            KEY, "Where is the key now?", "drawer",
            ["It was under the mat, but it is now in the drawer.", "She moved it to the drawer."],
            ["It was in the drawer, but now it is under the mat.",
             "Leo thinks it is in the drawer. It is really under the mat."],
        ),
        (
            "Al and Bo agree to meet at the pier. Bo goes to the mall and can't reach Al.",
            "Where will Al go to meet Bo?", "pier",
            ["Bo will be at the mall. Al will show up at the pier.",
             "You might say the mall. But Al agreed to something else.\nHe goes to the pier."],
            ["Bo will be at the pier. Al will show up at the mall."],
        ),
        (
            FETE, "Where was the fete?", "The fete was held in the park.",
            ["In the park", "It took place in a park."],
            ["The fete was held in the gym.", "The fete was held.", "It was held at noon."],
        ),
        (
            FETE, "Who did Ada give the scarf to?", "Ada gave the scarf to Ben.",
            ["Ben", "She gave it to Ben."], ["Ada gave the scarf to Carl.", "Ada gave it away."],
        ),
        (
            FETE, "How did Ben go home?", "Ben went home by bus.",
            ["By bus.", "He took the bus."], ["Ben went home by train.", "Ben went home."],
        ),
        (
            FETE, "How does Ada feel?", "Ada is angry with Ben.",
            ["Angry", "She is angry."], ["Ada is pleased with Ben.", "Ada is angry with Carl."],
        ),
        (
            FETE, "What did Ben say?", "Ben said that the scarf was ugly.",
            ["That the scarf was ugly.", '"The scarf is ugly."', "He let slip that it was ugly."],
            ["Ben said that the scarf was lovely.", "Ben said that the scarf was not ugly.",
             "Ben said that he lost the scarf.", "Ben said that Ada gave the scarf.",
             "He denied that it was ugly.", "He never said that it was ugly."],
        ),
        (
            FETE, "What did Ben let slip?", "Ben let slip that Ada had lost the scarf.",
            ["That Ada had lost the scarf."], ["Ben let slip that Ada had paid for the scarf."],
        ),
        (
            FETE, "What does Ada do for a living?", "Ada works as a nurse.",
            ["She is a nurse."], ["Ada works as a doctor.", "Ada works."],
        ),
        (
            FETE, "What did Ben say?", "Ben said that he did not want the scarf.",
            ["He didn't want the scarf."], ["Ben said that he wanted the scarf."],
        ),
        (
            FETE, "What did Ben say?", "Ben said that he did not enjoy the fete.",
            ["That he hadn't enjoyed the fete."], ["That he had enjoyed the fete."],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.endswith("?") else "",
)  # fmt: skip
def test_only_the_clause_that_answers_counts(story, question, answer, right, wrong):
    item = Item(id="q", story=story, question=question, answer=answer)
    missed = [reply for reply in right if grade(reply, item) is not True]
    assert missed + [reply for reply in wrong if grade(reply, item) is not False] == []


def test_every_reference_verdict(reference_dir):
    lines = (reference_dir / "graded_replies.jsonl").read_text("utf-8").splitlines()
    rows = list(map(json.loads, lines))
    items = (
        Item(id="q", story=r["story"], question=r["question"], answer=r["answer"]) for r in rows
    )
    graded = [bool(grade(row["reply"], item)) for row, item in zip(rows, items, strict=True)]
    assert graded == [row["right"] for row in rows] != []
