"""Local models in whole runs: probes, training callbacks, the cache, and several models."""

import json
import weakref

import pytest
import torch
import transformers

from pytest_ntom import Result, Settings, evaluate
from support.checkpoints import byte_tokenizer, scripted_model, tiny_model

TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}[assistant]"


@pytest.mark.parametrize(("architecture", "template"), [("llama", TURNS), ("gpt2", None)])
@torch.no_grad()
def test_letter_agrees_with_a_plain_loop(ntom, tmp_path, architecture, template):
    folder = tiny_model(tmp_path, architecture, template=template)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = byte_tokenizer(template)

    outcome = ntom(f"--model={folder}", "--ntom-probe=letter", ntom.items(4))

    def chance(prompt, start):
        ids, new = tokenizer.encode(prompt), tokenizer.encode(start, add_special_tokens=False)
        shares = model(torch.tensor([ids + new])).logits[0, len(ids) - 1 :].softmax(-1)
        return shares[range(len(new)), new].prod()

    assert len(outcome.answers) == outcome.run["calibration"][0]["answers"] == 4
    for answer in outcome.answers:
        prompt = f"[user]{answer['prompt']}[assistant]" if template else answer["prompt"]
        spellings = ([x, x.upper(), f" {x}", f" {x.upper()}"] for x in "ab")
        chances = torch.tensor([sum(chance(prompt, way) for way in ways) for ways in spellings])
        assert answer["logprobs"] == pytest.approx(chances.log().tolist(), abs=1e-3)
        assert answer["reading"] == answer["options"][chances.argmax()]


def test_a_model_that_thinks_past_its_first_limit_gets_room(ntom, tmp_path):
    marks = ["<think>", "</think>"]
    thoughts = [f"a{number}. " for number in range(270)]
    folder = scripted_model(tmp_path, [marks[0], *thoughts, marks[1], "b"], TURNS, marks)

    (answer,) = ntom(f"--model={folder}", ntom.items(1)).answers

    assert (answer["reading"], answer["reasoning"]) == ("jar", "".join(thoughts).strip())


def test_evaluating_in_a_callback_follows_the_training_and_doesnt_disturb_it(ntom, tmp_path):
    folder, items = tiny_model(tmp_path, attention_dropout=0.3), ntom.items(2)
    tokenizer, settings = byte_tokenizer(), Settings(probes=("lm", "mc"), max_tokens=2)
    ids = tokenizer("Answer: jar", return_tensors="pt").input_ids

    def train(callback):
        torch.manual_seed(0)
        model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="bfloat16").train()
        optimizer, results = torch.optim.SGD(model.parameters(), lr=0.1), []
        for _ in range(2):
            model(ids, labels=ids).loss.backward()
            results.append(callback(model))
            optimizer.step()
        return model, results

    watched, results = train(lambda model: evaluate(model, items, settings, tokenizer=tokenizer))
    alone, _ = train(lambda model: None)

    assert (watched.training, watched.dtype) == (True, torch.bfloat16)
    assert all(map(torch.equal, watched.parameters(), alone.parameters()))
    first, second = ([a.logprobs for a in each.answers if a.probe == "lm"] for each in results)
    assert len(first) == 2
    assert first != second


def test_each_model_of_a_run_is_freed_before_the_next_is_loaded(ntom, tmp_path, monkeypatch):
    folders = [tiny_model(tmp_path / name, seed=seed) for seed, name in enumerate("abc")]
    alive, counts = weakref.WeakSet(), []

    def count(model):
        alive.add(model)
        counts.append(len(alive))

    monkeypatch.setattr("pytest_ntom.models.local.loading.speed_up", count)
    options = "--ntom-probe=lm,mc", "--ntom-max-tokens=2", "--ntom-search=3", "--ntom-sample=1"
    suites = ntom.items(2), "suites/test_adversarial.py", "-k=own or late_label"

    outcome = ntom(f"--model={','.join(folders)}", *options, *suites)

    assert (outcome.code, counts) == (0, [1, 1, 1])
    runs = [json.loads(path.read_text()) for path in outcome.folder.glob("*/run.json")]
    assert [run["complete"] for run in runs] == [True] * 3


def test_a_new_checkpoint_in_the_same_folder_misses_the_cache(ntom, tmp_path):
    options = f"--model={tiny_model(tmp_path, seed=1)}", "--ntom-probe=lm", ntom.items(3)
    first, same = ntom(*options), ntom(*options)
    other_dtype = ntom(*options, "--ntom-dtype=bfloat16")
    tiny_model(tmp_path, seed=2)
    retrained = ntom(*options)

    runs = first, same, other_dtype, retrained
    assert [outcome.run["usage"]["cached"] for outcome in runs] == [0, 3, 0, 0]
    assert retrained.answers[0]["logprobs"] != first.answers[0]["logprobs"]


def test_a_cached_run_loads_no_model(ntom, tmp_path):
    options = f"--model={tiny_model(tmp_path)}", "--ntom-probe=lm", ntom.items(3)
    ntom(*options)
    (ntom.path / "conftest.py").write_text(
        "import sys\n"
        "def pytest_unconfigure():\n"
        "    print('loaded:', {'torch', 'transformers', 'openai'} & set(sys.modules))\n"
    )

    assert "loaded: set()" in ntom(*options, process=True).output


def test_a_budget_stops_a_local_model(ntom, tmp_path):
    options = f"--model={tiny_model(tmp_path)}", "--ntom-probe=lm", ntom.items(120)

    outcome = ntom(*options, "--ntom-budget=1000")

    usage = outcome.run["usage"]
    assert not outcome.run["complete"]
    assert 0 < usage["input_tokens"] + usage["output_tokens"] < 1100


def test_a_local_models_cases_end_before_its_last_batch_is_begun(ntom, tmp_path):
    options = f"--model={tiny_model(tmp_path)}", "--ntom-probe=lm", ntom.items(120)

    outcome = ntom(*options, "-x")

    assert len(outcome.answers) <= outcome.run["usage"]["requests"] < 60


def test_checkpoints_score_as_in_runs_of_their_own(ntom, tmp_path):
    specs = [str(tiny_model(tmp_path / f"step-{n}", seed=n)) for n in (1, 2)]
    options = ntom.items(6), "--ntom-probe=lm", "--ntom-fresh"

    joint = ntom(f"--model={','.join(specs)}", *options).folders

    own = [Result.load(ntom(f"--model={spec}", *options).folder).answers for spec in specs]
    assert [Result.load(joint[spec]).answers for spec in specs] == own
    assert own[0] != own[1]
