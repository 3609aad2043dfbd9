"""What follows from each kind of thing that compatible servers send, and from their limits."""

import errno
import json
import shutil
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from pytest_ntom.core.errors import ContextOverflow, NoReply, NtomError
from pytest_ntom.core.limits import Limits
from pytest_ntom.core.requests import Generate, Message
from pytest_ntom.models.load import load_model
from support.runs import rightly, story_number
from support.server import Response, Server, chat, error


def question(text="Where?", **fields):
    return Generate((Message("user", text),), **fields)


def outcome_of(server, response):
    """What a model that has answered once makes of a response, if the next is a plain "a"."""
    queue = [chat("a"), response]
    api = server(lambda request: queue.pop(0) if queue else "a")
    model = load_model("m")
    model.ask(question())
    try:
        reply = model.ask(question())
    except NtomError as failure:
        return {NoReply: "error", NtomError: "stop"}[type(failure)]
    first, *others = api.requests
    if reply.filtered:
        return "filtered"
    assert {request.path for request in others} == {first.path}
    if changed := [name for name in first.body if others[-1].body.get(name) != first.body[name]]:
        return f"change {changed[0]}"
    return "retry" if len(others) == 2 else reply.text


def finished(reason, **choice):
    return Response({"choices": [{"finish_reason": reason, **choice}]})


EXTRA_SEED = {"type": "extra_forbidden", "loc": ["body", "seed"], "input": 0}
QUOTED = {"msg": "Field required", "input": {"temperature": 0, "seed": 0, "text": "flagged"}}
CASES = {
    "filtered": [
        finished("content_filter: OTHER"),
        finished("SAFETY", message={"content": None}),
        error(400, "Content Exists Risk"),
        error(403, "Content violates usage guidelines"),
        error(400, "The prompt was blocked"),
        error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
        error(403, "Your input was flagged", metadata={"flagged_input": "The API key is invalid"}),
        error(403, "Your input was flagged. No credits were charged."),
        error(403, "Input rejected", metadata={"flagged_input": "The body was found"}),
        Response({"error": {"code": 403, "message": "The input was flagged by moderation"}}),
    ],
    "retry": [
        finished("error", message={"content": "b"}),
        finished("insufficient_system_resource", message={"content": "b"}),
        finished("abort", message={"content": "He spent his credit balance."}),
        finished("stop", message={"content": "b"}, error={"code": 502, "message": "Gone"}),
        error(500, "The moderation service flagged an internal error"),
        error(503, "Maximum context length in use, wait for a free slot"),
        error(429, "Rate limit on tokens per minute. Try again in 5ms. See /settings/billing_plan"),
        error(429, "You exceeded your current quota", details=[{"retryDelay": "0s"}]),
        Response({"error": {"code": 429, "message": "Rate-limited upstream"}}),
        error(429, "You exceeded your current quota of 60 requests/min"),
        Response("404 page not found", 404),
        error(404, "This is not a chat model"),
        error(404, "The model `m` does not exist"),
    ],
    "error": [
        Response("<html>413 Request Entity Too Large</html>", 413),
        Response("<html>Blocked by the firewall</html>", 403),
        error(429, "Request too large for m on tokens per min (TPM): Limit 10, Requested 20"),
        error(400, "temperature must be between 0 and 1"),
        error(400, "Unknown parameter: 'moderation'"),
        error(400, "The thinking budget exceeded what this model allows"),
        Response({"detail": [QUOTED]}, 422),
    ],
    "stop": [
        error(402, "Insufficient Balance"),
        error(400, "Over the limit. Current cost: 10.02, Max budget: 10.0"),
        error(400, "Incorrect API key provided"),
        error(400, "Please pass a valid API key"),
        Response({"error": {"status": 402, "message": "Payment required"}}),
        error(403, "The security token has expired"),
        error(403, "Your account has been flagged and suspended"),
        Response({"error": {"code": 401, "message": "No auth credentials found"}}),
        finished("error", error={"code": 402, "message": "Payment required"}),
    ],
    "change temperature": [
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        error(400, "invalid temperature: only 1 is allowed for this model"),
        error(400, "`temperature` may only be set to 1 when thinking is enabled."),
        error(400, "Temperature cannot be set here"),
    ],
    "change seed": [
        Response([{"error": {"message": 'Unknown name "seed": Cannot find field.'}}], 400),
        Response({"object": "error", "message": {"detail": [EXTRA_SEED]}}, 422),
    ],
    "b": [
        chat([{"type": "reasoning", "text": "Answer: a"}, {"type": "text", "text": "b"}]),
        chat("b", reasoning="Answer: a"),
        finished("stop", message={"content": "b"}, text=""),
    ],
}


