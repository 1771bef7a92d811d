# Products, margins and factors of an element's small matrices.

# A stored vector whose elements are each a reduction of `inner` values.
reductions_local <- function(reducer, length, inner, value, which = 0, skips_missing = FALSE) {
  at <- function(k) {
    lambda <- c_lambda(function(j) value(k, j), "j")
    code <- reduction_code("reduce_part", reducer, inner, skips_missing, lambda)
    sprintf("%s.answer(%d)", code, which)
  }
  emit("self.count_steps((double)%s * %s);", c_text(length), c_text(inner))
  if (is_known_as(length, 1) || is_known_up_to(length, most_few) && !is.character(inner)) {
    return(stored(new_local("double", length, at)))
  }
  name <- declare_variable("vector<double>")
  emit_checked("store_reduced", name, length, inner, c_lambda(at))
  working_local(name, length)
}

# A vector on the left is a row, and one on the right a column, unless only the other way fits.
product_operands <- function(x, y) {
  as_line <- function(x, is_row) {
    is_row <- held(term(!x$is_matrix & is_row), "bool")
    rows <- held(term(if (is_row) 1 else x$rows))
    line <- reshaped(x, rows, held(term(if (is_row) x$length else x$columns)), TRUE)
    line$cell <- if (isTRUE(x$is_matrix)) x$cell
    line
  }
  left <- as_line(x, TRUE)
  right <- as_line(y, FALSE)
  fits <- term(left$columns == right$rows)
  if (isTRUE(x$is_matrix) && isTRUE(y$is_matrix) || !assumes(fits, "conformable")) {
    left <- as_line(x, term(fits | y$rows != 1))
    right <- as_line(y, term(!fits & left$columns == 1))
    fail_like(term(left$columns != right$rows), diag(2) %*% diag(3))
  }
  list(left, right)
}

builtin("%*%", role = "costly", function(x, y) {
  lapply(list(x, y), as_numbers)
  fail_like(term(x$tag == 0 | y$tag == 0), NULL %*% 1)
  operands <- product_operands(x, y)
  rows <- operands[[1]]$rows
  columns <- operands[[2]]$columns
  # Each element of one is read once for each line of the other.
  reading <- function(x, lines) cell_of(if (is_known_as(lines, 1)) x else reused(x))
  cells <- Map(reading, operands, list(columns, rows))
  value <- function(k, j) {
    is_line <- is_known_as(columns, 1)
    left <- cells[[1]](if (is_line) k else term_remainder(k, rows), j)
    right <- cells[[2]](j, if (is_line) 0 else term_quotient(k, rows))
    c_infix(converted_code(left, x$type, "double"), "*", converted_code(right, y$type, "double"))
  }
  result <- reductions_local("plain_sum", product_term(rows, columns), operands[[1]]$columns, value)
  labels <- list(rows = matrix_labels(x, "rows"), columns = matrix_labels(y, "columns"))
  reshaped(result, rows, columns, TRUE, labels)
})

builtin_each(c("rowSums", "colSums", "rowMeans", "colMeans"), role = "costly", function(name) {
  by_row <- startsWith(name, "row")
  is_mean <- endsWith(name, "Means")
  function(x, na.rm = NULL) {
    x <- as_numbers(x)
    fail_like(term(!x$is_matrix), rowSums(1))
    cell <- function(i, j) converted_code(cell_of(x)(i, j), x$type, "double")
    value <- if (by_row) cell else function(k, j) cell(j, k)
    extents <- if (by_row) list(x$rows, x$columns) else list(x$columns, x$rows)
    skips <- flag_term(na.rm)
    result <- reductions_local("total", extents[[1]], extents[[2]], value, is_mean, skips)
    reshaped(result, labels = list(names = x$labels[[if (by_row) "rows" else "columns"]]))
  }
})

# One lane does the work, and Ctrl-C cannot stop it.
most_order <- 256

