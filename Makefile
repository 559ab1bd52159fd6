PYTHON ?= python3
VENV ?= .venv
# Leave this empty to install the newest versions that pyproject.toml allows.
PINS ?= constraints.txt
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet $(addprefix --constraint ,$(PINS))

.PHONY: demo test lint bench docs pins clean

demo: $(VENV)/.installed
	$(BIN)/lrnbound hoeffding -m 200 --errors 13 --format table

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.installed-dev
	$(BIN)/python tests/benchmarks/ratios.py

# The reference page, the completions, and the output shown in the manual.
docs: $(VENV)/.installed-dev
	$(BIN)/python -m docs.generate

# Pins the newest versions, for every supported Python and platform at once.
pins: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
	    --upgrade --no-annotate --custom-compile-command 'make pins' --output-file constraints.txt

clean:
	rm -rf $(VENV) build dist docs/examples/out

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(PINS) | $(BIN)/python
	$(INSTALL) -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml $(PINS) | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	touch $@ $(VENV)/.installed
