# c(), cbind() and rbind().

# The elements of arrays and vectors, one after another.
joined <- function(pieces) {
  type <- do.call(joint_type, unname(pieces), quote = TRUE)
  device <- array_device(Find(is_array, pieces))
  sizes <- as.double(lengths(pieces))
  result <- new_array(sum(sizes), type, device)
  starts <- cumsum(sizes) - sizes
  for (k in seq_along(pieces)) {
    scatter(result, position_line(sizes[k], device, starts[k]), as_piece(pieces[[k]], type, device))
  }
  result
}

array_method("c", function(..., recursive = FALSE, use.names = TRUE) {
  pieces <- Filter(Negate(is.null), list(...))
  result <- joined(pieces)
  if (!check_flag(use.names) || is.null(c(names(pieces), unlist(lapply(pieces, names))))) {
    return(result)
  }
  stand_ins <- lapply(pieces, function(piece) stats::setNames(raw(length(piece)), names(piece)))
  with_shape(result, new_shape(names = names(unlist(stand_ins))))
})

# What each vector's row or column is called: its tag, or else its expression.
argument_labels <- function(call, level) {
  level <- check_whole(level, most = 2, name = "deparse.level")
  expressions <- as.list(call)[-1]
  labels <- names(expressions) %||% character(length(expressions))
  deparsed <- labels == "" & (level == 2 | level == 1 & vapply(expressions, is.name, NA))
  labels[deparsed] <- vapply(expressions[deparsed], function(e) deparse(e, nlines = 1), "")
  labels
}

# The extent that the pieces share: dimension `shared` of the matrices, or else the longest vector.
shared_extent <- function(pieces, shared) {
  extents <- unique(unlist(lapply(Filter(is.matrix, pieces), function(piece) dim(piece)[shared])))
  noun <- c("rows", "columns")[shared]
  if (length(extents) > 1) {
    stop_argument("The matrices must have the same number of %s, not %s.", noun, toString(extents))
  }
  sizes <- lengths(Filter(Negate(is.matrix), pieces))
  extent <- extents %||% max(sizes)
  if (extent > 0 && any(extent %% sizes[sizes > 0] != 0)) {
    warn_recycling("number of %s of result is not a multiple of vector length", noun)
  }
  extent
}

bound_dimnames <- function(pieces, labels, widths, shared, extent) {
  is_matrix <- vapply(pieces, is.matrix, NA)
  candidates <- c(
    lapply(pieces[is_matrix], function(piece) dimnames(piece)[[shared]]),
    lapply(pieces[!is_matrix & lengths(pieces) == extent], names)
  )
  own <- Map(function(piece, label) {
    if (is.matrix(piece)) dimnames(piece)[[3 - shared]] else if (nzchar(label)) label
  }, pieces, labels)
  padded <- unlist(Map(function(x, width) x %||% character(width), own, widths), use.names = FALSE)
  both <- list(Find(Negate(is.null), candidates), if (!is.null(unlist(own))) padded)
  if (shared == 1) both else rev(both)
}

# R's own rbind() can crash on a symbol or a function, so these are not handed to it.
is_bindable <- function(x) {
  is.object(x) || is.atomic(x) || is.null(x) || is.list(x)
}

# `shared` is 1 for cbind() and 2 for rbind().
bind <- function(pieces, labels, shared) {
  for (piece in Filter(Negate(is_bindable), pieces)) {
    stop_argument("Expected vectors, matrices or lists to bind, not %s.", describe(piece))
  }
  device <- array_device(Find(is_array, pieces))
  pieces[vapply(pieces, is.null, NA)] <- list(logical())
  type <- do.call(joint_type, unname(pieces), quote = TRUE)
  extent <- shared_extent(pieces, shared)
  kept <- vapply(pieces, is.matrix, NA) | lengths(pieces) > 0 | extent == 0
  pieces <- pieces[kept]
  widths <- vapply(pieces, function(piece) if (is.matrix(piece)) dim(piece)[3 - shared] else 1, 0)
  extents <- if (shared == 1) c(extent, sum(widths)) else c(sum(widths), extent)
  result <- new_array(extents, type, device)
  starts <- cumsum(widths) - widths
  for (k in seq_along(pieces)) {
    size <- extent * widths[k]
    at <- if (shared == 1) {
      position_line(size, device, starts[k] * extent)
    } else {
      position_by("strided", positions(size, device), widths[k], 1, sum(widths), starts[k])
    }
    scatter(result, at, as_piece(pieces[[k]], type, device))
  }
  labels <- bound_dimnames(pieces, labels[kept], widths, shared, extent)
  with_shape(result, new_shape(extents, labels))
}

# R does not pass `deparse.level` on to a method, so it is read from the generic's frame.
deparse_level <- function(frame) {
  get0("deparse.level", frame, inherits = FALSE, ifnotfound = 1)
}

lapply(1:2, function(shared) {
  add_method(c("cbind", "rbind")[shared], alist(... = , deparse.level = 1), bquote({
    deparse.level <- if (missing(deparse.level)) deparse_level(parent.frame()) else deparse.level
    if (!has_array(...)) {
      return(on_host())
    }
    bind(list(...), argument_labels(substitute(list(...)), deparse.level), .(shared))
  }))
})
