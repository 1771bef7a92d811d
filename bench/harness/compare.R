# Turns an area's records into results: ratios, targets met, and faults.

eager_peers <- c("CuPy", "CuPy's Generator", "PyTorch")

new_result <- function(work, kind, cudar = "", peers = "", cudar_first = "", peers_first = "",
                       speedup = NA, eager_speedup = NA, target = "", met = NA, fault = "") {
  data.frame(
    work, kind, cudar, peers, cudar_first, peers_first, speedup, eager_speedup, target, met, fault
  )
}

ratio_result <- function(row, speedup, eager_speedup, ..., named_speedup = NA) {
  against <- c(row$against, if (isTRUE(row$of_all)) "all", "eager")[1]
  new_result(
    row$name, "ratio", ...,
    speedup = speedup, eager_speedup = eager_speedup,
    met = switch(against, all = speedup, eager = eager_speedup, named_speedup) >= row$target,
    target = if (is.na(row$target)) "" else sprintf("%.2f of %s", row$target, against)
  )
}

list_times <- function(who, seconds) {
  toString(paste(who, format_seconds(seconds))[order(seconds)])
}

find_faults <- function(row, ours, theirs, with_peers) {
  times <- rbind(ours, theirs)
  is_close <- abs(theirs$check - ours$check) <= row$tolerance * abs(ours$check)
  is_wrong <- !is_close %in% TRUE & !is.na(theirs$seconds + ours$seconds)
  toString(c(
    sprintf("%s FAILED", times$who[is.na(times$seconds)]),
    sprintf("%s DISAGREES (%.10g against %.10g)", theirs$who, theirs$check, ours$check)[is_wrong],
    if (with_peers && all(theirs$who == "base R")) "NO PEER"
  ))
}

timed_result <- function(row, times, with_peers) {
  ours <- times[times$who == "cudar", ]
  theirs <- times[times$who != "cudar", ]
  against <- function(peers) sort(theirs$seconds[theirs$who %in% peers])[1] / ours$seconds
  compilers <- theirs[!is.na(theirs$first), ]
  ratio_result(
    row, against(setdiff(theirs$who, "base R")), against(eager_peers),
    named_speedup = against(row$against),
    cudar = format_seconds(ours$seconds), peers = list_times(theirs$who, theirs$seconds),
    cudar_first = if (row$cold) format_seconds(ours$first) else "",
    peers_first = list_times(compilers$who, compilers$first),
    fault = find_faults(row, ours, theirs, with_peers)
  )
}

bound_results <- function(bounds) {
  if (nrow(bounds) == 0) {
    return(NULL)
  }
  is_ceiling <- !is.na(bounds$at_most)
  limit <- ifelse(is_ceiling, bounds$at_most, bounds$at_least)
  target <- paste(ifelse(is_ceiling, "at most", "at least"), format_value(limit, bounds$unit))
  new_result(
    bounds$work, "bound", format_value(bounds$value, bounds$unit),
    target = ifelse(is.na(limit), "", target),
    met = ifelse(is_ceiling, bounds$value <= limit, bounds$value >= limit)
  )
}

# It has no value unless all of its parts have.
averaged_result <- function(row, results) {
  mean_of <- function(column) {
    exp(mean(log(as.double(results[[column]])[match(row$parts, results$work)])))
  }
  ratio_result(row, mean_of("speedup"), mean_of("eager_speedup"))
}

compare <- function(rows, folder, with_peers) {
  all_times <- read_times(folder)
  bounds <- read_records(folder, "bounds")
  results <- NULL
  for (row in rows) {
    times <- all_times[all_times$row == row$name, ]
    result <- switch(row$kind,
      timed = timed_result(row, times, with_peers),
      averaged = averaged_result(row, results),
      bounded = if (anyNA(times$seconds)) new_result(row$name, "bound", fault = "cudar FAILED")
    )
    results <- rbind(results, result, bound_results(bounds[bounds$row == row$name, ]))
  }
  results
}
