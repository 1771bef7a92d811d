measures <- list(
  x = c(a = 2.5, b = 1, c = NA, d = 7, e = 1, f = NaN, g = -3, h = 7),
  g = c(3L, 1L, NA, 3L, 9L, 1L, 1L, 3L),
  flags = c(TRUE, FALSE, NA, TRUE, TRUE, FALSE, TRUE, TRUE), m = labelled_matrix(2, 4)
)

test_that("factor() is base R's, and its codes stay on the device", {
  expect_like_base(
    measures,
    factor(x), as.factor(g), factor(flags), factor(m), factor(g, levels = c(9, 3, 4)),
    factor(g, labels = c("low", "high", "high")), factor(x, exclude = NULL), factor(g, exclude = 3),
    factor(x[0]), factor(g / 10), factor(c(x[1], 2.5 + 4e-16)), factor(factor(g)[1:2])
  )
  f <- factor(cuda_array(measures$g))
  expect_true(is.factor(f) && is_array(as.integer(f)))
  expect_like_base(
    measures, factor(g, ordered = TRUE), cut(x, 2, ordered_result = TRUE),
    on_host = TRUE
  )
})

test_that("a float has the label and the place of the R number that it was rounded from", {
  x <- cuda_array(c(0.2, 0.1, NA, 1 + 2^-23, Inf), "float")
  expect_identical(levels(factor(x)), c("0.1", "0.2", "1.00000012", "Inf"))
  expect_identical(factor(x, c(0.1, 0.2))[], factor(c(0.2, 0.1, NA, NA, NA)))
  expect_identical(c(ecdf(x)(0.1), approx(x[1:2], 3:4, 0.1)$y), c(0.25, 4))
})

test_that("cut() is base R's", {
  expect_like_base(
    measures,
    cut(x, c(-3, 1, 7)), cut(x, c(7, 1, NA, -3), include.lowest = TRUE), cut(x, 3), cut(g, 2.7),
    cut(x, c(-3, 1, 7), right = FALSE), cut(x, c(-3, 1, 7), right = FALSE, include.lowest = TRUE),
    cut(x, c(-Inf, 0, Inf), c("down", "up")), cut(m, 4, labels = FALSE), cut(x * 0, 3),
    cut(x * 0 + 5, 2, dig.lab = 5), cut(x, c(0, 2, 4, 8), labels = c("a", "b", "a")),
    cut(m, quantile(m), include.lowest = TRUE), cut(x[0], 0:2)
  )
  x <- cuda_array(c(1, Inf))
  expect_refused(cut(x, 2), "finite")
  expect_refused(cut(x, 1), "number of intervals")
  expect_refused(cut(x, c(1, 1, 2)), "not unique")
  expect_refused(cut(x, 1:3, labels = "a"), "labels")
  expect_refused(cut(x > 1, 0:1), "numeric")
})

test_that("a factor is indexed, compared and relabelled on the device", {
  expect_like_base(
    measures,
    factor(x)[c(2, 4)], factor(x)["d"], factor(x)[[2]], factor(g)[g > 1, drop = TRUE],
    rev(factor(g)), rep(factor(g), 2), unique(factor(g)), duplicated(factor(g)), head(factor(x), 3),
    as.integer(factor(x)), as.numeric(factor(g)), is.na(factor(x)), anyNA(factor(g)),
    factor(g) == 3, "1" != factor(x), factor(g) == x[3],
    factor(g) == rev(factor(g, c(9, 3, 1))),
    factor(c(1, 3, 9, 9, 3, 1, 1, 3)) == factor(g), factor(g) %in% c("1", NA),
    match(factor(g), c(9, 1)), summary(factor(g)), summary(factor(m)), droplevels(factor(g)[1:2]),
    `levels<-`(factor(g), c("a", "b", "a")), relevel(factor(g), "9"), tabulate(factor(g)),
    x[factor(g)], nlevels(factor(x)), factor(g) %in% factor(g)[1:3], factor(c(9, 2)) %in% g,
    match(factor(g), factor(x), 0), match(factor(g), rev(g), incomparables = 9),
    sort(factor(x)), sort(factor(g), TRUE), order(factor(g), -m[1:8])
  )
})

