# Runs one page's R listings for r_listings.py, and gives its checks two functions:
#
#   listing("text")  runs the one listing that contains the text, as if typed at the
#                    prompt, and returns its last value.
#   weekly({ ... })  holds whatever compiles a model. Without --weekly it is skipped,
#                    and the listings that it names are only parsed.
#
# Listings that the checks never name are run afterwards, in the page's order,
# but for those that the site can run, which in_page.R takes.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  files <- list.files(arguments[1], full.names = TRUE)
  code <- vapply(files, \(file) paste(readLines(file), collapse = "\n"), "")
  state <- rep("waiting", length(files))

  find <- function(text) {
    found <- grep(text, code, fixed = TRUE)
    if (length(found) != 1) stop(length(found), " listings contain ", dQuote(text))
    found
  }
  run <- function(i) {
    state[i] <<- "run"
    cat("--- listing", i, "---\n", code[[i]], "\n")
    source(files[i], print.eval = TRUE)$value
  }
  put_off <- function(part) {
    if (is.call(part) && identical(part[[1]], quote(listing))) {
      i <- find(eval(part[[2]], globalenv()))
      parse(files[i])
      if (state[i] == "waiting") state[i] <<- "weekly"
    } else if (is.call(part)) {
      lapply(Filter(is.call, as.list(part)), put_off)
    }
  }

  attach(name = "listings", list(
    listing = \(text) invisible(run(find(text))),
    weekly = \(checks) invisible(
      if (as.logical(arguments[3])) checks else put_off(substitute(checks))
    )
  ))
  pdf(NULL)
  if (file.exists(arguments[2])) source(arguments[2])
  for (i in which(state == "waiting" & endsWith(files, "copy.R"))) run(i)
  cat("\n", sum(state != "weekly"), " run, ", sum(state == "weekly"), " weekly\n", sep = "")
})
