v <- c(3, 1, 4, 1, 5, 9, 2, 6)
w <- c(2L, NA, 7L, -1L, 7L)

test_that("branches and loops do what R's do", {
  expect_translated(
    switch(i, 10, 20), switch(c("a", "b", "z")[i], a = , b = 1L, 2.5), if (i == 2) 1,
    i > 1 && w[i] > 0, i > 2 || w[i] > 0, ifelse(i > 1, v[[i - 1]], 0L),
    {
      k <- 0
      repeat {
        k <- k + 1
        if (k %% 2) next
        if (k > i) break
      }
      k
    },
    {
      for (x in v) while (x > i) if ((x <- x - 2) == 5) return(c(x, i))
    },
    {
      x <- c(i, 2, 3)
      for (each in x) x[3] <- x[3] + each
      x
    },
    {
      total <- 0
      for (k in seq_len(1024 * i)) if (k %% 2) next else total <- total + k %% 7
      for (k in seq_len(3000)) if (k > 1100 * i) break else total <- total + 1
      total
    },
    c(x <- i, x <- x + 1, x), local(i * 2), identity(invisible(suppressWarnings(force(i))))
  )
})

test_that("a variable may change its type, its length and its shape", {
  expect_translated(
    {
      s <- 0L
      for (k in 1:i) s <- if (k == 3) s + 0.5 else s + k
      s
    },
    {
      x <- if (i > 2) 0.5 else if (i > 1) 1L else TRUE
      c(x + .Machine$integer.max, x %/% 0L, is.logical(x), is.integer(x), is.double(x))
    },
    {
      x <- NULL
      for (k in seq_len(i - 1)) x <- c(x, k / 2)
      x
    },
    {
      b <- c(0, 0)
      for (k in seq_len(i - 1)) b <- b + diag(2) %*% c(k, 1)
      b
    },
    {
      x <- v * i
      x <- mean(x)
      x
    }
  )
})

test_that("a variable with no value yet is looked for outside, as in R", {
  outside <- 100
  expect_translated(
    together = 1,
    {
      for (k in 1:i) {
        if (k > 1) gap <- k - previous
        previous <- k
      }
      gap
    },
    {
      for (k in 1:i) outside <- outside + k
      outside
    },
    {
      k <- 7
      for (k in seq_len(i - 1)) next
      k
    },
    {
      if (i > 1) outside <- 1
      outside
    }
  )
})

test_that("helpers take named arguments, defaults, dots, functions and lists", {
  scaled <- function(x, n = length(x), ..., by = 2) sum(x, ...) / n * by
  late <- function(x, centre = mean(x)) {
    x <- x[x > 2]
    centre
  }
  either <- function(x, y) if (missing(y)) x else y
  twice <- function(f, x) f(f(x))
  moments <- function(x) list(mean = mean(x), spread = list(sd = sd(x)))
  settings <- list(mu = 1, more = list(a = 2))
  expect_translated(
    scaled(v, by = i), scaled(w * i, 2, na.rm = TRUE), late(v * i), c(either(i), either(i, 0.5)),
    twice(function(z) z * i, 2L), twice(sqrt, i), moments(v * i)$spread$sd, stats::sd(v * i),
    {
      t <- i
      c <- 2
      c(t(t), c)
    },
    {
      state <- list(a = 1, b = 2)
      for (k in 1:i) state <- list(a = state$b, b = state$a + state$b)
      state[["b"]]
    },
    {
      own <- settings
      for (k in 1:i) own$mu <- own$mu + k
      own$more$a[2] <- 5
      c(own$mu, own$more$a)
    },
    sapply(c(p = 1, q = 2), function(z) c(low = z, high = i)), replicate(2, i),
    vapply(1:3, function(k) k * i, 0L), apply(matrix(v * i, 2), 2, range)
  )
})

