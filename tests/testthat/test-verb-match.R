test_that("match() and %in% are base R's, for every type and for missing values", {
  data <- list(
    x = c(special_doubles, 2, 9), table = c(3, NaN, -0, 2, Inf, NA, 2, NaN, 1e-5, -1e3),
    i = special_integers, flags = c(a = TRUE, b = NA, c = FALSE), m = labelled_matrix(3, 4)
  )
  expect_like_base(
    data,
    match(x, table), match(table, x), x %in% table, match(i, x), match(x, i), match(i, i[3:6]),
    match(flags, 1:0), match(m, c(7, 3)), m %in% 3, match(x, c(NaN, 1)), match(x, NA),
    match(x, numeric()), match(x[0], table), match(x, table, nomatch = 0), c(2, 5) %in% x,
    match(x, table, -1, incomparables = c(2, NA)), match(x, table, incomparables = FALSE),
    x %in% NULL
  )
})

test_that("one number that is sought from R is answered there", {
  x <- cuda_array(c(5, 7, 7))
  expect_identical(list(match(7, x), 6 %in% x, findInterval(7, x)), list(2L, FALSE, 3L))
})

test_that("a float matches the R number that it was rounded from", {
  expect_identical((cuda_array(c(0.1, 0.2), "float") %in% 0.1)[], c(TRUE, FALSE))
})

test_that("strings, lists and dates are matched in R", {
  expect_like_base(
    list(x = c(1, 2, 19000)),
    match(x, c("2", "a")), x %in% list(2), match(x, factor(2:3)), x %in% as.Date("2022-01-08"),
    on_host = TRUE
  )
})

test_that("tables of any length are searched", {
  withr::local_seed(1)
  for (n in c(1, 2, 3, 63, 64, 65, 5000)) {
    data <- list(x = sample(-3:(n + 3), 300, TRUE) + 0, table = sample(n, n, TRUE) + 0)
    expect_like_base(data, match(x, table), findInterval(x, sort(table)))
  }
})

test_that("a search keeps the table as it was when it was asked for", {
  breaks <- cuda_array(seq(0, 1, length.out = 1e5))
  found <- findInterval(cuda_array(c(0.25, 0.75)), breaks)
  breaks[1:3e4] <- -1
  breaks[5e4] <- 7
  expect_identical(found[], c(25000L, 75000L))
  fill(breaks, 2)
  found <- findInterval(cuda_array(c(1, 3)), breaks)
  fill(breaks, 0)
  expect_identical(found[], c(0L, 100000L))
})

test_that("findInterval() is base R's with each of its flags", {
  flags <- expand.grid(closed = c(FALSE, TRUE), inside = c(FALSE, TRUE), open = c(FALSE, TRUE))
  x <- c(a = -Inf, 0:4, 2.5, Inf, NA, NaN)
  for (vec in list(c(1, 2, 3), c(1, 1, 3, 3), 2, c(2, 2), c(-Inf, 2, Inf), numeric())) {
    for (k in seq_len(nrow(flags))) {
      data <- c(list(x = x, vec = vec), flags[k, ])
      expect_like_base(data, findInterval(x, vec, closed, inside, open), arrays = "x")
    }
  }
  data <- list(i = special_integers, vec = c(-1, 0.5, 2))
  expect_like_base(data, findInterval(i, vec), findInterval(1:3, vec, TRUE), findInterval(i, 0:2))
})

test_that("bad breaks are refused", {
  x <- cuda_array(c(2, 1))
  expect_refused(findInterval(x, c(2, 1)), "sorted")
  expect_refused(findInterval(1, x), "sorted")
  expect_refused(findInterval(x, c(1, NA)), "NAs")
  expect_refused(findInterval(x, 1, left.open = NA), "left.open")
})

test_that("union() and its kin are base R's", {
  expect_like_base(
    list(x = c(a = 3, b = 1, c = NA, d = 3, e = NaN), i = c(1L, 7L, NA), m = diag(2)),
    union(x, i), union(i, 7:8), intersect(i, x), intersect(x, m), setdiff(x, i), setdiff(0:2, m),
    setdiff(i, x), setequal(m, 1:0), setequal(x, i), is.element(x, i), is.element(7, i),
    intersect(x, numeric())
  )
  expect_like_base(
    list(i = c(1L, 7L, 1L)),
    union(factor(i), factor(i + 6L)), intersect(factor(i), factor(i)), setdiff(i, "7"),
    is.element(factor(i), factor(i)), union(i, NULL),
    on_host = TRUE
  )
})
