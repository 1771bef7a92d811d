# Which columns base R's qr() would move to the end. cuSOLVER has no QR that pivots.

# `packed` is the QR of the columns in order. Its diagonal is right up to the first dependent
# column. So what the later ones have outside the span so far is factored anew.
dependent_columns <- function(packed, tol) {
  lengths <- column_lengths(corner_of(packed, min(dim(packed)), ncol(packed), "upper"))
  least <- tol * replace(lengths, lengths == 0, 1)
  rows <- nrow(packed)
  columns <- seq_along(lengths)
  dependent <- integer()
  repeat {
    pivots <- abs(diagonal_values(packed))
    first <- which(pivots < least[columns[seq_along(pivots)]])[1]
    if (is.na(first)) {
      break
    }
    triangle <- corner_of(packed, length(pivots), length(columns), "upper")
    rest <- triangle[first:length(pivots), first:length(columns), drop = FALSE]
    columns <- columns[first:length(columns)]
    # What is too short now can only get shorter.
    is_short <- replace(column_lengths(rest) < least[columns], 1, TRUE)
    dependent <- c(dependent, columns[is_short])
    columns <- columns[!is_short]
    if (length(columns) == 0) {
      break
    }
    packed <- householder(rest[, !is_short, drop = FALSE])$qr
  }
  # Base R looks no further once it has kept a column for each row.
  last <- setdiff(seq_along(lengths), dependent)[rows]
  sort(if (is.na(last)) dependent else dependent[dependent < last])
}