test_that("a default has the value that R gives it, wherever it is first read", {
  spread <- function(x, m = mean(x)) sum(sapply(seq_along(x), function(j) (x[j] - m)^2))
  inner <- function(i, k = i * 10) (function() if (i > 1) k else 0)() + k
  needed <- function(i, k = stop("no k")) if (i > 2) k else 0
  unread <- function(i, label = deparse(i), loud = FALSE) if (loud) cat(label) else i
  chosen <- function(i, how = c("first", "second")) switch(match.arg(how), first = i, second = -i)
  expect_translated(spread(v * i), inner(i), needed(i), unread(i), c(chosen(i), chosen(i, "sec")))
})

test_that("functions that call others give R's names and types", {
  named <- c(a = 1, b = 2)
  expect_translated(
    sapply(1:2, function(k) named[k] * i), sapply(c("a", "b"), function(k) named[[k]] * i),
    sapply(named, function(k) c(z = k * i)), sapply(c(i, 2), "sum", USE.NAMES = FALSE),
    sapply(1:2, function(k) if (k == 1) c(p = i, q = 1) else c(r = i, s = 2)),
    vapply(1:2, function(k) k * i, 1), vapply(1:2, function(k) c(k, i), c(p = 1, q = 1)),
    apply(matrix(1:6, 2) * i, 2, function(x) c(z = x[1])), sweep(diag(2), 2, c(i, 5)),
    apply(rbind(c(x = i, y = 2), c(3, 1)), 1, sort), apply(cbind(x = 1:2 * i), 1, `[`, "x"),
    together = 6
  )
  stacked <- function(i) sum(replicate(2, diag(2) * i))
  expect_error(cuda_sapply(1, stacked), "cannot stack", class = "cuda_element_error")
  wrong <- function(i) vapply(1:2, function(k) k / i, 1L)
  expect_error(cuda_sapply(1, wrong), "FUN.VALUE", class = "cuda_element_error")
  draws <- cuda_replicate(2, sapply(c(1, 1), "runif"))[]
  expect_length(unique(c(draws)), 4)
})

test_that("numbers follow R's rules for NA, overflow and division", {
  expect_translated(
    .Machine$integer.max - 2L + i, w * 1000000000L * i, w %/% (i - 1L), w %% (i - 2L),
    v %/% (i - 1), -w * i, !(w - i), xor(i > 1, w > 0), (i > 1) + TRUE, w^(i - 2), abs(w * i),
    floor(w * i), round(i), as.integer(v / i), as.logical(i - 1), is.na(w + i), isTRUE(w[i] > 0),
    ifelse(v > 4 * i, 1L, 0.5), ifelse(w > i, w, 0L), pmin(v, i), pmax(w, i, na.rm = TRUE),
    factorial(i), pmax(0, c(a = 1, b = 3) - i), v + 1:i, c(a = 1, b = 2) * i,
    together = 12
  )
})

test_that("every operation of the table is translated", {
  usual <- list(
    x = 0.6, q = 0.6, p = 0.3, size = 4, prob = 0.4, min = 0.1, max = 2, n = 5, k = 2, digits = 1,
    deriv = 2
  )
  calls <- lapply(operations, function(row) {
    operands <- lapply(row$operands, function(name) call("*", usual[[name]] %||% 1.5, quote(i)))
    names(operands) <- if (!row$rule %in% operator_rules) row$operands
    flags <- lapply(row$arguments[row$flags], `!`)
    as.call(c(as.name(row$name), operands, flags[names(flags) != "log.p"]))
  })
  joined <- lapply(split(calls, seq_along(calls) %/% 30), function(x) as.call(c(quote(c), x)))
  expect_null(translation_faults(joined, 1, environment(), together = 1))
})

test_that("the help lists the functions that are translated", {
  syntax <- c(
    "{", "(", "<-", "=", "if", "for", "while", "repeat", "break", "next", "return", "switch", "&&",
    "||", "function", "missing", "::", ":::", "stop", "stopifnot", "list", "[", "[[", "$", "[<-",
    "[[<-", "$<-", "quote"
  )
  public <- grep("^[.]", names(builtins), value = TRUE, invert = TRUE)
  expect_setequal(c(unlist(language_topics(), use.names = FALSE), syntax), public)
})
