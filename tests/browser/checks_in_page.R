# Runs as much of a page's file in tests/r as base R can: the listings that the site
# runs, and the checks that follow them. A check that is false is an error.
function(listings, checks) {
  live <- FALSE  # whether the last listing that was named could be run
  listing <- function(text) {
    found <- grep(text, listings, fixed = TRUE, value = TRUE)
    live <<- length(found) == 1
    if (!live) stop("this listing is not found in the page")
    eval(parse(text = found), globalenv())
  }
  assign("listing", listing, globalenv())
  absent <- "not found|could not find function|no package called|cannot open"
  held <- 0
  for (part in parse(text = checks)) {
    calls <- all.names(part)
    checking <- "stopifnot" %in% calls
    if ("weekly" %in% calls || (checking && !live && !"listing" %in% calls)) next
    tryCatch({
      capture.output(suppressWarnings(eval(part, globalenv())))
      held <- held + checking
    }, error = function(error) {
      if (!grepl(absent, conditionMessage(error))) stop(error)
      if (!checking) live <<- FALSE
    })
  }
  cat(held, "checks held\n")
}
