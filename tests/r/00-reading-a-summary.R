suppressMessages(library(brms))
options(width = 80)

# Every line of the chapter's printouts is one that R prints for the stored fit.
source("../tests/r/shared/printouts.R")
shown <- unlist(printouts("00-reading-a-summary"))

fit <- readRDS("data/brms_vot.rds")
warned <- character()
withCallingHandlers(rstan:::throw_sampler_warnings(fit$fit), warning = function(w) {
  warned <<- c(warned, conditionMessage(w))
  invokeRestart("muffleWarning")
})
printed <- c(
  "Warning messages:",
  unlist(strsplit(paste0(seq_along(warned), ": ", warned), "\n")),
  trimws(capture.output(suppressWarnings(summary(fit))), "right")
)
squeeze <- \(lines) gsub(" +", " ", lines)
stopifnot(
  length(warned) == 3,
  identical(head(shown[shown != ""], sum(printed != "")), printed[printed != ""]),
  squeeze(shown) %in% squeeze(printed)
)

weekly({
  set.seed(1)
  again <- listing("summary(fit)")
  stopifnot(abs(again$fixed["aspirated", "Estimate"] - 1.13) < 0.01)
})