@pytest.mark.parametrize("expected", CASES)
def test_each_kind_of_response_has_its_outcome(server, expected):
    outcomes = [outcome_of(server, response) for response in CASES[expected]]

    assert outcomes == [expected] * len(outcomes)


def test_the_reference_responses_have_their_outcomes(ntom, server, reference_dir):
    """Each comes once, for the second question, whose answer is b. Asked again, it gets "a"."""
    lines = (reference_dir / "server_replies.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    outcomes = {}
    for case in cases:
        queue = [Response(case["body"], case["status"])]
        api = server(lambda r, queue=queue: queue.pop() if story_number(r) and queue else "a")
        run = ntom("--model=m", ntom.items(2), "--ntom-concurrency=1")
        first, *again = (request for request in api.requests if story_number(request))
        if not run.run["complete"]:
            outcome = "stop"
        elif not again:
            verdict = run.answers[1]["verdict"]
            outcome = {"right": "reads_b"}.get(verdict, verdict)
        elif again[0].limit > first.limit:
            outcome = "more_room"
        elif "temperature" not in again[0].body:
            outcome = "drop_temperature"
        else:
            outcome = "retry" * ((again[0].path, again[0].body) == (first.path, first.body))
        outcomes[case["name"]] = outcome
        if "tokens" in case:
            usage = run.run["usage"]
            assert usage["input_tokens"] + usage["output_tokens"] == 102 + case["tokens"]

    assert outcomes == {case["name"]: case["outcome"] for case in cases}


MARKINGS = [
    *(f"<{tag}>{{}}</{tag}>" for tag in ("think", "thought", "seed:think", "mm:think")),
    "[THINK]{}[/THINK]",
    "<|channel>thought\n{}<channel|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "{}</think>",
    "reasoning_content",
    "reasoning",
    "part",
    "hidden",
]


def test_a_model_that_thinks_scores_as_one_that_answers_at_once(ntom, server):
    def at_once(request):
        return "a" if story_number(request) % 3 == 0 else rightly(request)

    def thinking(request):
        number = story_number(request)
        marking, tokens = MARKINGS[number % len(MARKINGS)], (600, 3000)[number // len(MARKINGS)]
        cut = request.limit <= tokens
        words = ["So the answer is a, or is it?", *(f"w{n}" for n in range(tokens))]
        thought = " ".join(words[: request.limit])
        text, fields = "" if cut else at_once(request), {}
        if "{}" in marking:
            opening, closing = marking.split("{}")
            text = opening + thought + ("" if cut else closing + text)
        elif marking == "part":
            text = [{"type": "thinking", "thinking": thought}, {"type": "text", "text": text}]
        elif marking != "hidden":
            fields = {marking: thought}
        return chat(text, "length" if cut else "stop", **fields)

    options = "--model=m", "--ntom-probe=mc,cot", ntom.items(2 * len(MARKINGS))
    server(at_once)
    plain = ntom(*options)
    server(thinking)
    thoughtful = ntom(*options)

    assert thoughtful.run["scores"] == plain.run["scores"]
    assert plain.score("own", probe="cot")["correct"] == 20
    shown = [answer for answer in thoughtful.answers if "w599" in (answer.get("reasoning") or "")]
    assert len(shown) == len(thoughtful.answers) - 4  # All but the hidden.


@pytest.mark.parametrize(
    ("message", "least"),
    [
        (
            "This model's maximum context length is 4096 tokens. However, you requested {total} "
            "tokens (96 in the messages, {limit} in the completion).",
            4000,
        ),
        ("max_tokens is too large: {limit}. This model supports at most 4,000 tokens.", 4000),
        ("input length and `max_tokens` exceed context limit: 96 + {limit} > 4096", 4000),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 4000]", 4000),
        ("Context length exceeded", 3000),
    ],
)
def test_a_refused_limit_is_lowered_for_that_request_alone(server, message, least):
    def answer(request):
        if request.prompt == "long" and request.limit > 4000:
            return error(400, message.format(limit=request.limit, total=request.limit + 96))
        return str(request.limit)

    server(answer)
    long, short = load_model("m").generate(
        [question(text, max_tokens=16640) for text in ("long", "short")]
    )

    assert (least <= int(long.text) <= 4000, set(long.adapted)) == (True, {"limit"})
    assert (short.text, short.adapted) == ("16640", {})


def test_only_a_prompt_that_does_not_fit_is_an_overflow(server):
    too_long = error(400, "The request exceeds the available context size")
    server(lambda request: too_long if len(request.prompt) + request.limit > 100 else "a")
    model = load_model("m")

    assert model.ask(question("x" * 70)).text == "a"
    with pytest.raises(ContextOverflow):
        model.ask(question("x" * 101))


@pytest.mark.parametrize("missing", [1, 3])
def test_a_gateway_that_is_away_at_first_does_not_change_the_endpoint(server, missing):
    queue = [error(404, "Not Found")] * missing
    server(lambda request: queue.pop() if queue else request.path)

    replies = load_model("m").generate([question()] * 2)

    assert [reply.text for reply in replies] == ["/v1/chat/completions"] * 2


def test_a_wording_that_never_worked_is_not_learnt(server):
    odd = error(400, "The temperature in this story is not allowed")
    api = server(lambda request: odd if request.prompt == "odd" else "a")
    model = load_model("m")

    model.ask(question())
    with pytest.raises(NoReply):
        model.ask(question("odd"))
    model.ask(question())

    assert api.requests[-1].body["temperature"] == 0


def test_seeds_fit_every_server_and_tell_draws_apart(server):
    api = server(lambda request: "a")
    draws = 0, 1, 10**6, 10**18, 2 * 10**18, -(10**6)

    load_model("m").generate([question(temperature=1, draw=draw) for draw in draws])

    seeds = {request.body["seed"] for request in api.requests}
    assert (len(seeds), min(seeds) >= 0, max(seeds) < 2**31) == (len(draws), True, True)


@pytest.mark.parametrize(
    ("count", "turns"),
    [
        (lambda words: min(words, 300), 15),
        (lambda words: words, 30),
        (lambda words: 100, 30),
        (lambda words: words if words < 50 else 20 + words % 7, 30),
    ],
    ids=["truncates", "honest", "made up", "leaves out what it had cached"],
)
def test_a_conversation_that_the_server_truncates_gets_no_reply(server, count, turns):
    def answer(request):
        words = sum(len(message["content"].split()) for message in request.body["messages"])
        return Response(chat("No").body | {"usage": {"prompt_tokens": count(words + 1)}})

    server(answer)
    model, messages, outcomes = load_model("m"), (), []
    for _ in range(30):
        messages += (Message("user", "Was it so? " * 6 + "Well?"),)
        outcomes += [outcome for _, outcome in model.answer([Generate(messages)])]
        if isinstance(outcomes[-1], NtomError):
            break
        messages += (Message("assistant", "No"),)

    failures = [outcome for outcome in outcomes if isinstance(outcome, NtomError)]
    assert len(outcomes) - len(failures) == turns
    assert all(type(each) is NoReply and "longer context" in str(each) for each in failures)


def test_a_timeout_lowers_the_concurrency(server):
    both = threading.Barrier(2)

    def answer(request):
        if request.prompt == "stuck":
            time.sleep(2)
            return "late"
        with suppress(threading.BrokenBarrierError):
            both.wait(0.1)
            return "together"
        return "alone"

    server(answer)
    model = load_model("m", limits=Limits(concurrency=2, timeout=1, retries=0))
    with pytest.raises(NoReply, match="timed out"):
        model.ask(question("stuck"))
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(model.ask, [question()] * 2))

    assert [reply.text for reply in replies] == ["alone"] * 2


