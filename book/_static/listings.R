# Runs a listing as if it were typed at R's prompt, for listings.js and `make r-test`.
local(envir = new.env(parent = baseenv()), {
  settings <- options()
  parsed <- function(code) parse(text = code, keep.source = TRUE)
  is_call_to <- function(part, names) is.call(part) && deparse(part[[1]])[1] %in% names

  # The names that code reads before it has given them a value, and then `later`.
  reads <- function(parts, later = character()) {
    for (part in rev(as.list(parts))) {
      whole <- is_call_to(part, c("<-", "=")) && is.name(part[[2]])
      if (whole) later <- setdiff(later, as.character(part[[2]]))
      later <- union(later, names_in(if (whole) part[[3]] else part))
    }
    later
  }
  # all.names() misses a function's default arguments.
  names_in <- function(part) {
    if (is.call(part) || is.pairlist(part)) unlist(lapply(part, names_in))
    else if (is.name(part)) as.character(part)
  }
  assigns <- function(part) {
    if (!is.call(part) || is_call_to(part, "function")) return(character())
    target <- if (is_call_to(part, c("<-", "="))) all.vars(part[[2]])[1]
    c(target, unlist(lapply(part, assigns)))
  }

  # Print each value, and word an error or a warning as the prompt does.
  at_prompt <- function(parts) {
    tell <- function(kind, condition) {
      call <- conditionCall(condition)
      own <- is.null(call) || deparse(call)[1] %in% c(
        "eval(part, globalenv())", "parse(text = code, keep.source = TRUE)"
      )
      place <- if (!own) paste0(" in ", deparse(call)[1], " ")
      cat(kind, place, ": ", conditionMessage(condition), "\n", sep = "", file = stderr())
    }
    last <- NULL
    tryCatch(
      withCallingHandlers({
        for (part in parts) {
          last <- withVisible(eval(part, globalenv()))
          if (last$visible) print(last$value)
        }
        list(value = last$value)
      }, warning = function(condition) {
        tell("Warning", condition)
        invokeRestart("muffleWarning")
      }),
      error = function(condition) {
        tell("Error", condition)
        NULL
      }
    )
  }

  is_blank <- function(x) is.atomic(x) && length(x) > 0 && all(is.na(x) & !is.nan(x))

  # The numbers that an exercise's key judges. NA says that there is no answer yet.
  measured <- function(answer, measure) {
    if (!is.function(answer)) return(if (is_blank(answer)) NA)
    f <- function(...) {
      value <- answer(...)
      if (is_blank(value)) invokeRestart("unanswered")
      value
    }
    set.seed(1, "default", "default", "default")
    withRestarts(eval(parsed(measure), list(f = f), globalenv()), unanswered = \() NA)
  }

  list(
    # Empty the workspace, and run those of the listings above that the code needs.
    prepare = function(code, above) {
      rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
      options(settings)
      RNGkind("default", "default", "default")
      lenient <- function(code) tryCatch(parsed(code), error = \(e) expression())
      wanted <- reads(lenient(code))
      needed <- character()
      for (earlier in rev(above)) {
        parts <- lenient(earlier)
        # One that no longer parses is run, to show its error, if it names the thing.
        given <- if (length(parts)) unlist(lapply(parts, assigns)) else {
          regmatches(earlier, gregexpr("[[:alnum:]._]+(?= *<-)", earlier, perl = TRUE))[[1]]
        }
        if (any(given %in% wanted)) {
          needed <- c(earlier, needed)
          wanted <- reads(parts, wanted)
        }
      }
      !is.null(at_prompt(parsed(needed)))
    },

    # Run the code. Return "error", "unanswered", "other", or its numbers as text.
    run = function(code, measure = "") {
      result <- at_prompt(parsed(code))
      if (!is.null(result) && nzchar(measure)) {
        measuring <- function() invisible(measured(result$value, measure))
        result <- at_prompt(list(as.call(list(measuring))))
      }
      value <- result$value
      if (is.data.frame(value)) value <- unlist(value)
      if (is.null(result)) "error"
      else if (is_blank(value)) "unanswered"
      else if (!(is.numeric(value) || is.logical(value)) || !length(value) %in% 1:20) "other"
      else paste(sprintf("%.8g", as.numeric(value)), collapse = "; ")
    }
  )
})
