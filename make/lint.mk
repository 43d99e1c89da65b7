# make lint [FILES='PATH...']: every formatter in check mode, and every linter.
# make format [FILES='PATH...']: the formatters, rewriting the files.
.PHONY: lint format run-linters strict
format: export REWRITE := 1
lint format:
	@scripts/install-packages.sh build lint
	+@$(PARALLEL_MAKE) -s run-linters

run-linters: build/venv/lint/ready $(BUILD)/generated/commands.inc
	@TOOLS=$(<D)/bin PYTHON=$(PYTHON) JOBS=$(JOBS) C_FLAGS='-std=c23 $(subst ',,$(PROJECT_FLAGS))' scripts/lint.sh $(FILES)

# The harness again, with warnings as errors, and with the static analyzer of GCC 16 or later.
ANALYZER = $(shell [ "$$(echo __GNUC__ | $(COMPILER) -E -P -)" -ge 16 ] && echo -fanalyzer)
strict:
	+@$(PARALLEL_MAKE) -s BUILD=$(BUILD)/strict WARNINGS='$(WARNINGS) $(ANALYZER) -Werror' all
