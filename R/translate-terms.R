# Pieces of C++. A term is a length, a position or a test: an R value if it is known while
# translating, and else code. Code that is not a name, a number or a call is in parentheses.

c_text <- function(x) {
  if (is.character(x)) x else if (is.logical(x)) c("false", "true")[x + 1] else sprintf("%.0f", x)
}

# Without the parentheses around the whole.
c_bare <- function(x) {
  code <- c_text(x)
  is_wrapped <- startsWith(code, "(") && grepl("^(\\((?:[^()]++|(?1))*\\))$", code, perl = TRUE)
  if (is_wrapped) substr(code, 2, nchar(code) - 1) else code
}

c_call <- function(.name, ...) {
  sprintf("%s(%s)", .name, paste(vapply(list(...), c_bare, ""), collapse = ", "))
}

c_cast <- function(type, x) {
  if (is.character(x)) sprintf("(%s)%s", type, x) else x
}

c_infix <- function(x, operator, y) {
  sprintf("(%s %s %s)", c_text(x), operator, c_text(y))
}

c_lambda <- function(at, position = "k") {
  sprintf("[&](int %s) { return %s; }", position, c_bare(at(position)))
}

c_double <- function(x) {
  if (is.na(x)) {
    return(if (is.nan(x)) "not_a_number()" else "na_double()")
  }
  if (is.infinite(x)) {
    return(if (x > 0) "infinity()" else "(-infinity())")
  }
  # R's own reading of 15 digits is not always the nearest double, so only short ones are trusted.
  digits <- sprintf(if (as.double(macro_text(signif(x, 6))) == x) "%.15g" else "%.17g", x)
  digits <- sub("[^-+e0-9]+", ".", digits, useBytes = TRUE)
  digits <- if (grepl("[.e]", digits)) digits else paste0(digits, ".0")
  if (startsWith(digits, "-")) sprintf("(%s)", digits) else digits
}

c_integer <- function(x) {
  if (is.na(x)) "na_integer" else sprintf(if (x < 0) "(%d)" else "%d", as.integer(x))
}

# One line of printable ASCII that cannot run on into the next, by a backslash or a trigraph.
c_comment <- function(text) {
  text <- gsub("[^ -~]", "?", iconv(enc2utf8(text), "UTF-8", "ASCII", sub = "?"))
  paste("//", sub("([\\\\/]) *$", "\\1 ...", trimws(substr(text, 1, 200))))
}

mentions <- function(code, name) {
  any(grepl(sprintf("\\b%s\\b", name), code, perl = TRUE))
}

is_simple <- function(x) {
  !is.character(x) || grepl("^([\\w.]+|\\(-[\\w.]+\\))$", x, perl = TRUE)
}

is_known_as <- function(x, value) {
  !is.character(x) && x == value
}

is_known_up_to <- function(x, most) {
  !is.character(x) && x <= most
}

are_same_term <- function(x, y) {
  is.character(x) == is.character(y) && x == y
}

term_operators <- local({
  # `shortcut` gives the result if it needs no code, and else NULL.
  operator <- function(name, shortcut, write = function(x, y) c_infix(x, name, y)) {
    in_r <- get(name, baseenv())
    function(x, y) {
      if (is.character(x) || is.character(y)) shortcut(x, y) %||% write(x, y) else in_r(x + 0, y)
    }
  }
  spelled <- function(c_name) function(x, y) c_infix(x, c_name, y)
  beside <- function(neutral, absorbing = NULL) {
    function(x, y) {
      if (is_known_as(x, neutral)) {
        return(y)
      }
      absorbs <- !is.null(absorbing) && (is_known_as(x, absorbing) || is_known_as(y, absorbing))
      if (is_known_as(y, neutral)) x else if (absorbs) absorbing
    }
  }
  if_same <- function(result) function(x, y) if (are_same_term(x, y)) result %||% x
  list(
    "+" = operator("+", beside(0)),
    "-" = operator("-", function(x, y) if (is_known_as(y, 0)) x),
    "*" = operator("*", beside(1, 0)),
    "%/%" = operator("%/%", function(x, y) if (is_known_as(y, 1)) x, spelled("/")),
    "%%" = operator("%%", function(x, y) if (is_known_as(y, 1)) 0, spelled("%")),
    "&" = operator("&", beside(TRUE, FALSE), spelled("&&")),
    "|" = operator("|", beside(FALSE, TRUE), spelled("||")),
    "==" = operator("==", if_same(TRUE)), "!=" = operator("!=", if_same(FALSE)),
    "<" = operator("<", if_same(FALSE)), "<=" = operator("<=", if_same(TRUE)),
    ">" = operator(">", if_same(FALSE)), ">=" = operator(">=", if_same(TRUE)),
    max = operator("max", if_same(NULL), function(x, y) c_call("max", x, y)),
    min = operator("min", if_same(NULL), function(x, y) c_call("min", x, y)),
    "!" = function(x) if (is.character(x)) paste0("!", x) else !x,
    "if" = function(test, yes, no) {
      if (!is.character(test)) {
        return(if (test) yes else no)
      }
      if (are_same_term(yes, no)) yes else sprintf("(%s ? %s : %s)", test, c_text(yes), c_text(no))
    }
  )
})

# Works out R code on terms. What is known is folded, and the rest becomes C++.
term <- function(code) {
  eval(substitute(code), term_operators, parent.frame())
}

any_term <- function(tests) {
  Reduce(term_operators$`|`, tests, FALSE)
}

# The result of `f` after each term. Reduce() would make strings of the numbers among them.
running_terms <- function(f, terms, first) {
  results <- vector("list", length(terms))
  for (k in seq_along(terms)) {
    results[[k]] <- first <- f(first, terms[[k]])
  }
  results
}

# A known divisor of 0 is never reached, since there is then no element.
term_quotient <- function(x, y) {
  if (is_known_as(y, 0)) 0 else term(x %/% y)
}

term_remainder <- function(x, y) {
  if (is_known_as(y, 0)) 0 else term(x %% y)
}
