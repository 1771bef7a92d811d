v <- c(3, 1, 4, 1, 5, 9, 2, 6)
w <- c(2L, NA, 7L, -1L, 7L)
named <- c(a = 1, b = 5, c = 2)
m <- matrix(sin((1:30)^2), 10)
labelled <- matrix(1:6, 2, dimnames = list(c("r", "s"), c("a", "b", "c")))

test_that("every kind of subscript reads what R's does", {
  expect_translated(
    v[i], v[-i], v[-c(i, 2)], v[c(-i, 1)], v[v > i], w[w > i], v[c(TRUE, i > 1)], v[i:5],
    v[i * 1.7], v[i > 5], named[i], named[[i]], (named * i)["b"], (named * i)[c("c", "z")],
    (named * i)[["z"]], named[-i], m[i, ], m[, i], m[1:i, ], m[-i, -1], m[i, , drop = FALSE],
    m[m[, 1] > i / 4, 2], m[cbind(1:3, i)], m[[i, 2]], labelled[, i], labelled[, 1:i],
    (labelled * i)["r", "b"], (labelled * i)[, c("a", "c")], (labelled * i)[, "z"], v[i, 1],
    together = 15
  )
})

test_that("a subscript that is zero, missing or too large is not assumed away", {
  expect_translated(
    v[i - 1], v[i + 7], v[c(i, NA, 20)], v[(i - 2):3], v[NA_integer_ + i], m[i + 8, 1], v[[i + 7]],
    named[i + 2],
    together = 2
  )
})

test_that("assignment to a subscript changes what R's does", {
  put <- function(x, at, value) {
    x[at] <- value
    x
  }
  put_cells <- function(x, rows, columns, value) {
    x[rows, columns] <- value
    x
  }
  expect_translated(
    put(v, i, 0L), put(w, i, 0.5), put(1:2, i + 2, 9L), put(v, v > i, 0), put(v, -i, 1:7),
    put(v, c(1, 1), c(i, 7)), put(w, w > i, 1:2), put(named, "z", i), put(named, i + 2, 0),
    put(0, i, 5), NROW(put(diag(2), 2 * i, 1)), put(v, i, numeric()),
    put(labelled, labelled > i, NA),
    put(labelled, cbind(1:2, i), 0L), put_cells(matrix(0, 2, 3), 1, i, 1),
    put_cells(m, 1, 1, if (i < 3) i),
    put_cells(labelled, , i, c(0.5, 2)), put_cells(m, i, , 1:2), put_cells(labelled, i, 1, 0L),
    {
      x <- v * i
      x[2:8] <- x[1:7]
      x[x[2]] <- 0
      x
    },
    {
      x <- c()
      for (k in 1:(20 * i)) x[k] <- k
      x
    },
    {
      x <- 1:6 * i
      x[[2]] <- 0L
      dim(x) <- c(2, 3)
      diag(x) <- -1
      colnames(x) <- c("p", "q", "r")
      x <- t(x)
      x
    },
    together = 5
  )
})

test_that("vectors and matrices are made as in R, with their names", {
  expect_translated(
    c(a = i, b = c(1, i), named), c(z = v[1:i]), c(z = named[1:i]), c(TRUE, i), c(i > 1, NULL),
    rep(1:2, i), rep(named, each = i), rep(1:2, c(i, 2)), rep(1:3, length.out = i + 2),
    rep_len(v, i), i:1, seq_len(i - 2), seq(i, 10, by = 2), seq(i, 10L, by = 2L),
    seq(1L, 10, by = i), outer(50000L, 50000L + i, "*"),
    seq(0, i, length.out = 5), seq(i), numeric(i), logical(i), vector("integer", i),
    matrix(1:6, i), matrix(1:6, ncol = i, byrow = TRUE), cbind(1, v = v * i), cbind(labelled, i),
    rbind(named, i), diag(i), diag(c(i, 2)), diag(m * i), outer(1:i, named),
    outer(1:2, 1:i, function(a, b) a * 10 + b), upper.tri(m * i), head(v, i), tail(v, -i),
    append(v, 0, i), replace(v, i, 0), rev(named * i), dim(m[1:i, ]), NCOL(v * i),
    drop(labelled[, i, drop = FALSE]), as.matrix(named * i), unname(named * i), t(labelled * i),
    m * i + t(m), setNames(c(i, 2), c("p", "q")), (i / 2):3,
    seq(1L, i + 3L, length.out = 2), seq(0, i, along.with = 1:3), seq(to = i, length.out = 2),
    rep(c(1, i), each = i - 1, length.out = 3), matrix(i, 1, 2, dimnames = list(NULL, c("p", "q"))),
    is.null(names(if (i > 1) named else v)), setdiff(v, i), union(1:i, 2.5), intersect(v, 1:i),
    anyDuplicated(v[1:(i + 2)]), c(na.omit(w * i)), c(scale(m * i)),
    together = 15
  )
})

test_that("a factor stays one as it is picked from and changed", {
  group <- factor(c("b", "a", "c"), levels = c("c", "b", "a"))
  put <- function(value) replace(group, 1, value)
  expect_translated(
    v[put(group[i])], v[put(c("a", "c", "z")[i])], v[c(group[i], group[1])], v[unname(group[i])],
    v[if (i > 1) group[i] else group[1]], tabulate(group[-i]), group[i] %in% c("a", NA)
  )
  expect_untranslatable(function(i) group[i], "result is a factor")
  expect_untranslatable(function(i) cbind(group[i], 1), "cannot take a factor")
})

test_that("lists, data frames, factors and strings can be read", {
  frame <- data.frame(x = v, group = factor(rep(c("a", "b"), 4)), name = letters[1:8])
  pieces <- list(a = 1:3, b = c(2.5, 1), c = TRUE)
  settings <- list2env(list(rate = 2))
  expect_translated(
    pieces[[i]], pieces$a * i, mean(frame$x[frame$group == "a"]) + i, frame$group[i] == "a",
    frame$name[i] %in% c("a", "c"), frame[i, "x"], nrow(frame) + i, settings$rate * i,
    named[frame$name[i]], mean(trees[, i]), with(frame, x[i] + 1), dim(head(frame, i)),
    nrow(frame[frame$x > i, ]), as.numeric(trees[i, 1:2]), unlist(list(a = i, b = named)),
    c(as.integer(frame$group[i]), nlevels(frame$group[i]), is.character(frame$group[i])),
    sum(sleep$extra[sleep$group[i:20] == 2]), NULL$part[i],
    {
      group <- rev(frame$group)[i]
      c(v[group], group == "b", switch(group, 10, 20))
    },
    {
      rows <- frame[-i, ]
      rows$weight <- 1
      rows$weight[1] <- i
      sum(rows[, "weight"] * rows$x) + rows[2, 1]
    },
    {
      rows <- frame[c(i, 5, 6), ]
      sum(rows$x[rows$group == "b"])
    },
    together = 10
  )
})
