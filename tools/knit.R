# Knits the vignettes ahead, so that they show a GPU's output and build on a machine without one.
# Usage, from the project's root: Rscript tools/knit.R [name...]

suppressPackageStartupMessages(library(cudar))
setwd("vignettes")
options(bitmapType = "cairo", width = 90)
names <- commandArgs(TRUE)
for (source in if (length(names) > 0) paste0(names, ".Rmd.orig") else dir(pattern = "\\.orig$")) {
  name <- sub("\\.Rmd\\.orig$", "", source)
  knitr::opts_chunk$set(
    collapse = TRUE, comment = "#>", error = FALSE, fig.path = paste0("figures/", name, "-"),
    fig.width = 7, fig.height = 3.6, dpi = 80, fig.cap = ""
  )
  knitr::knit(source, paste0(name, ".Rmd"), quiet = TRUE, envir = new.env())
}
