# The front door. CMake does the building.

PRESET ?= default
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: workbook parts build docs install package clean help
.NOTPARALLEL:

# $(call configure,GROUPS,LEVEL,OPTIONS) installs those groups of packages.txt, and configures. A new build folder uses
# Ninja, if that is there.
configure = sh cmake/install_packages.sh $(1) && \
  { ! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja; } && \
  cmake --preset $(PRESET) -B "$(BUILD)" --log-level=$(or $(2),NOTICE) $(3) >/dev/null
compile = cmake --build "$(BUILD)" --parallel $(JOBS) --target

workbook: parts ## Set up, build what the first exercise needs, and open the workbook (the default)
	@"$(BUILD)/bin/convlab" init work --quiet
	@"$(BUILD)/bin/convlab" --work work

# The command calls this when it first needs a part. Those that are built already are brought up to date.
parts: wanted = start $(PARTS) $(shell ls "$(BUILD)/parts" 2>/dev/null)
parts:
	@$(call configure,$(wanted),WARNING,-DCONVLAB_PARTS="$$(echo $(wanted) | tr ' ' ';')")
	@test -d "$(BUILD)/parts" || { echo "The command needs the packages named above."; exit 1; }
	@$(compile) parts

build: ## Install and build everything now: the command is then build/bin/convlab
	@$(call configure,workbook)
	@$(compile) all

docs: ## Build the site in build/docs/html
	@$(call configure,workbook docs)
	@$(compile) all
	@$(compile) docs

install: build ## Install under PREFIX
	@cmake --install "$(BUILD)" --prefix "$(PREFIX)"

package: build ## Make a .deb in build/
	@$(compile) package

clean: ## Remove build/. Your work/ is never touched
	rm -rf "$(BUILD)"

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

# A handout's Makefile ends here. The rest needs the solutions.
.PHONY: test test-full seeds mutants fuzz bench gpu-check lint format
FUZZ_SECONDS ?= 60
SEEDS ?= 20

ctest = ctest --test-dir "$(BUILD)" --output-on-failure --no-tests=error
# ctest says which tests were skipped, and the script says why.
run_tests = rm -rf "$(BUILD)/skips/$(1)"; $(ctest) --label-regex $(1) --parallel $(JOBS); status=$$?; \
  sh cmake/report_skips.sh "$(BUILD)/skips/$(1)" && exit $$status

test: ## Run the quick tests
	@$(call configure,workbook test)
	@$(compile) every-part test-programs
	@$(call run_tests,quick)

test-full: ## Run the other tests: every known mistake, other vector widths, the slow limits
	@$(call configure,workbook test)
	@$(compile) all full-test-programs
	@$(call run_tests,full)

seeds: ## Show that no seed changes a mark: every solution, alternative and known mistake, on SEEDS seeds
	@$(call configure,workbook test)
	@$(compile) all full-test-programs
	@CONVLAB_TEST_SEEDS=$(SEEDS) $(ctest) --label-regex full --parallel $(JOBS) --tests-regex '^course/'

mutants: ## Count the mistakes in the solutions that the checks catch; MUTANTS holds options
	@$(call configure,workbook)
	@$(compile) all mutate
	@$(BUILD)/bin/mutate $(MUTANTS)

fuzz: ## Fuzz the readers of computations and configs, for FUZZ_SECONDS
	@sh cmake/install_packages.sh workbook fuzz
	@sh cmake/fuzz.sh $(FUZZ_SECONDS)

bench: ## Measure the solutions beside their peers
	@$(call configure,workbook bench peers)
	@$(compile) all
	@$(compile) bench

gpu-check: build ## Check, profile and time the CUDA solutions on an NVIDIA GPU
	@$(compile) gpu-check
	@rm -rf $(BUILD)/gpu-kit
	@$(BUILD)/bin/gpu-check $(BUILD)/gpu-kit
	@test ! -e $(BUILD)/gpu-kit/run || $(BUILD)/gpu-kit/run

lint: ## Check all code with clang-format and clang-tidy
	@$(call configure,workbook test bench peers lint)
	@$(compile) strict-build
	@sh cmake/lint.sh check

format: ## Format all code
	@sh cmake/install_packages.sh lint
	@sh cmake/lint.sh format
