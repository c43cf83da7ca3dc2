# Runs listings as the site does, for r_listings.py. Each folder holds one listing's
# code, its measure and the listings above it, and is given the value that results.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  runner <- source(arguments[1])$value
  read <- \(file) paste(readLines(file, warn = FALSE), collapse = "\n")
  pdf(NULL)
  for (folder in list.files(arguments[2], full.names = TRUE)) {
    code <- read(file.path(folder, "code"))
    above <- vapply(list.files(folder, "^above", full.names = TRUE), read, "")
    log <- file(file.path(folder, "log"), "w")
    sink(log, type = "message")
    capture.output(value <- if (runner$prepare(code, above)) {
      runner$run(code, read(file.path(folder, "measure")))
    } else "error")
    sink(type = "message")
    close(log)
    writeLines(value, file.path(folder, "value"))
  }
})
