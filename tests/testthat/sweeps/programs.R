# Random programs, for the translator to agree with R's interpreter on. They are functions of `i`.
# Numbers that decide a branch or a type stay exact, so a last bit cannot change the outcome.

program_data <- list2env(parent = globalenv(), list(
  whole = c(3L, -1L, NA, 7L, 2L), real = c(0.5, -2, 4, 1.25, 3, -0.75), flags = c(TRUE, FALSE, NA),
  grid = matrix(c(2, -1, 0.5, 3, 4, 1), 2), rate = 1.5, big = .Machine$integer.max,
  clip = function(x, low = -2L, high = low + 8) if (isTRUE(x < low)) low else min(x, high),
  first_above = function(x, limit) {
    for (k in seq_along(x)) if (isTRUE(x[k] > limit)) return(k)
    NA
  }
))

# Each rule is code in which these names stand for a random piece of their kind.
grammar <- list(
  NUMBER = alist(
    NUMBER + NUMBER, NUMBER - NUMBER, NUMBER * NUMBER, NUMBER / 4, -NUMBER, NUMBER %/% DIVISOR,
    NUMBER %% DIVISOR, abs(NUMBER), floor(NUMBER), NUMBER^2, as.integer(NUMBER), TEST,
    min(NUMBER, NUMBER), max(VECTOR, NUMBER), sum(VECTOR), sum(VECTOR, na.rm = TRUE),
    length(VECTOR), median(VECTOR), real[COUNT], whole[[COUNT]], c(VECTOR, 1L)[COUNT],
    m[1 + TRUTH, COUNT], clip(NUMBER), clip(high = NUMBER, NUMBER), first_above(VECTOR, NUMBER),
    if (TRUTH) NUMBER else NUMBER, ifelse(TEST, NUMBER, NUMBER),
    switch(COUNT, NUMBER, NUMBER, NUMBER)
  ),
  TEST = alist(
    NUMBER < NUMBER, NUMBER >= NUMBER, NUMBER == NUMBER, !TEST, TEST && TEST, TEST || TEST,
    is.na(NUMBER), any(VECTOR > NUMBER), all(VECTOR != NUMBER), is.integer(NUMBER),
    NUMBER %in% VECTOR
  ),
  TRUTH = alist(isTRUE(TEST), isTRUE(TEST), !is.na(NUMBER), i %% 2L == 0L, i > COUNT),
  VECTOR = alist(
    c(NUMBER, NUMBER), c(VECTOR, NUMBER), VECTOR + NUMBER, VECTOR * VECTOR, VECTOR - VECTOR,
    VECTOR > NUMBER, VECTOR %/% DIVISOR, rev(VECTOR), sort(VECTOR), order(VECTOR), cumsum(VECTOR),
    cummax(VECTOR), diff(c(VECTOR, 0L)), which(VECTOR > NUMBER), rep(VECTOR, COUNT), COUNT:COUNT,
    seq_len(COUNT), numeric(COUNT), VECTOR[-COUNT], VECTOR[VECTOR > NUMBER], VECTOR[COUNT:COUNT],
    pmin(VECTOR, NUMBER), ifelse(VECTOR > 0, NUMBER, NUMBER), range(VECTOR, NUMBER), m[, COUNT],
    m[1 + TRUTH, ], colSums(m), drop(m %*% c(NUMBER, 1, NUMBER)), if (TRUTH) VECTOR else VECTOR
  ),
  STATEMENT = alist(
    a <- NUMBER, b <- NUMBER, a <- a + NUMBER, v <- VECTOR, w <- VECTOR, v[COUNT] <- NUMBER,
    w[w > NUMBER] <- NUMBER, v[-COUNT] <- NUMBER, m[1 + TRUTH, COUNT] <- NUMBER,
    m[, COUNT] <- c(NUMBER, NUMBER), m <- m + NUMBER, if (TRUTH) STATEMENT, if (TEST) STATEMENT,
    if (TRUTH) STATEMENTS else STATEMENT, if (TRUTH) return(NUMBER),
    for (k in seq_len(COUNT)) TURN, for (b in head(VECTOR, 3)) TURN,
    for (k in 1:2) for (j in k:2) a <- a + j * NUMBER,
    while ((n <- n + 1L) < 1 + COUNT) TURN
  ),
  STATEMENTS = alist({
    STATEMENT
    STATEMENT
  }),
  TURN = alist(STATEMENT, STATEMENTS, {
    STATEMENT
    if (TRUTH) JUMP
    STATEMENT
  }),
  RESULT = alist(NUMBER, VECTOR, a, v, c(a, b, v, w), m, sqrt(abs(a)) + exp(-abs(b)) + mean(w))
)

leaves <- list(
  NUMBER = alist(a, a, b, b, i, i, rate, big, 0L, 1L, 3L, 0.5, -2, TRUE, NA, NA_integer_, Inf),
  TEST = alist(a > 0, b < i, TRUE), TRUTH = alist(i > 2L, i == 1L),
  VECTOR = alist(v, v, w, w, whole, real, flags), STATEMENT = alist(a <- b, b <- a * 2L, w <- v),
  COUNT = alist(1L, 2, 3L, i %% 3L + 1L, (i + 1) %% 3 + 1),
  DIVISOR = alist(2L, -3L, 0.5, 4, i - 2L), JUMP = alist(break, next)
)

grown <- function(code, depth, grammar, leaves) {
  if (is.call(code)) {
    return(as.call(lapply(code, grown, depth, grammar, leaves)))
  }
  kind <- if (is.name(code)) as.character(code) else ""
  if (!kind %in% c(names(grammar), names(leaves))) {
    return(code)
  }
  is_leaf <- is.null(grammar[[kind]]) || !is.null(leaves[[kind]]) && runif(1) > depth / 2.5
  rules <- (if (is_leaf) leaves else grammar)[[kind]]
  depth <- depth - !kind %in% c("STATEMENTS", "TURN", "TRUTH")
  grown(rules[[sample.int(length(rules), 1)]], depth, grammar, leaves)
}

random_program <- function(seed) {
  withr::local_seed(seed)
  grown(depth = 3, grammar = grammar, leaves = leaves, quote({
    a <- i
    b <- rate - i
    v <- c(i, 2L, -1L)
    w <- real[seq_len(i)]
    n <- 0L
    m <- grid
    STATEMENT
    STATEMENT
    STATEMENT
    RESULT
  }))
}

program_faults <- function(seeds, together = 5) {
  translation_faults(lapply(seeds, random_program), 1:4, program_data, together)
}
