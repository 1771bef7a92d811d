# Random programs on arrays, for cuda_jit() to agree with a plain call on, to the last bit. A vector
# has 12 elements, and a matrix is 12 x 3.

source("sweeps/programs.R", local = TRUE)

array_grammar <- list(
  HOST = alist(
    HOST + HOST, HOST * NUMBER, HOST / 3, exp(-abs(HOST)), max(HOST, HOST), sum(p * HOST), p[COUNT],
    if (HOST > 0.5) HOST else HOST, sum(sapply(p, function(u) u * HOST))
  ),
  NUMBER = alist(
    HOST, NUMBER - NUMBER, NUMBER / 2, sqrt(abs(NUMBER)), cos(NUMBER), sum(VECTOR), mean(MATRIX),
    sd(VECTOR), max(VECTOR), min(MATRIX, HOST), sum(VECTOR > NUMBER), VECTOR[COUNT], median(VECTOR),
    drop(crossprod(VECTOR))
  ),
  VECTOR = alist(
    VECTOR + VECTOR, VECTOR * NUMBER, VECTOR - HOST, VECTOR / (1 + VECTOR^2), sin(VECTOR),
    plogis(VECTOR, HOST), ifelse(VECTOR > NUMBER, VECTOR, HOST), pmax(VECTOR, VECTOR), rev(VECTOR),
    cumsum(VECTOR), sort(VECTOR), VECTOR[index], VECTOR[order(VECTOR)], c(VECTOR[1:9], p),
    rowSums(MATRIX), MATRIX[, COUNT], drop(MATRIX %*% SHORT), VECTOR * SHORT, cuda_rnorm(12, HOST),
    VECTOR * cuda_runif(12), helper(VECTOR), inner(VECTOR, HOST),
    saxpy(12, HOST, VECTOR, VECTOR + 0, .n = 12)
  ),
  SHORT = alist(
    p, colMeans(MATRIX), drop(crossprod(MATRIX, VECTOR)), SHORT * NUMBER, cuda_collect(SHORT),
    solve(crossprod(MATRIX) + diag(3), colSums(MATRIX))
  ),
  MATRIX = alist(
    MATRIX * VECTOR, MATRIX - MATRIX, tanh(MATRIX), sweep(MATRIX, 2, SHORT), outer(VECTOR, SHORT),
    unname(cbind(VECTOR, 1, VECTOR)), t(t(MATRIX) * SHORT), MATRIX[index, ]
  ),
  STATEMENT = alist(
    a <- NUMBER, v <- VECTOR, w <- VECTOR, m <- MATRIX, v[COUNT] <- NUMBER, w[w > HOST] <- 0,
    m[, COUNT] <- VECTOR, v[index] <- VECTOR, w <- cuda_compute(w + 1), VECTOR,
    saxpy(12, HOST, VECTOR, w, .n = 12), if (HOST > 1) STATEMENT,
    for (k in seq_len(COUNT)) STATEMENT
  ),
  RESULT = alist(NUMBER, VECTOR, list(a, v, w), list(m = m, more = list(w, NUMBER, SHORT)))
)

array_leaves <- list(
  HOST = alist(p[1], p[2], rate, 2, 0.25), NUMBER = alist(a, rate), COUNT = alist(1, 3L, count),
  VECTOR = alist(x, v, w, data), MATRIX = alist(m, design), SHORT = alist(p),
  STATEMENT = alist(v <- v + w, w <- w * v)
)

random_array_function <- function(seed, home) {
  withr::local_seed(seed)
  body <- quote({
    a <- rate
    v <- x
    w <- x + data
    m <- design
    STATEMENT
    STATEMENT
    STATEMENT
    RESULT
  })
  as.function(c(alist(x = , p = ), grown(body, 3, array_grammar, array_leaves)), home)
}

# Gives new arguments, and changes some of the free variables.
next_call <- function(home, is_first) {
  fresh <- list(
    rate = runif(1), count = sample(3, 1), data = cuda_array(rnorm(12)),
    design = cuda_array(matrix(rnorm(36), 12)), index = cuda_array(sample(12, replace = TRUE)),
    helper = if (runif(1) < 0.8) function(u) u * rate else function(u) rate - u
  )
  environment(fresh$helper) <- home
  list2env(fresh[is_first | runif(length(fresh)) < c(1, 0.2, 0.5, 0.5, 0.5, 0.3)], home)
  list(x = cuda_array(rnorm(12)), p = runif(3))
}

# How many of the calls were replays.
expect_random_replays <- function(seed, saxpy, calls = 5) {
  home <- list2env(list(saxpy = saxpy), parent = environment(expect_random_replays))
  home$inner <- cuda_jit(local(function(u, by) u * by + rate, home))
  f <- random_array_function(seed, home)
  counter <- counted_jit(f)
  for (k in seq_len(calls)) {
    arguments <- withr::with_seed(1000 * seed + k, next_call(home, k == 1))
    expected <- call_outcome(f, arguments, k)
    testthat::expect_identical(call_outcome(counter$call, arguments, k), expected, info = seed)
  }
  calls - counter$runs
}
