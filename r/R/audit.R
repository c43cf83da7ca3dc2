# Hand a fit to the audit, which is Python's mcmc_audit, and keep what comes back.

audit <- function(fit, ...) {
  typed <- substitute(fit)
  handed <- if (...length()) list(fit = lean(fit), contrasts = list(...)) else lean(fit)
  variable <- name_of(typed, if (inherits(fit, "list")) "fits" else "fit")
  # Environments are left out: they hold compiled code, and what lay around a formula.
  bytes <- serialize(handed, NULL, refhook = function(environment) "")
  audits <- plainly(batch()$from_r(bytes, variable))
  if (identical(audits[[1]]$name, variable)) return(as_report(audits[[1]]))

  # In list(m1, m2), each fit has a variable of its own.
  if (is.call(typed) && identical(typed[[1]], quote(list)) && length(audits) == length(fit))
    audits <- Map(function(one, typed, name) {
      variable <- name_of(typed, one$variable)
      reticulate::import("dataclasses")$replace(
        one, variable = variable, name = if (nzchar(name)) name else variable)
    }, audits, as.list(typed)[-1], if (is.null(names(fit))) "" else names(fit))
  as_rows(lapply(audits, as_report))
}

# The suggested code assigns to this name, so it cannot be a call such as brm(...).
name_of <- function(typed, otherwise) {
  part <- is.call(typed) && deparse1(typed[[1]]) %in% c("$", "[[")
  if (is.name(typed) || part) deparse1(typed, backtick = TRUE) else otherwise
}

# Keep what the audit reads, in a form that needs no environment.
lean <- function(x) {
  if (inherits(x, "CmdStanMCMC")) {
    # cmdstanr reads its files only when it is asked to.
    x$draws(format = "draws_array")
    x$sampler_diagnostics()
    private <- Filter(Negate(is.function), as.list(x$.__enclos_env__$private))
    return(structure(list(.__enclos_env__ = list(private = private)), class = class(x)))
  }
  if (is.environment(x) && !is.object(x)) x <- as.list(x, sorted = TRUE)
  if (inherits(x, "brmsfit")) x$criteria <- NULL
  if (inherits(x, "list")) x[] <- lapply(x, lean)
  x
}

as_report <- function(one) {
  report <- lapply(plainly(one$data()), function(x) if (is.null(x)) NA else x)
  report$files <- NULL
  if (is.null(report$error)) {
    digits <- lapply(plainly(one$digits()), unlist)
    report$digits <- data.frame(digits[names(digits) != "quantity"],
                                row.names = digits$quantity)
    report$problems <- as_table(report$problems)
    report$causes <- as_table(report$causes)
    report$notes <- as.character(report$notes)
  }
  # The text is kept, since Python's object does not outlive the session.
  structure(report, class = "mcmc_audit", python = one, text = plainly(one$text(book())))
}

# A row for each finding. The quantities that it names are a list column.
as_table <- function(findings) {
  if (!length(findings)) return(data.frame(kind = character(), code = character()))
  do.call(rbind, lapply(findings, function(finding) {
    finding$parameters <- I(list(as.character(finding$parameters)))
    data.frame(lapply(finding, function(x) if (is.null(x)) NA else x))
  }))
}

as_rows <- function(reports) {
  fields <- c("name", "verdict", "passed", "max_rhat", "min_ess_bulk", "min_ess_tail",
              "divergences", "error")
  rows <- data.frame(sapply(fields, simplify = FALSE, function(field)
    sapply(reports, function(report) c(report[[field]], NA)[1])))
  rows$report <- structure(reports, names = rows$name)
  structure(rows, class = c("mcmc_audits", "data.frame"))
}
