# Each target installs what it lacks, and says so. Builds go to .build/.
RUN = tools/with-r

.PHONY: install demo test bench lint format document check sanitize

install:
	$(RUN) cli -- tools/install

demo: install
	$(RUN) cli -- Rscript demo/volcano.R

test: install
	$(RUN) testthat bit64 callr knitr Matrix withr -- Rscript tools/test.R '$(FILTER)'

bench: install
	$(RUN) callr -- Rscript bench/run.R $(FILTER)

lint: install
	$(RUN) lintr -- tools/lint

format:
	tools/lint --fix

document:
	$(RUN) roxygen2 bit64 -- tools/document

check:
	$(RUN) testthat bit64 callr knitr Matrix rmarkdown withr -- tools/check

sanitize:
	$(RUN) testthat bit64 callr knitr Matrix withr -- tools/sanitize
