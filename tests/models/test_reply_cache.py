import hashlib
import json
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import zlib
from contextlib import closing

import pytest

from support.runs import rightly, story_number


def test_a_second_run_asks_nothing_and_says_so(ntom, server):
    api = server(rightly)
    options = "--model=gpt-4", ntom.items(20)

    first, second = ntom(*options), ntom(*options)

    assert len(api.requests) == 20
    assert second.answers == first.answers
    assert (second.run["usage"]["cached"], second.run["usage"]["requests"]) == (20, 0)
    assert "cache" in second.words.partition("= ntom =")[2]


@pytest.mark.parametrize(
    "change",
    [
        "--model=gpt-4o",
        "--ntom-temperature=0.5",
        "--ntom-max-tokens=9",
        "--ntom-fresh",
        "--ntom-cache=elsewhere",
        "another endpoint",
    ],
)
def test_any_change_misses_the_cache(ntom, server, change):
    server(rightly)
    options = "--model=gpt-4", ntom.items(5)
    ntom(*options)

    if change == "another endpoint":
        server(rightly)
    usage = ntom(*options, *[change] * change.startswith("--")).run["usage"]

    assert (usage["requests"], usage["cached"]) == (5, 0)


def test_after_a_kill_only_the_requests_in_flight_are_made_again(ntom, server):
    hanging, killed = threading.Semaphore(0), threading.Event()

    def half(request):
        if story_number(request) >= 50 and not killed.is_set():
            hanging.release()
            killed.wait(60)
        return rightly(request)

    api = server(half)
    options = "--model=gpt-4", ntom.items(100), "--ntom-concurrency=4"
    with ntom.start(*options, "--ntom-report=killed") as process:
        assert all(hanging.acquire(timeout=60) for _ in range(4))
        process.kill()
    killed.set()
    outcome = ntom(*options)

    assert not (ntom.path / "killed" / "run.json").exists()
    assert (outcome.score("own")["correct"], len(api.requests)) == (100, 104)


def overwrite(path):
    path.write_bytes(b"This is no database. " * 500)


def truncate(path):
    path.write_bytes(path.read_bytes()[:6000])


def alter_a_reply(path):
    path.write_bytes(path.read_bytes().replace(b'"text": "a"', b'"text": "b"', 1))


def make_newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize("damage", [overwrite, truncate, alter_a_reply, make_newer])
def test_a_damaged_cache_is_named_and_left_alone(ntom, server, damage):
    server(rightly)
    options = "--model=gpt-4", ntom.items(30), "--ntom-cache=cache"
    ntom(*options)
    damage(cache := ntom.path / "cache" / "replies.sqlite")
    before = cache.read_bytes()

    outcome = ntom(*options)

    assert (outcome.code, outcome.words.count("another folder with --ntom-cache")) == (4, 1)
    assert {answer["verdict"] for answer in outcome.answers} <= {"right"}
    assert cache.read_bytes() == before


def test_a_full_disk_stops_the_run_and_the_next_one_resumes(ntom, server):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    api = server(rightly)
    options = "--model=gpt-4", ntom.items(200), "--ntom-concurrency=2"
    command = sys.executable, "-B", "-m", "pytest", *options
    full = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    outcome = ntom(*options)

    assert full.returncode == pytest.ExitCode.USAGE_ERROR
    assert " ".join(full.stdout.split()).count("disk has room") == 1
    assert outcome.score("own")["correct"] == 200
    assert len(api.requests) <= 202


def test_a_cache_of_format_1_is_read(ntom, server):
    """The format is spelt out here, so that a change to it can't pass unnoticed."""
    api = server(lambda request: "b")
    prompt = 'Story number 0. Where is the key?\na. box\nb. jar\nAnswer with "a" or "b".\nAnswer:'
    asked = [f"openai '{api.url}' 'gpt-4'", [["user", prompt]], 256, 0.0, 0, True]
    key = hashlib.sha256(json.dumps(asked).encode()).digest()
    reply = (
        '{"text": "a", "logprobs": [], "cut_off": false, "refused": false, "input_tokens": 9, '
        '"output_tokens": 1, "served": "gpt-4-0613", "adapted": {}}'
    )
    with closing(sqlite3.connect(ntom.path / "replies.sqlite")) as database, database:
        database.execute("CREATE TABLE replies (key PRIMARY KEY, reply, checksum, stored, run)")
        row = key, reply, zlib.crc32(key + reply.encode()), 1.7e9, "earlier"
        database.execute("INSERT INTO replies VALUES (?, ?, ?, ?, ?)", row)
        database.execute("PRAGMA user_version = 1")

    outcome = ntom("--model=gpt-4", ntom.items(1), "--ntom-cache=.")

    assert (outcome.answers[0]["reply"], api.requests) == ("a", [])
    assert outcome.run["model"]["served"] == ["gpt-4-0613"]
