PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
KIT := .venv/kit.stamp
NOTEBOOKS := .venv/notebooks.stamp
DEV := .venv/dev.stamp

.PHONY: help install demo check quick test lint audit blame searches model wasm installs wine mutate bench notebooks site

help: ## list these targets
	@grep -E '^[a-z]+:.*## ' Makefile | sed -E 's/:.*## /\t/' | expand -t 12

install: $(KIT) ## create .venv, with the ladderkit command in it

$(KIT): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"ladderkit needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo 'Setting up .venv ...'
	@$(PYTHON) -m venv .venv
	@$(PIP) -e .
	@$(BIN)/python -m compileall -q grader/ladderkit
	@touch $@

$(NOTEBOOKS): $(KIT)
	$(PIP) -e '.[notebooks]'
	@touch $@

$(DEV): $(NOTEBOOKS) requirements-dev.txt
	$(PIP) -e '.[wasm]' -r requirements-dev.txt
	@touch $@

demo: $(KIT) ## a ladder, one bug explained, and a made-up class graded
	@$(BIN)/python -m ladderkit.cli.demo

check: $(KIT) ## grade the work in starter/
	@status=0; for name in ladder melt; do \
		$(BIN)/ladderkit check $$name starter/$$name $(FLAGS) || status=$$?; echo; \
	done; exit $$status

quick: $(DEV) ## run the tests that start no program or browser (under a minute)
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow" tests

test: $(DEV) ## run the kit's tests and the notebooks
	$(BIN)/pytest -n 2 --dist loadfile --nbval --nbval-current-env --nbval-cell-timeout 120 \
		tests $(wildcard notebooks)

# Students' folders repeat module names, so mypy takes them one at a time.
lint: $(DEV) ## ruff on everything; the layers and strict mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy grader/ladderkit data
	for name in ladder melt; do \
		$(BIN)/mypy starter/$$name/*.py && \
		$(BIN)/mypy solution/$$name grader/assignments/$$name/probes && \
		$(BIN)/mypy grader/assignments/$$name/rules || exit 1; \
	done

audit: $(KIT) ## prove the kit sound: reference, starter, goldens, known faults
	$(BIN)/ladderkit audit

blame: $(KIT) ## measure how often check.py shows the faulty function (about 5 minutes; HALF=tuning)
	$(BIN)/python tools/blame/blame.py $(HALF)

searches: $(DEV) ## compare the pictures of 500 made-up searches with what they did
	LADDERKIT_SEARCHES=500 $(BIN)/pytest tests/draw/test_any_search.py

model: $(DEV) ## grade 2,000 made-up terms beside the truth (about 15 minutes)
	LADDERKIT_TERMS=223 $(BIN)/pytest -n 2 tests/course/test_model.py

wasm: $(DEV) ## audit under WebAssembly, and compare it with the kernel (about 25 minutes; ROWS=... picks some)
	$(BIN)/python tools/benchmarks/webassembly.py $(ROWS)

installs: $(DEV) ## try a wheel, a source archive and a git URL (FROM=wheel picks one)
	$(BIN)/python tools/installs.py $(FROM)

wine: $(DEV) ## try a Windows Python (needs wine and micromamba; PARTS=students or instructor)
	PYTHONPATH=tests $(BIN)/python tools/wine.py $(PARTS)

mutate: $(KIT) ## mutation-test the reference against the hidden cases (about 5 minutes)
	$(PIP) cosmic-ray
	$(BIN)/python tools/mutation/mutate.py

build/peers/stamp:
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install --quiet --disable-pip-version-check check50==3.5.0 networkx==3.6.1
	@touch $@

bench: $(KIT) build/peers/stamp ## measure the speed goals (about an hour; ROWS=... picks some)
	$(BIN)/python tools/benchmarks/bench.py build/peers/bin $(ROWS)

# Trusting the notebooks lets their saved sliders work before any cell is run.
notebooks: $(NOTEBOOKS) ## open the classroom notebooks in JupyterLab
	$(BIN)/jupyter trust notebooks/*.ipynb
	$(BIN)/jupyter lab notebooks

site: $(KIT) ## export the notebooks to site/, as offline pages (FLAGS=--all holds none back)
	rm -rf build/notebooks
	$(BIN)/ladderkit notebooks --out build/notebooks $(FLAGS)
	rm -rf site && cp -R build/notebooks/site site
