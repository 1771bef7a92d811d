test_that("Ctrl-C is put off until a step is done, and a second one is not", {
  skip_without_interrupts()
  run <- in_new_r({
    press <- function() {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(0.05)
    }
    steps_done <- function(presses) {
      steps <- 0
      step <- function() {
        for (k in seq_len(presses)) {
          press()
          steps <<- steps + 1
        }
        "done"
      }
      list(tryCatch(cudar:::uninterrupted(step()), interrupt = function(i) "ended"), steps)
    }
    resumed <- withCallingHandlers(
      cudar:::uninterrupted(c(press(), "resumed")),
      interrupt = function(i) invokeRestart("resume")
    )
    c(lapply(c(0, 1, 3), steps_done), resumed)
  })
  expect_identical(run$value, list(list("done", 0), list("ended", 1), list("ended", 1), "resumed"))
})

test_that("a Ctrl-C that was put off, and that nothing catches, gets R's own handling", {
  skip_without_interrupts()
  expect_error(
    in_new_r({
      options(error = quote(quit(status = 7)))
      cudar:::uninterrupted(c(tools::pskill(Sys.getpid(), tools::SIGINT), Sys.sleep(0.05)))
    }),
    "status 7"
  )
})

test_that("Ctrl-C while a bar is first drawn is an interrupt, and the bar is closed", {
  skip_without_interrupts()
  run <- in_new_r({
    options(cli.progress_show_after = 0, cli.progress_handlers_only = "cli")
    presses <- 0
    press <- function(message) {
      if ((presses <<- presses + 1) == 1) tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(0.05)
    }
    work <- function() {
      advance_bar <- cudar:::progress_bar("Work", total = 2)
      advance_bar(force = TRUE)
    }
    outcome <- tryCatch(withCallingHandlers(work(), message = press), interrupt = class)
    list(outcome[1], cli::cli_progress_num())
  })
  expect_identical(run$value, list("interrupt", 0L))
})
