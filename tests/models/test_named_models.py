"""The models file, and the settings that go with every request."""

import json
import subprocess
import sys

import pytest

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.settings import Settings
from pytest_ntom.models.load import is_remote, load_model
from support.runs import rightly

SECRET = "sk-proj-abc123secret"


@pytest.fixture
def models_file(tmp_path):
    def write(text):
        path = tmp_path / "models.yaml"
        path.write_text(text if isinstance(text, str) else json.dumps(text))
        return path

    return write


def test_an_entry_gives_the_server_and_the_settings_and_options_beat_it(ntom, server, monkeypatch):
    own, usual = server(rightly), server(rightly)
    monkeypatch.setenv("MY_KEY", SECRET)
    entry = {
        "model": "Qwen/Qwen3-32B",
        "base_url": own.url,
        "api_key_env": "MY_KEY",
        "reasoning": "high",
        "extra_body": {"top_k": 20, "min_p": 0},
        "system": "Be brief.",
        "concurrency": 2,
    }
    (ntom.path / "ntom-models.yaml").write_text(json.dumps({"format": 1, "mine": entry}))

    outcome = ntom(
        "--model=mine", ntom.items(2), "--ntom-reasoning=low", '--ntom-extra-body={"top_k":5}'
    )

    body = own.requests[0].body
    assert (outcome.score("own")["correct"], usual.requests) == (2, [])
    assert own.requests[0].headers["Authorization"] == f"Bearer {SECRET}"
    assert (body["model"], body["reasoning_effort"]) == ("Qwen/Qwen3-32B", "low")
    assert (body["top_k"], body["min_p"]) == (5, 0)
    assert body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert outcome.run["model"]["options"] == {
        "model": "openai:Qwen/Qwen3-32B",
        "reasoning": "low",
        "extra_body": {"top_k": 5, "min_p": 0},
        "system": "Be brief.",
    }
    assert SECRET not in json.dumps(outcome.run)


def test_each_setting_has_its_own_cache_and_none_keeps_the_released_one():
    variants = {}, {"reasoning": "none"}, {"reasoning": "low"}, {"system": "Hi"}
    variants += {"extra_body": {"top_k": 1}}, {"extra_body": {"top_k": 2}}

    identities = [load_model("gpt-4", Settings(**each)).identity() for each in variants]

    assert identities[0] == "openai 'https://api.openai.com/v1' 'gpt-4'"
    assert len(set(identities)) == len(variants)


def test_a_local_path_is_found_beside_the_file(models_file, tmp_path):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned" / "config.json").write_text("{}")
    file = models_file("a: {model: 'hf:tuned'}\nb: {model: tuned}\n3.10: {model: gpt-4}")

    assert [is_remote(name, file) for name in ("a", "b", "3.10")] == [False, False, True]
    assert load_model("b", models_file=file).info.options["model"] == f"hf:{tmp_path / 'tuned'}"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"m: {{model: x, api_key: {SECRET}}}", "never written here"),
        (f"m: {{model: x, api_key_env: {SECRET}}}", "never written here"),
        (f"m: {{model: x, base_url: 'http://me:{SECRET}@host/v1'}}", "never written here"),
        (f"m: {{model: x, base_url: 'http://host/v1?api-key={SECRET}'}}", "never written here"),
        (f"m: {{model: x, extra_body: {{api_key: {SECRET}}}}}", "never written here"),
        (f"m:\n  model: x\n api_key: {SECRET}", "line 3"),
        ("m: {model: x, baseurl: y}", "Did you mean 'base_url'"),
        ("m: {base_url: 'http://host'}", "'m', model: Field required"),
        ("m: {model: x, reasoning: max}", "reasoning: Input should be 'none'"),
        ("m: {model: x, concurrency: 0}", "concurrency"),
        ("m: {model: x, base_url: 'localhost:8000'}", "base_url in the models file is not"),
        ("m: {model: x}\nm: {model: y}", "line 2: a name is given twice"),
        ("m: gpt-4", "write its fields below its name"),
        ("[m]", "must give each model a name"),
        ("format: 2\nm: {model: x}", "Upgrade"),
        ("m: {model: x, tokenizer: y}", "on a server, so tokenizer doesn't apply"),
        ("m: {model: 'hf:x', base_url: 'http://host'}", "local model, so base_url doesn't apply"),
        ("m: {model: 'baseline:random', system: Hi}", "baseline, so system doesn't apply"),
        ("m: {model: x, extra_body: {max_tokens: 5}}", "--ntom-max-tokens"),
    ],
)
def test_a_mistake_in_the_file_is_named_and_no_key_is_quoted(models_file, text, complaint):
    with pytest.raises(NtomError, match=complaint) as raised:
        load_model("m", models_file=models_file(text))

    assert SECRET not in str(raised.value)


def test_an_extra_body_is_refused_for_a_local_model():
    with pytest.raises(NtomError, match="extra_body doesn't apply"):
        load_model("hf:x", Settings(extra_body={"top_k": 1}))


def test_no_sdk_is_imported_before_a_request():
    code = (
        "import sys; from pytest_ntom.models.load import load_model\n"
        "for name in ('openai', 'anthropic', 'gemini'): load_model(f'{name}:m').identity()\n"
        "print(*{'openai', 'anthropic', 'google.genai', 'pydantic', 'tenacity'} & {*sys.modules})"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
