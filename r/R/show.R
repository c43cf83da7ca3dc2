# Show reports in the console, the viewer, a knitted document or a supplement.

print.mcmc_audit <- function(x, ...) {
  writeLines(attr(x, "text"))
  invisible(x)
}

print.mcmc_audits <- function(x, ...) {
  if (alive(x)) writeLines(plainly(batch()$overview_text(in_python(x))))
  else print(as.data.frame(x)[names(x) != "report"], ...)
  invisible(x)
}

plot.mcmc_audit <- plot.mcmc_audits <- function(x, ...) {
  # A document has no viewer, and shows the report in its place.
  if (isTRUE(getOption("knitr.in.progress"))) return(x)
  # RStudio's viewer shows only files in the session's temporary folder.
  file <- tempfile("audit-", fileext = ".html")
  writeBin(charToRaw(plainly(batch()$page(in_python(x), book()))), file)
  viewer <- getOption("viewer", if (interactive()) utils::browseURL)
  if (is.null(viewer)) message("The report is in ", file) else viewer(file)
  invisible(file)
}

knit_print.mcmc_audit <- knit_print.mcmc_audits <- function(x, ...) {
  if (!alive(x) || !knitr::is_html_output(excludes = c("markdown", "gfm", "epub")))
    return(print(x))
  html <- plainly(if (is.data.frame(x)) batch()$overview_html(in_python(x))
                  else attr(x, "python")$html(book()))
  # A raw block, or pandoc would read the report as Markdown.
  knitr::asis_output(paste0("\n``````{=html}\n", html, "\n``````\n"))
}

write_supplement <- function(x, file = "supplement.html") {
  message(plainly(batch()$save_supplement(in_python(x), path.expand(file), book())))
  invisible(file)
}

# The reports in a report, in the rows of several, or in a list of either.
reports_in <- function(x) {
  if (inherits(x, "mcmc_audit")) return(list(x))
  if (inherits(x, "mcmc_audits")) return(unname(x[["report"]]))
  if (inherits(x, "list")) return(do.call(c, lapply(unname(x), reports_in)))
  stop("Give what audit() returns, as in write_supplement(audit(fit)).", call. = FALSE)
}

alive <- function(x) {
  objects <- lapply(reports_in(x), attr, "python")
  length(objects) > 0 && !any(vapply(objects, reticulate::py_is_null_xptr, NA))
}

in_python <- function(x) {
  if (!alive(x))
    stop("This report has no draws to plot, as after it is saved and loaded. ",
         "Run audit() again.", call. = FALSE)
  lapply(reports_in(x), attr, "python")
}
