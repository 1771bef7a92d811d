# Long work shows its progress, and answers Ctrl-C between its steps.

# Puts a Ctrl-C off until `code` is done. A second one acts at once. suspendInterrupts() would not
# do, since R lifts it while it waits on a socket.
uninterrupted <- function(code) {
  is_put_off <- FALSE
  value <- withCallingHandlers(code, interrupt = function(condition) {
    if (!is_put_off) {
      is_put_off <<- TRUE
      tryInvokeRestart("resume")
    }
  })
  if (is_put_off) {
    # Only a real one gets R's own handling. R notices it in the sleep.
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(0.001)
  }
  value
}

# Gives a function that updates the bar, which ends with `frame`. cli fails to close a bar if it was
# interrupted while drawing it.
progress_bar <- function(..., frame = parent.frame()) {
  bar <- uninterrupted(cli::cli_progress_bar(..., .envir = frame))
  function(...) uninterrupted(cli::cli_progress_update(..., id = bar))
}
