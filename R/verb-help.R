#' Base R's verbs on arrays
#'
#' Wrap your data in [cuda_array()] and keep the rest of your code. These verbs give base R's
#' values, types, shapes and names for double, float, integer and logical arrays. An ordinary vector
#' can stand on either side of an operator. Indexing and rearranging work for every type.
#'
#' @section What works:
#' * **Elementwise**: all of `Arith`, `Compare`, `Logic` and `Math`, `!`, `round()`, `signif()`,
#'   `log(x, base)`, `is.na()`, `is.nan()`, `is.finite()`, `is.infinite()`, `ifelse()`, `pmin()`,
#'   `pmax()`, and `cuda_array(x, type)` to convert. Also `dnorm()`, `pnorm()`, `qnorm()`,
#'   `plogis()`, `qlogis()`, `dbinom()`, `dpois()` and `dgamma()`.
#' * **To an ordinary R value**: `sum()`, `prod()`, `min()`, `max()`, `range()`, `any()`, `all()`,
#'   `mean()`, `var()`, `sd()`, `median()`, `quantile()`, `which.min()`, `which.max()`, `anyNA()`,
#'   `summary()`, `all.equal()` and `str()`. So do one element by index, and `drop()` of one
#'   element.
#' * **Along a vector**: `cumsum()` and its kin, `sort()`, `order()`, `rank()`, `which()`, `diff()`,
#'   `unique()`, `duplicated()`, `na.omit()`.
#' * **By row, column or group**: `rowSums()`, `colSums()`, `rowMeans()`, `colMeans()`, `max.col()`,
#'   `rowsum()`, `tabulate()`, and `apply()` on a matrix with `sum`, `mean`, `var`, `sd`, `min`,
#'   `max`, `which.min`, `which.max` or `median`.
#' * **Indexing**: `[`, `[<-`, `[[` and `[[<-` by positive, negative, logical, name and matrix
#'   subscripts, on the host or the device; `head()`, `tail()`, `subset()`.
#' * **Shape**: `dim<-`, `names<-`, `dimnames<-`, `drop()`, `matrix()`, `array()`, `t()`, `aperm()`,
#'   `c()`, `cbind()`, `rbind()`, `rep()`, `rev()`, `row()`, `col()`, `upper.tri()`, `lower.tri()`,
#'   `diag()`, `diag<-`, [cuda_diag()], `outer()`, `%o%`, `sweep()`, `scale()`, `is.numeric()`,
#'   `is.matrix()`, `is.array()`.
#' * [Linear algebra][cuda-linalg].
#'
#' @section Fusion:
#' Elementwise work, recycling, indexing and rearranging only build an expression. When its value is
#' needed it becomes one kernel, together with the reduction that takes it, so `sum((x - y)^2)`
#' stores nothing. Numbers and lengths are the kernel's arguments, so a loop compiles once.
#' [cuda_compute()] stores a value now.
#'
#' cudar stores a value by itself when three kernels have computed it and it takes at most a quarter
#' of the device's memory, when an expression passes about 60 operations, and when a pending value
#' keeps much more memory alive than it would take. Its bits are the same either way.
#'
#' @section Differences from base R:
#' * `c()`, `max()` and its kin, `rep()`, `rowsum()` and `[` choose their method by their first
#'   argument, so the array must come first: `max(x, 0)`, not `max(0, x)`. `c(0, x)` is a list, and
#'   so is what `sapply()` makes of arrays. `rep(1:2, each = x)` ignores `x`.
#' * Download an array to use it as a subscript or as new values of an ordinary object: `v[i[]]` and
#'   `m[, 1] <- x[]`.
#' * A function that gives `optim()` or `nlminb()` a gradient must download it. If not, R says "no
#'   method for coercing this S4 class to a vector".
#' * An array of one element is still an array. For `if`, `&&`, `isTRUE()` and `stopifnot()`, use
#'   `all(x > 0)`, `x[1]` or `drop(x)`.
#' * Code that looks inside its argument needs `x[]`: `for`, `cat()`, `sprintf()`, `match()`,
#'   `%in%`, `write.csv()`, `mahalanobis()`, `lm.fit()`, a model's formula, and the like. Most of it
#'   raises an error, but `sprintf()` sees only the first element, and `ts()` none.
#' * `x[]` downloads. `as.integer()` and its kin download too: see [cuda_collect()].
#' * `identical()` compares handles, not values. Use `all.equal()`, or compare `x[]`.
#' * `typeof()`, `is.double()` and `is.logical()` do not see inside an array. Use [cuda_type()].
#'   Nor do `attr()`, `structure()` and `mode<-`. Use `dim<-`, `names<-` and `cuda_array(x, type)`.
#' * Integer overflow gives `NA`, and an invalid argument `NaN`, with no warning.
#' * `"uint32"` and `"uint64"` have no `NA`. As with raw, a missing subscript gives 0.
#' * A float array stays float beside R's numbers and integer arrays, which are rounded to float.
#' * Sums are compensated in double, and are the same on every run and device. Base R's use long
#'   double, so the last bit can differ, and a partial sum above `1.8e308` overflows here. Functions
#'   such as `exp()` can differ in their last bits too.
#' * Where `NA` and `NaN` meet, either may result, as in base R.
#' * `ifelse()` on arrays evaluates both branches, and its type is the one that holds both.
#' * A 1 x 1 matrix in arithmetic with a vector acts as a number, with no warning.
#' * `apply()` with `which.min` or `which.max` gives `NA` where all values are missing.
#' * `max.col()` breaks ties at random with other draws than base R's. `set.seed()` repeats them.
#' * An array keeps `dim`, `dimnames` and `names`, and no other attribute. `scale()` sets its two
#'   as arrays, and `x[]` leaves them behind.
#' * Other packages' code sees only the verbs that are generic in base R.
#'
#' @section In a package:
#' Attaching cudar gives its verbs to scripts, and not to packages. Put `import(cudar)` in your
#' `NAMESPACE`, and call them by their plain names, or else write `cudar::var(x)`. They still work
#' on ordinary objects. Do not import the same names from stats, whose `var()` and `dnorm()` take no
#' array.
#'
#' @section Saving:
#' [saveRDS()], [save()] and sending to a worker carry an array's data. Reading it back touches no
#' CUDA, so `x[]` works on a machine with no GPU, and it goes to the current device at first use.
#' Serialization version 2 cannot hold the data, and raises an error.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(as.matrix(trees))
#' z <- scale(x)
#' head(z, 3)
#' sum(z[, "Girth"] * z[, "Volume"]) / (nrow(z) - 1)
#' x[x[, "Height"] > 85, ]
#' @name cuda-verbs
NULL
