# Calls a function once in each worker of a parallel cluster or a mirai profile.

# Gives a function like parallel::clusterCall(). A worker that has died is an error that names it.
worker_caller <- function(cluster) {
  profile <- if (inherits(cluster, "miraiCluster")) attr(cluster, "id") else cluster
  ask <- if (inherits(profile, "cluster") && length(profile) > 0) ask_nodes else ask_daemons
  if (identical(ask, ask_daemons)) {
    check_profile(profile)
  }
  known <- NULL
  function(f, ...) {
    answers <- ask(profile, list(in_base(signed_answer), f, list(...)))
    is_signed <- vapply(answers, inherits, NA, "cudar_answer")
    signers <- vapply(answers[is_signed], `[[`, "", "worker")
    lost <- setdiff(known, signers)
    if (length(lost) > 0 || !all(is_signed)) {
      stop_lost_workers(lost, if (identical(ask, ask_nodes)) which(!is_signed), answers[!is_signed])
    }
    known <<- unique(signers)
    lapply(answers[!duplicated(signers)], `[[`, "value")
  }
}

check_profile <- function(profile) {
  if (!is.null(profile) && !is_string(profile)) {
    stop_argument("`cluster` must be a cluster or a mirai profile, not %s.", describe(profile))
  }
  if (!has_daemons(profile)) {
    stop_argument("No mirai daemons have connected. Call mirai::daemons(), or give a `cluster`.")
  }
}

has_daemons <- function(profile) {
  isNamespaceLoaded("mirai") && isTRUE(mirai::status(profile)$connections > 0)
}

# So that a worker without cudar can run it.
in_base <- function(f) {
  environment(f) <- baseenv()
  f
}

signed_answer <- function(f, arguments) {
  worker <- sprintf("process %d on %s", Sys.getpid(), Sys.info()[["nodename"]])
  structure(list(worker = worker, value = do.call(f, arguments, TRUE)), class = "cudar_answer")
}

# clusterCall() stops at the first dead node. It does not say which, and leaves the answers of the
# later ones unread, for the user's next call to take as its own. So this uses its two halves.
ask_nodes <- function(cluster, call) {
  send <- utils::getFromNamespace("sendCall", "parallel")
  receive <- utils::getFromNamespace("recvResult", "parallel")
  answers <- vector("list", length(cluster))
  waiting <- integer()
  collect <- function() {
    for (k in waiting) {
      answers[k] <<- list(tryCatch(receive(cluster[[k]]), error = conditionMessage))
      waiting <<- waiting[-1]
    }
  }
  # After Ctrl-C too.
  on.exit(collect())
  for (k in seq_along(cluster)) {
    failure <- tryCatch(error = conditionMessage, {
      send(cluster[[k]], call[[1]], call[-1])
      NULL
    })
    answers[k] <- list(failure)
    waiting <- c(waiting, if (is.null(failure)) k)
  }
  collect()
  answers
}

ask_daemons <- function(profile, call) {
  call <- as.call(call)
  if (has_daemons(profile)) mirai::collect_mirai(mirai::everywhere(call, .compute = profile))
}

stop_lost_workers <- function(names, numbers, failures) {
  who <- c(sprintf("number %d of the cluster", numbers), names)
  cause <- vapply(failures, function(failure) paste(format(failure), collapse = " "), "")
  message <- sprintf(
    "A worker failed%s: %s.", if (length(who) > 0) sprintf(" (%s)", toString(who)) else "",
    sub("[.\n]+$", "", c(cause, "it no longer answers")[1])
  )
  abort(message, "cuda_unavailable")
}
