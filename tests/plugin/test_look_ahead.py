import random
import signal
import threading
import time

import pytest

from pytest_ntom import Result
from support.runs import rightly, story_number
from support.server import error


class Crowd:
    """Answers only once `size` requests are waiting, and notes the most that ever were."""

    def __init__(self, size):
        self.most = self._waiting = 0
        self._size, self._full, self._lock = size, threading.Event(), threading.Lock()

    def __call__(self, request):
        with self._lock:
            self._waiting += 1
            self.most = max(self.most, self._waiting)
        if self.most >= self._size:
            self._full.set()
        self._full.wait(10)
        time.sleep(0.01)
        with self._lock:
            self._waiting -= 1
        return rightly(request)


@pytest.mark.parametrize("workers", [0, 2])
def test_as_many_requests_are_in_flight_as_allowed(ntom, server, workers):
    server(crowd := Crowd(7))

    ntom("--model=gpt-4", ntom.items(80), "--ntom-concurrency=7", f"-n{workers}")

    assert crowd.most == 7


def test_only_selected_cases_are_asked(ntom, server):
    api = server(rightly)
    (ntom.path / "conftest.py").write_text(
        "import pytest\n"
        "def pytest_collection_modifyitems(items):\n"
        "    items[13].add_marker(pytest.mark.skip(reason='Not today.'))\n"
    )

    outcome = ntom("--model=gpt-4", ntom.items(40), "-k", "q1 and not q17")

    assert sorted(map(story_number, api.requests)) == [1, 10, 11, 12, 14, 15, 16, 18, 19]
    assert "Not today." in outcome.words


def test_workers_give_the_serial_runs_tables_and_ask_nothing_twice(ntom, server):
    api = server(lambda request: "ab"[len(request.prompt) % 2])
    suites = "suites/test_fresh.py", "suites/test_perturbed.py::test_fresh_perturbed"
    options = "--model=gpt-4", *suites, "--ntom-sample=30", "--ntom-probe=mc,cot"
    serial = ntom(*options, "--ntom-cache=one")
    asked, api.requests = len(api.requests), []

    shared = ntom(*options, "--ntom-cache=other", "--tx=2*popen", "--dist=load")

    assert (shared.code, shared.answers) == (0, serial.answers)
    for key in ("scores", "shortcuts", "usage", "model", "prompts"):
        assert shared.run[key] == serial.run[key]
    assert len(api.requests) == asked == len({str(request.body) for request in api.requests})


def test_timing_and_concurrency_change_no_answer_find_or_game(ntom, server):
    def unhurried(request):
        time.sleep(random.random() / 500)
        if request.body["model"] == "host":
            return ["Yes.", "No."][len(request.prompt) % 2]
        return "ab"[len(request.prompt) % 2] if "\na. " in request.prompt else "Was it night?"

    server(unhurried)
    suites = "suites/test_adversarial.py", "suites/test_riddles.py", "suites/test_fresh.py"
    small = "--ntom-sample=3", "--ntom-search=25", "--ntom-host=host", "--ntom-max-questions=3"
    small += "-k", "late_label or transfer-classic or not test_adversarial"
    first, *others = (
        Result.load(ntom("--model=gpt-4", *suites, *small, "--ntom-fresh", way).folder)
        for way in ("--ntom-concurrency=1", "--ntom-concurrency=32", "-n2")
    )

    assert first.answers
    assert first.counterexamples
    assert first.games
    for other in others:
        assert (other.answers, other.counterexamples) == (first.answers, first.counterexamples)
        assert other.games == first.games


def test_searches_games_and_questions_are_under_way_together(ntom, server):
    kinds, all_three = set(), threading.Event()

    def waiting_for_the_rest(request):
        prompt = request.prompt
        kinds.add("question" if "Story n" in prompt else "search" if "\na. " in prompt else "game")
        if len(kinds) == 3:
            all_three.set()
        return "a" if all_three.wait(20) else error(400, "Alone.")

    server(waiting_for_the_rest)
    suites = "suites/test_adversarial.py", "suites/test_riddles.py", ntom.items(2)
    small = "--ntom-sample=2", "--ntom-search=2", "--ntom-host=host", "--ntom-max-questions=1"

    assert ntom("--model=gpt-4", *suites, *small, "-k", "classic or not test_adversarial").code == 0


def test_a_fault_on_a_worker_is_named_once(ntom):
    outcome = ntom("--model=gpt-4", ntom.items(50), "-n2")

    assert (outcome.code, outcome.words.count("OPENAI_API_KEY is not set")) == (4, 1)


def test_a_bad_file_is_named_once_whatever_the_workers(ntom):
    (ntom.path / "bad.csv").write_text("story,question,options,answer\nS,Q?,x|y,z\n")

    outcome = ntom("--model=baseline:random", "bad.csv", "-n2")

    assert (outcome.code, outcome.words.count("bad.csv, row 2")) == (4, 1)
    assert "Traceback" not in outcome.output


def test_a_crashed_worker_leaves_an_incomplete_run(ntom):
    (ntom.path / "conftest.py").write_text(
        "import os\n"
        "def pytest_runtest_call(item):\n"
        "    if item.name.endswith('q7]'):\n"
        "        os._exit(1)\n"
    )

    outcome = ntom("--model=baseline:random", ntom.items(40), "-n2")

    assert (outcome.code, outcome.run["complete"], len(outcome.answers)) == (1, False, 39)


@pytest.mark.parametrize("workers", [0, 2])
def test_ctrl_c_waits_for_no_request_and_writes_an_incomplete_run(ntom, server, workers):
    over = threading.Event()

    def first_ten(request):
        over.wait(120 * (story_number(request) >= 10))
        return rightly(request)

    server(first_ten)
    options = "--model=gpt-4", ntom.items(200), "--ntom-report=run", f"-n{workers}", "-v"
    with ntom.start(*options) as process:
        next(line for line in process.stdout if "q9]" in line and "PASSED" in line)
        time.sleep(0.3)  # Python drops a Ctrl-C that lands in a finalizer. Let the run fall idle.
        process.send_signal(signal.SIGINT)
        try:
            outcome = ntom.wait(process, "run")
        finally:
            over.set()

    assert (outcome.code, outcome.run["complete"]) == (pytest.ExitCode.INTERRUPTED, False)
    assert outcome.score("own")["correct"] == 10