# Calls a function of inst/kernels/translated/algebra.h on a square matrix, and gives its answer.
on_square <- function(.name, .cells, .order, ...) {
  limit <- sprintf("An element can factor a matrix up to order %d.", most_order)
  fail_at_limit(term(.order > most_order), limit)
  emit("self.count_steps((double)%1$s * %1$s * %1$s);", c_text(.order))
  square <- sprintf("algebra::square{%s, %s}", .cells, c_bare(.order))
  copied(c_call(paste0("algebra::", .name), "self", square, ...), "double")
}

builtin("chol", role = "costly", function(x) {
  x <- call_builtin("as.matrix", as_numbers(x))
  fail_like(term(x$rows != x$columns), chol(matrix(0, 1, 2)))
  fail_like(term(x$rows == 0), chol(diag(0)))
  cells <- working_copy_of(x)
  minor <- on_square("cholesky", cells, x$rows)
  fail_like(term(minor != 0), chol(diag(c(rep(1, .details - 1), -1), .details)), minor)
  shaped_like(working_local(cells, x$length), x)
})

builtin("det", role = "costly", function(x) {
  x <- as_numbers(x)
  fail_like(term(!x$is_matrix | x$rows != x$columns), det(matrix(0, 1, 2)))
  scalar_local("double", on_square("determinant", working_copy_of(x), x$rows))
})

builtin("solve", role = "costly", function(a, b = NULL, tol = constant_local(.Machine$double.eps)) {
  a <- call_builtin("as.matrix", as_numbers(a))
  fail_like(term(a$rows != a$columns), solve(diag(1, .details[1], .details[2])), a$rows, a$columns)
  fail_like(term(a$rows == 0), solve(diag(0)))
  columns <- if (is.null(b)) a$labels$rows else matrix_labels(as_numbers(b), "columns")
  b <- as_numbers(b %||% call_builtin(".identity", term_local(a$rows)))
  fail_like(
    term(b$rows != a$rows), solve(diag(.details[1]), diag(1, .details[2], .details[3])),
    a$rows, b$rows, b$columns
  )
  solution <- working_copy_of(b)
  condition <- on_square("solve", working_copy_of(a), a$rows, solution, working_vector(a$rows))
  fail_like(term(condition < 0), solve(diag(c(rep(1, -1 - .details), 0), -.details)), condition)
  is_singular <- term(condition < one_number(tol))
  fail_like(is_singular, solve(diag(c(1, max(.details, 1e-300))), tol = 2), condition)
  labels <- lapply(list(names = term(!b$is_matrix), rows = b$is_matrix), function(test) {
    first_labels(a$rows, list(list(test, a$labels$columns)))
  })
  labels$columns <- columns
  reshaped(working_local(solution, b$length), b$rows, b$columns, b$is_matrix, labels)
})

builtin_each(c("backsolve", "forwardsolve"), role = "costly", function(name) {
  solved <- function(a, x, upper.tri, transpose) {
    a <- call_builtin("as.matrix", as_numbers(a))
    x <- as_numbers(x)
    is_unfit <- term(a$rows != a$columns | x$rows != a$rows | a$rows == 0)
    fail_at_limit(is_unfit, "The triangle must be square, with as many rows as `x`.")
    solution <- working_copy_of(x)
    is_upper <- flag_term(upper.tri, name == "backsolve")
    is_turned <- flag_term(transpose)
    zero <- on_square("backsolve", working_copy_of(a), a$rows, solution, is_upper, is_turned)
    fail_like(term(zero != 0), backsolve(diag(.details:1 - 1, .details), diag(.details)), zero)
    reshaped(working_local(solution, x$length), x$rows, x$columns, x$is_matrix)
  }
  if (name == "backsolve") {
    function(r, x, upper.tri = NULL, transpose = NULL) solved(r, x, upper.tri, transpose)
  } else {
    function(l, x, upper.tri = NULL, transpose = NULL) solved(l, x, upper.tri, transpose)
  }
})
