# Each target installs what it lacks, and says so. Builds go to .build/.
RUN = tools/with-r
TEST_PACKAGES = testthat bit64 callr codetools knitr Matrix withr

.PHONY: install demo test bench lint format document check sanitize

install:
	$(RUN) cli -- tools/install

demo: install
	$(RUN) cli -- Rscript demo/volcano.R

test: install
	$(RUN) $(TEST_PACKAGES) -- Rscript tools/test.R '$(FILTER)'

bench: install
	$(RUN) callr -- Rscript bench/run.R $(FILTER)

lint: install
	$(RUN) lintr -- tools/lint

format:
	tools/lint --fix

document:
	$(RUN) roxygen2 bit64 -- tools/document

check:
	$(RUN) $(TEST_PACKAGES) rmarkdown -- tools/check

sanitize:
	$(RUN) $(TEST_PACKAGES) -- tools/sanitize
