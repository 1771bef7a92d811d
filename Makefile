# Each target installs what it lacks, and says so. Builds go to .build/.
RUN = tools/with-r
TEST_PACKAGES = testthat bit64 callr codetools ggplot2 knitr MASS Matrix matrixStats reticulate withr

.PHONY: packages install demo test bench lint format document check sanitize soak coverage test-installs \
	test-cuda12 test-old test-r45 test-r46 release-check vignettes

packages:
	$(RUN) cli $(TEST_PACKAGES) covr remotes rmarkdown $(ALSO) -- tools/need-programs

install:
	$(RUN) cli -- tools/install

demo: install
	$(RUN) cli -- Rscript demo/tour.R

test: install
	$(RUN) $(TEST_PACKAGES) -- Rscript tools/test.R '$(FILTER)'

bench: install
	$(RUN) cli Matrix -- Rscript bench/run.R '--rows=$(value ROWS)' $(OPTIONS) $(AREAS)

lint: install
	$(RUN) lintr -- tools/lint

format:
	tools/lint --fix

document:
	$(RUN) roxygen2 bit64 -- tools/document

check:
	$(RUN) $(TEST_PACKAGES) rmarkdown -- tools/check $(OPTIONS)

sanitize: install
	$(RUN) $(TEST_PACKAGES) -- tools/sanitize '$(FILTER)'

soak: install
	$(RUN) cli -- Rscript tools/soak.R

coverage:
	$(RUN) $(TEST_PACKAGES) covr -- tools/coverage '$(FILTER)'

test-installs:
	$(RUN) cli knitr remotes rmarkdown -- tools/test-installs

test-cuda12: install
	$(RUN) $(TEST_PACKAGES) -- tools/test-cuda12

test-old: install
	$(RUN) $(TEST_PACKAGES) -- tools/test-old '$(FILTER)'

test-r45:
	CUDAR_R=4.5 $(MAKE) --no-print-directory test

test-r46:
	CUDAR_R=4.6 $(MAKE) --no-print-directory test check

release-check:
	tools/release-check $(PARTS)

vignettes: install
	$(RUN) knitr codetools -- Rscript tools/knit.R