test_that("any other code works on a download of the codes", {
  assigned <- function(f, value) replace(f, 2, value)
  expect_like_base(
    measures,
    as.character(factor(x)), assigned(factor(g), "9"), c(factor(g), factor(x)), sort(factor(g)),
    paste(factor(g)), data.frame(f = factor(g)), interaction(factor(g), factor(flags)),
    factor(g) == c("1", "3"), factor(g) == g, as.vector(factor(g)), letters[factor(g)],
    reorder(factor(g), 8:1), as.ordered(factor(g)), addNA(factor(g)), format(factor(g)),
    order(factor(g)), unname(coef(lm(c(m) ~ factor(g)))), base::table(factor(g)),
    model.matrix(~ cut(m, 2)), unserialize(serialize(factor(g), NULL)), as.list(factor(g)),
    is.na(`is.na<-`(factor(g), 1)), `length<-`(factor(g), 2), summary(factor(g), maxsum = 2),
    on_host = TRUE, tolerance = 1e-12
  )
  expect_match(notices(as.character(factor(cuda_array(1:1000 %% 3))))[1], "downloads")
})

test_that("vctrs and ggplot2 take it for a factor", {
  skip_if_not_installed("ggplot2")
  f <- cut(cuda_array(1:6), 2)
  expect_identical(vctrs::vec_c(f, f[], f), rep(f[], 3))
  expect_identical(vctrs::vec_c(f, "a"), c(as.character(f), "a"))
  expect_identical(vctrs::vec_slice(f, 3:4), f[][3:4])
  drawn <- function(f) {
    data <- list2DF(list(x = 1:6, f = f))
    points <- ggplot2::geom_point(ggplot2::aes(x, f, colour = f))
    ggplot2::layer_data(ggplot2::ggplot(data) + points + ggplot2::facet_wrap(~f))
  }
  expect_identical(drawn(f), drawn(f[]))
})

test_that("printing shows the first codes", {
  f <- cut(cuda_array(1:30), 2)
  printed <- without_download(capture.output(f))
  expect_match(printed[1], "<cuda_array> factor [30]", fixed = TRUE)
  expect_identical(printed[-1], c(capture.output(cut(1:30, 2)[1:20]), "... and 10 more"))
  expect_identical(capture.output(str(f)), capture.output(str(cut(1:30, 2))))
})

test_that("codes that have no level are never read beyond the levels", {
  f <- factor(cuda_array(c(1, 2, 3)))
  attr(f, "levels") <- "1"
  expect_identical((f == "1")[], c(TRUE, NA, NA))
  expect_refused(table(f), "damaged")
  expect_refused(split(cuda_array(1:3), f), "damaged")
})

test_that("table() is base R's", {
  words <- rep(c("b", "a"), 4)
  expect_like_base(
    measures,
    table(g), table(x), table(flags, g), table(size = g, x > 2), table(g, words), table(m),
    table(x, useNA = "ifany"), table(g > 0, m > 100, useNA = "always"), table(x, exclude = 1),
    table(g, exclude = NULL), table(g, flags, dnn = c("A", "B")), table(g, dnn = NULL),
    table(g + 1L, deparse.level = 2), table(g, deparse.level = 0),
    table(cut(x, c(-9, 0, 1, 1.5, 9))),
    table(list(g, flags)), table(list(u = g, v = words)), table(g[0]),
    table(g, flags, factor(words)), table(factor(g), useNA = "ifany"), prop.table(table(g))
  )
  g <- cuda_array(1:3)
  expect_refused(table(g, 1:2), "same length")
  wide <- cuda_array(1:2000)
  expect_refused(table(wide, wide, wide), "combinations")
})

test_that("with no array they are base R's own", {
  g <- c(2, NA, 2)
  expect_identical(table(g, h = g, useNA = "ifany"), base::table(g, h = g, useNA = "ifany"))
  expect_identical(table(g + 1, deparse.level = 2), base::table(g + 1, deparse.level = 2))
  expect_identical(list(factor(), factor(g, 2:3)), list(base::factor(), base::factor(g, 2:3)))
  expect_identical(attr(ecdf(g + 1), "call"), quote(ecdf(g + 1)))
  twice <- function(x) 2 * sum(x)
  expect_identical(tapply(1:3, g, "twice"), base::tapply(1:3, g, twice))
  expect_identical(ave(1:3), stats::ave(1:3))
})
