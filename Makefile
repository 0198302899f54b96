# Every target makes the environment that it needs. PYTHON must be 3.11 or later.
PYTHON ?= python3
DEV := .venv/bin
RUN := .venv-demo/bin
INSTALL = uv pip install --quiet --compile-bytecode --constraint constraints.txt

.PHONY: demo test test-model test-llama-server test-server test-slow test-browser test-cluster test-install test-lowest lint constraints

demo: .venv-demo/ready
	$(RUN)/treeseeker demo

test: .venv/ready
	$(DEV)/pytest -q -n 2 --dist worksteal

test-model: .venv/ready
	$(DEV)/pytest -q -m real_model --ignore tests/llama_server

test-llama-server: .venv/ready
	$(DEV)/pytest -q -m real_model tests/llama_server

test-server: .venv/ready
	$(DEV)/pytest -q -m server

test-slow: .venv/ready
	$(DEV)/pytest -q -n 2 -m slow

test-browser: .venv/ready
	$(DEV)/pytest -q -m browser

test-cluster:
	tests/cluster/run

test-install: .venv/ready
	tests/install/run

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/ready
	$(DEV)/uv venv --quiet --clear --python $(DEV)/python .venv-lowest
	$(DEV)/uv pip install --quiet --compile-bytecode --python .venv-lowest \
		--resolution lowest-direct --editable '.[dev]'
	.venv-lowest/bin/pytest -q -n 2 --dist worksteal --maxfail 20

lint: .venv/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

constraints: .venv/ready
	$(DEV)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header \
		--no-annotate pyproject.toml --output-file constraints.txt

.venv/ready: EXTRAS = [dev]
.venv/ready .venv-demo/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet uv
	$(@D)/bin/$(INSTALL) --python $(@D) --editable '.$(EXTRAS)'
	touch $@
