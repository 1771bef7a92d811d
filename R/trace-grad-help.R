# What has a derivative, by topic, for the help. A test holds it against the rules.

derivative_topics <- function() {
  is_smooth <- function(name) !is.null(rules[[name]]$pull)
  smooth <- function(kinds) Filter(is_smooth, operation_names(kinds))
  list(
    "Elementwise" = c(
      smooth(c(operator_rules, math_rules, "special")),
      words("factorial lfactorial ifelse pmin pmax")
    ),
    "Distributions" = smooth("distribution"),
    "Indexing and shape" = words(
      "[ [<- [[ [[<- head tail append replace c cbind rbind unlist relist as.list simplify2array",
      "rep rep_len rev matrix array as.matrix as.vector as.numeric drop t aperm diag diag<-",
      "toeplitz embed outer kronecker sweep cuda_array cuda_collect cuda_diag"
    ),
    "Summaries" = words(
      "sum prod mean weighted.mean var sd cov cor cov2cor min max range median quantile IQR mad",
      "logSumExp proportions"
    ),
    "By row, column or group" = c(
      words("rowSums colSums rowMeans colMeans scale apply rowsum tapply ave"),
      intersect(dispatched$matrix_stats, setdiff(sort(names(rules)), "logSumExp"))
    ),
    "Along a vector" = words("cumsum cumprod cummin cummax diff sort"),
    "Linear algebra" = words(
      "%*% crossprod tcrossprod chol chol2inv backsolve forwardsolve solve det determinant norm",
      "eigen mahalanobis dist cuda_dist"
    )
  )
}

derivative_list <- function() {
  topic_list(derivative_topics())
}
