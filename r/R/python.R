# Start Python, and keep its ways out of sight.

session <- new.env()

.onLoad <- function(libname, pkgname) {
  reticulate::py_require("numpy>=2.2", python_version = ">=3.12")
}

# The module through which the audit is called. The first call starts Python.
batch <- function() {
  if (!is.null(session$batch)) return(session$batch)
  if (!reticulate::py_available() && !nzchar(Sys.getenv("RETICULATE_PYTHON")) &&
      !isTRUE(getOption("knitr.in.progress")))
    message("Starting the audit. The first time, reticulate downloads Python and NumPy ",
            "for it, into a folder of its own. Your fit stays on this computer.")
  python <- tryCatch(reticulate::py_config(), error = function(e)
    stop("The audit could not get its Python. The first use needs the internet.\n",
         conditionMessage(e), call. = FALSE))
  if (python$version < "3.12" || !isTRUE(python$numpy$version >= "2.2"))
    stop("The audit needs Python 3.12 and NumPy 2.2, or later, and reticulate has chosen ",
         python$python, ".\nRestart R, and run Sys.setenv(RETICULATE_PYTHON = \"managed\") ",
         "before library(mcmcaudit).", call. = FALSE)
  bundled <- system.file("python", package = "mcmcaudit", mustWork = TRUE)
  reticulate::import("sys", convert = FALSE)$path$insert(0L, bundled)
  session$batch <- reticulate::import("mcmc_audit.batch")
}

# Turn an exception into an ordinary error, with the audit's own words.
plainly <- function(call) {
  tryCatch(call, python.builtin.Exception = function(e)
    stop(reticulate::py_str(e), call. = FALSE))
}

# The site that served this package, for links to the chapters; or NULL.
book <- function() utils::packageDescription("mcmcaudit")$URL
