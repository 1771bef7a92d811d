# Calls a function once in each worker of a parallel cluster or a mirai profile.

# Gives a function like parallel::clusterCall(). A worker that has died is an error that names it.
worker_caller <- function(cluster, name = "cluster") {
  profile <- if (inherits(cluster, "miraiCluster")) attr(cluster, "id") else cluster
  has_nodes <- inherits(profile, "cluster") && length(profile) > 0
  if (!has_nodes) {
    check_profile(profile, name)
  }
  known <- list()
  function(f, ...) {
    # Without byte code, a short call is one write. TCP holds a second one back for 40 ms, and a
    # terminal's Ctrl-C kills a worker that has read half a call.
    call <- list(in_base(signed_answer), utils::removeSource(f), list(...))
    answers <- if (has_nodes) ask_nodes(profile, call) else ask_daemons(profile, call)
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
  # An error is the node's failure only if the node no longer answers. It may be R's time limit.
  attempt <- function(node, code) {
    tryCatch(uninterrupted(code), error = function(e) {
      if (catches_up(node)) stop(e) else conditionMessage(e)
    })
  }
  answer <- function(node) {
    if (inherits(node$con, "sockconn")) {
      socketSelect(list(node$con))
    }
    attempt(node, receive_answer(node))
  }
  on.exit(uninterrupted(lapply(cluster, catches_up)))
  failures <- lapply(cluster, function(node) attempt(node, send_call(node, call[[1]], call[-1])))
  answers <- Map(function(node, failure) failure %||% answer(node), cluster, failures)
  on.exit()
  unname(answers)
}

send_call <- function(node, f, arguments) {
  utils::getFromNamespace("sendCall", "parallel")(node, f, arguments)
  NULL
}

receive_answer <- function(node) {
  utils::getFromNamespace("recvResult", "parallel")(node)
}

# Drops a node's unread answers. They cannot be counted, since a terminal's Ctrl-C reaches the
# workers too, and may make one lose a call.
catches_up <- function(node) {
  token <- list(cudar_token = Sys.time())
  isTRUE(quietly({
    send_call(node, identity, list(token))
    repeat if (identical(receive_answer(node), token)) break
    TRUE
  }))
}

ask_daemons <- function(profile, call) {
  call <- as.call(call)
  if (has_daemons(profile)) {
    mirai::collect_mirai(uninterrupted(mirai::everywhere(call, .compute = profile)))
  }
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
