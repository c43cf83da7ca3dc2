# A target first installs what it needs into .venv, at the versions in requirements.lock.
# Only make and python3 must be there already, except that `pdf` needs TeX and
# `browser-test` needs Chromium (see docs/publishing.md).
BIN := .venv/bin
UV := .uv/bin/uv
MAMBA := $(or $(shell command -v micromamba),.uv/mamba/bin/micromamba)
R_ENV ?= .renv
RUNS := 30

# $(call groups,a b) names the marks that pyproject.toml's groups a and b are installed.
groups = $(addprefix .venv/.group-,$(1))
ALL_GROUPS := $(addprefix --group ,lab book test peers browser lint)

export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book preview slides pdf serve lab install test browser-test r-test conda-test style \
	tidy lint sweep mutants bench lock newest clean

book: $(call groups,book)
	@$(BIN)/python -m tools.site.build

preview: $(call groups,book)
	@$(BIN)/python -m tools.site.serve --preview $(CH)

# The slides are cut from the site's pages as those are written.
slides: book

pdf: $(call groups,book)
	$(BIN)/python -m tools.site.build --pdf
	BOOK_PDF=_build/latex/book.pdf $(MAKE) book

serve: $(call groups,book)
	test -f _build/html/index.html || $(MAKE) book
	$(BIN)/python -m tools.site.serve

lab: $(call groups,lab)
	$(BIN)/jupyter lab book

# All that the checks need, so that several can then run at once.
BROWSING := test book browser $(if $(WEEKLY),lab)
install: $(call groups,$(BROWSING) lint peers)

# What would make the book false or broken. Some tests build a site. CH=07 runs that
# chapter alone, and WEEKLY=1, here and in the next two, adds the slow matrices.
test: $(call groups,test $(if $(CH),,book))
	$(BIN)/pytest $(if $(CH),$$($(BIN)/python -m tools.contents $(CH)),-n auto)

browser-test: $(call groups,$(BROWSING))
	$(BIN)/pytest -n auto tests/browser

# The book's listings call the R package, so it is installed in a library of its own.
# CH="03 08" runs only those pages' listings.
IN_R = "$(MAMBA)" run --prefix "$(abspath $(R_ENV))"
WITH_PACKAGE = R_LIBS="$(CURDIR)/_build/r/library" RETICULATE_PYTHON="$(CURDIR)/$(BIN)/python"
r-test: $(call groups,test book) $(R_ENV)/conda-meta/history
	mkdir -p _build/r/library
	$(IN_R) R CMD INSTALL -l _build/r/library "$$($(BIN)/python -m tools.site.r_package _build/r)"
	$(IN_R) $(BIN)/pytest --quiet tests/book/test_r_listings.py tests/r
	$(WITH_PACKAGE) $(IN_R) $(BIN)/python -m tools.checks.r_listings $(CH) $(if $(WEEKLY),--weekly)

conda-test: $(call groups,test) | $(MAMBA)
	MAMBA="$(MAMBA)" $(BIN)/pytest tests/book/test_binder.py

# House style, which holds up neither the tests nor publication.
style: $(call groups,test book)
	$(BIN)/pytest --quiet -n auto --dist load tests/style

tidy: $(call groups,tidy)
	$(BIN)/python -m tools.checks.tidy

# mypy reads the types of every library that the source imports.
lint: $(call groups,lint test book peers)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

sweep: $(call groups,checks)
	$(BIN)/python -m tools.checks.sweep --runs $(RUNS)

mutants: $(call groups,test)
	$(BIN)/python -m tools.checks.mutants

bench: $(call groups,book peers browser)
	$(if $(wildcard $(R_ENV)),$(IN_R)) $(BIN)/python -m tools.bench $(PART)

# Pin every dependency, at environment.yml's version where that file has one.
lock: $(UV)
	sed -n 's/-base==/==/; s/^ *- \(.*==.*\)/\1/p' environment.yml | \
	$(UV) pip compile pyproject.toml --all-extras $(ALL_GROUPS) --constraints - \
		--universal --python-version 3.13 --no-header --no-annotate --quiet \
		-o requirements.lock

# Test and build with the newest releases. The next make puts the pins back.
newest: $(call groups,test book)
	$(UV) pip install --python .venv --upgrade $(ALL_GROUPS) -e ".[notebooks]"
	$(MAKE) test book; status=$$?; rm .venv/.group-*; exit $$status

clean:
	rm -rf _build

# Run from outside the checkout: pyenv refuses to start python3 beside a
# .python-version that it lacks, and uv is what will find or fetch that version.
$(UV):
	cd / && python3 -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet uv==0.14.0

.venv/pyvenv.cfg: .python-version | $(UV)
	$(UV) venv --quiet --allow-existing .venv

.venv/.group-%: requirements.lock pyproject.toml .venv/pyvenv.cfg | $(UV)
	$(UV) pip install --quiet --python .venv --compile-bytecode \
		--constraints requirements.lock --group $* -e ".[notebooks]"
	touch $@

# Where there is no micromamba, conda's own Python library gets it from conda-forge.
.uv/mamba/bin/micromamba: | $(UV)
	$(UV) run --quiet --no-project --with py-rattler==0.28.0 tools/get_micromamba.py .uv/mamba

# An R_ENV of your own is made if it is missing, and otherwise left as it is.
.renv/conda-meta/history: tools/checks/r-environment.yml
$(R_ENV)/conda-meta/history: | $(MAMBA)
	"$(MAMBA)" create --yes --quiet --prefix "$(abspath $(R_ENV))" \
		--file tools/checks/r-environment.yml
