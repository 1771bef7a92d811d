x <- fraction(seq_len(2^27) * 0.6180339887)
y <- fraction(seq_len(2^27) * 0.4142135623)
measure("exp(-0.5*(x-y)^2)*2+y, 2^27", exp(-0.5 * (x - y)^2) * 2 + y)
measure("sum((x-y)^2), 2^27", sum((x - y)^2))
measure("sort, 2^27", sort(x), function(sorted) sum(sorted * y))

x <- x[1:1000]
y <- y[1:1000]
small_sums <- function() {
  for (i in 1:1e5) total <- sum((x - y)^2)
  total
}
measure("sum((x-y)^2), 1,000, to the host", small_sums(), calls = 1e5)