def test_a_server_that_never_answers_ends_the_run(server):
    server(lambda request: time.sleep(1) or "a")
    model = load_model("m", limits=Limits(concurrency=1, timeout=0.01, retries=0))

    *_, (_, last) = model.answer([question()] * 21)

    assert (type(last), "--ntom-timeout" in str(last)) == (NtomError, True)


@pytest.fixture
def closed_port():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf.getsockname()[1]


@pytest.mark.parametrize("scheme", ["http", "gopher"])
def test_a_broken_proxy_is_named(server, monkeypatch, closed_port, scheme):
    server(lambda request: "a")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"{scheme}://me:hunter2@127.0.0.1:{closed_port}")

    with pytest.raises(NtomError, match="NO_PROXY") as raised:
        load_model("m", limits=Limits(retries=0)).ask(question())

    assert "hunter2" not in str(raised.value)


def test_a_missing_certificate_file_is_named(server, monkeypatch, tmp_path):
    server(lambda request: "a")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))

    with pytest.raises(NtomError, match="SSL_CERT_FILE"):
        load_model("m").ask(question())


def test_an_untrusted_certificate_is_named_and_the_remedy_works(monkeypatch, tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=t"
    )
    names = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    api = Server(lambda request: "a", context)
    monkeypatch.setenv("OPENAI_BASE_URL", api.url)

    with pytest.raises(NtomError, match=r"is not trusted.*SSL_CERT_FILE"):
        load_model("m").ask(question())
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert load_model("m").ask(question()).text == "a"
    api.stop()


def test_too_many_open_files_are_named(server, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    server(lambda request: "a")
    monkeypatch.setattr(socket, "create_connection", refuse)

    with pytest.raises(NoReply, match="ulimit -n"):
        load_model("m", limits=Limits(retries=0)).ask(question())
