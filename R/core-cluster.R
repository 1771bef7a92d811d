# Calls a function once in each worker of a parallel cluster or a mirai profile.

# Gives a function like parallel::clusterCall(). A worker that has died is an error that names it.
worker_caller <- function(cluster, name = "cluster") {
  profile <- if (inherits(cluster, "miraiCluster")) attr(cluster, "id") else cluster
  has_nodes <- inherits(profile, "cluster") && length(profile) > 0
  if (!has_nodes) {
    check_profile(profile, name)
  }
  ask <- if (has_nodes) ask_nodes else ask_daemons
  known <- list()
  function(f, ...) {
    call <- list(in_base(signed_answer), f, list(...))
    # An answer left unread would be taken for that of the next call.
    answers <- uninterrupted(ask(profile, call))
    is_signed <- vapply(answers, inherits, NA, "cudar_answer")
    signers <- lapply(answers[is_signed], `[[`, "worker")
    lost <- setdiff(known, signers)
    if (length(lost) > 0 || !all(is_signed)) {
      stop_lost_workers(lost, if (has_nodes) which(!is_signed), answers[!is_signed])
    }
    known <<- unique(signers)
    lapply(answers[!duplicated(signers)], `[[`, "value")
  }
}

check_profile <- function(profile, name) {
  if (!is.null(profile) && !is_string(profile)) {
    stop_argument("`%s` must be a cluster or a mirai profile, not %s.", name, describe(profile))
  }
  if (!has_daemons(profile)) {
    stop_argument("No mirai daemons have connected. Call mirai::daemons(), or give a `%s`.", name)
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
  worker <- list(pid = Sys.getpid(), host = Sys.info()[["nodename"]])
  stopped <- function(i) errorCondition("It was interrupted.", class = "cuda_error")
  value <- tryCatch(do.call(f, arguments, TRUE), interrupt = stopped)
  structure(list(worker = worker, value = value), class = "cudar_answer")
}

# clusterCall() stops at the first dead node. It does not say which, and leaves the answers of the
# later ones unread, for the user's next call to take as its own. So this uses its two halves.
ask_nodes <- function(cluster, call) {
  send <- utils::getFromNamespace("sendCall", "parallel")
  receive <- utils::getFromNamespace("recvResult", "parallel")
  failures <- lapply(cluster, function(node) {
    tryCatch(error = conditionMessage, {
      send(node, call[[1]], call[-1])
      NULL
    })
  })
  answer <- function(node, failure) failure %||% tryCatch(receive(node), error = conditionMessage)
  unname(Map(answer, cluster, failures))
}

ask_daemons <- function(profile, call) {
  call <- as.call(call)
  if (has_daemons(profile)) mirai::collect_mirai(mirai::everywhere(call, .compute = profile))
}

stop_lost_workers <- function(workers, numbers, failures) {
  names <- vapply(workers, function(x) sprintf("process %d on %s", x$pid, x$host), "")
  who <- c(sprintf("number %d of the cluster", numbers), names)
  cause <- vapply(failures, function(failure) paste(format(failure), collapse = " "), "")
  message <- sprintf(
    "A worker failed%s: %s.", if (length(who) > 0) sprintf(" (%s)", toString(who)) else "",
    sub("[.\n]+$", "", c(cause, "it no longer answers")[1])
  )
  abort(message, "cuda_unavailable")
}
