PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Where Python may not write bytecode itself, every start would compile it all again.
COMPILE := $(BIN)/python -m compileall -q events migrations projections service worker

.PHONY: run test lint bench soak fuzz pins messages

run: .venv/.installed
	$(BIN)/tablelog serve --demo $(ARGS)

# Many tests wait for a server, so three share two cores. The slow browser tests must come first.
test: .venv/.installed-dev
	$(BIN)/pytest --quiet --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npx eslint .
	npx tsc

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

soak: .venv/.installed-dev
	$(BIN)/python -m tests.faults.soak $(ARGS)

SECONDS ?= 300
fuzz: .venv/.installed-dev
	$(INSTALL) --constraint constraints.txt --editable '.[fuzz]'
	for reader in log results bundle; do \
		$(BIN)/python -m tests.fuzz $$reader -max_total_time=$(SECONDS) -artifact_prefix=.venv/ || exit; done

# Later versions of cryptography have no wheel for these.
AN_INTEL_MAC := sys_platform == 'darwin' and platform_machine == 'x86_64'
NOT_AN_INTEL_MAC := sys_platform != 'darwin' or platform_machine != 'x86_64'
pins: $(BIN)/python
	$(INSTALL) --upgrade --upgrade-strategy eager --editable '.[dev]'
	echo '# The versions that are tested. Update them with: make pins' > constraints.txt
	$(BIN)/python -m pip freeze --exclude-editable >> constraints.txt
	sed -i "s/^cryptography==.*/&; $(NOT_AN_INTEL_MAC)\ncryptography==48.0.1; $(AN_INTEL_MAC)/" constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tablelog needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable .
	@$(COMPILE)
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/.installed

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --silent --no-audit --no-fund

REFUSALS := Conflict Malformed NotAllowed NotFound NotOpen PastLimit TooMany Unavailable
# Adds new English messages to the Korean catalogue, and drops those that are gone.
messages: .venv/.installed-dev
	$(BIN)/pybabel -q extract -F babel.cfg -k say -k refuse -k flag:2 -k impossible:2 -k irregular:2 \
		$(REFUSALS:%=-k %) --no-location --sort-output -o .venv/messages.pot .
	$(BIN)/pybabel -q update -i .venv/messages.pot -o service/translations/ko.po -l ko \
		--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date --no-wrap
