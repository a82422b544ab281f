PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-system lint lock schema

run: .venv/.installed
	$(BIN)/skyfold run

# The tests start Python hundreds of times, also where it is told not to keep bytecode.
test: .venv/.dev-installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --dist loadgroup

test-system: .venv/.dev-installed
	$(BIN)/pytest -m system

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakemake --lint

# Needs uv. The lock holds versions only, for every platform and Python from 3.11.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/lock.txt

schema: .venv/.installed
	$(BIN)/python -c 'import json; from skyfold.config.schema import Config; print(json.dumps(Config.model_json_schema(), indent=1))' > config/schema.json

.venv/.installed: pyproject.toml envs/lock.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/lock.txt --editable .
	touch $@

.venv/.dev-installed: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint envs/lock.txt --editable ".[dev,nets,satellite]"
	touch $@
