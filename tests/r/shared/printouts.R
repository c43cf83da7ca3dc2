# What holds a chapter's printouts to the fits that they are said to come from.

# The lines of each text fence in a chapter.
printouts <- function(chapter) {
  file <- file.path(normalizePath("../tools"), "../book", paste0(chapter, ".ipynb"))
  cells <- jsonlite::read_json(file)$cells
  page <- trimws(unlist(lapply(cells, `[[`, "source")), "right")
  lapply(which(page == "```text"), \(at) page[at + seq_len(match("```", page[-(1:at)]) - 1)])
}

# The lines that summary(fit) puts on a screen of this width, with its warning.
as_printed <- function(fit, width = 80) {
  old <- options(width = width)
  on.exit(options(old))
  warned <- NULL
  lines <- withCallingHandlers(capture.output(summary(fit)), warning = \(w) {
    warned <<- c("Warning message:", conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  trimws(c(lines, warned), "right")
}
