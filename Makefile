PYTHON ?= python$(shell cat .python-version)
BIND ?= 127.0.0.1:8000
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: run demo test faults lint wheel install

run: .venv/.installed
	$(BIN)/anchorwatch serve --bind $(BIND)

demo: .venv/.installed
	ANCHORWATCH_DATA_DIR=demo-data $(BIN)/anchorwatch serve --demo --bind $(BIND)

test: .venv/.installed-dev .venv/litellm/.installed
	$(BIN)/pytest $(TESTS)

faults: .venv/.installed-dev
	$(BIN)/python -m benchmarks.faults $(FAULTS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/.installed-dev
	$(BIN)/python -m build

install: .venv/.installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Python 3.14 or later is needed: make PYTHON=…")'
	$(PYTHON) -m venv .venv

# On Linux, PyPI's PyTorch brings gigabytes of CUDA that nothing here uses. So take the CPU build from PyTorch's own
# index where it can be reached.
.venv/.installed: pyproject.toml | $(BIN)/python
	$(PIP) --no-deps --retries 0 --timeout 15 --index-url $(TORCH_INDEX) torch 2>/dev/null \
		|| echo "PyTorch's CPU build cannot be fetched, so its larger build from PyPI is used."
	$(PIP) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(PIP) --editable '.[dev]'
	touch $@

# The tests run a real LiteLLM proxy. It pins older gunicorn and cryptography than ours, so it is installed apart.
.venv/litellm/.installed: | $(BIN)/python
	$(BIN)/python -m venv .venv/litellm
	.venv/litellm/bin/python -m pip install --disable-pip-version-check --quiet --no-compile 'litellm[proxy]>=1.116'
	touch $@
