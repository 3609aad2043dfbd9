PYTHON ?= python3
MODEL ?= google/flan-t5-small

BIN := .venv/bin
PIP := $(BIN)/pip --disable-pip-version-check
PINNED := --quiet --no-compile -c constraints.txt
GAMES := --ntom-riddles=fixtures/riddles/hiccups.yaml --ntom-riddles=fixtures/riddles/sauna.yaml
# These tests import torch, which takes so long that one process runs them all.
LOCAL := $(wildcard tests/models/test_local_*.py) tests/models/test_real_models.py \
	tests/riddles/test_embedded_host.py tests/test_python_api.py

# The tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: eval test lint pytest pytest-local benchmark

eval: .venv/.local
	$(BIN)/pytest --model='$(MODEL)' suites/ -q --ntom-sample=18 --ntom-search=4 \
		$(GAMES) --ntom-max-questions=8
	@echo "That was a sample. For the full run: $(BIN)/pytest --model='$(MODEL)' suites/"

test: .venv/.dev
	@$(MAKE) --no-print-directory -j 3 lint pytest-local pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# A file's tests share imports and fixtures, so they go to one worker.
pytest: .venv/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder $(addprefix --ignore=,$(LOCAL))

pytest-local: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -q $(LOCAL)

benchmark: .venv/.local
	$(BIN)/python -m benchmarks.speed

# A stamp for what is installed. uv takes a fraction of pip's time, but only pip looks where
# a machine keeps its own build of torch, or knows a private index.
.venv/.local .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) install $(PINNED) --no-deps uv torch
	$(BIN)/uv pip install $(PINNED) -p .venv -e '.[local,$*]' || $(PIP) install $(PINNED) -e '.[local,$*]'
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
