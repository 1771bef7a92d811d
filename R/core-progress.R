# Long work shows its progress, and answers Ctrl-C between its steps.

# Puts a Ctrl-C off until `code` is done. A second one acts at once. suspendInterrupts() would not
# do, since R lifts it while it waits on a socket.
uninterrupted <- function(code) {
  put_off <- NULL
  value <- withCallingHandlers(code, interrupt = function(condition) {
    if (is.null(put_off)) {
      put_off <<- condition
      tryInvokeRestart("resume")
    }
  })
  if (!is.null(put_off)) {
    withRestarts(resume = function() NULL, {
      signalCondition(put_off)
      invokeRestart("abort")
    })
  }
  value
}

# Gives a function that updates the bar, which ends with `frame`. cli fails to close a bar if it was
# interrupted while drawing it.
progress_bar <- function(..., frame = parent.frame()) {
  bar <- uninterrupted(cli::cli_progress_bar(..., .envir = frame))
  function(...) uninterrupted(cli::cli_progress_update(..., id = bar))
}
