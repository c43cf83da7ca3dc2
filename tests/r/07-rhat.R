suppressMessages(library(brms))
fit <- readRDS("data/brms_speakers.rds")

stopifnot(round(listing("classic <- function"), 2) == 1.21)

set.seed(7)
both <- listing("rank_rhat <- function")
stopifnot(both > 1.01)

x <- posterior::extract_variable_matrix(fit, "b_Intercept")
shifted <- narrow <- x
shifted[, 4] <- x[, 4] + sd(x)
narrow[, 4] <- mean(x) + (x[, 4] - mean(x)) / 3
for (run in list(x, shifted, narrow)) {
  stopifnot(abs(rank_rhat(run) - posterior::rhat(run)) < 1e-4)
}
stopifnot(is.finite(posterior::rhat(x[, 1])), abs(cor(x[, 1], x[, 2])) < 0.2)

# summarise_draws() has the quantities that summary() leaves out.
worst <- listing("mcmc_rank_hist")
printed <- capture.output(summary(fit))
stopifnot(
  worst$rhat[1] == max(rhats$rhat),
  c("lp__", "r_speaker[s01,Intercept]") %in% rhats$variable,
  !grepl("lp__|r_speaker", printed),
  any(grepl("^aspirated .* 1\\.00 ", printed))
)

# brms is silent at an R-hat of 1.03, and warns at 1.1.
with_shift <- function(distance) {
  draws <- fit$fit@sim$samples[[4]]$b_aspirated
  fit$fit@sim$samples[[4]]$b_aspirated <- draws + distance * sd(tail(draws, 1000))
  list(
    rhat = posterior::rhat(posterior::extract_variable_matrix(fit, "b_aspirated")),
    warned = tryCatch(is.null(capture.output(summary(fit))), warning = \(w) TRUE)
  )
}
mild <- with_shift(0.55)
gross <- with_shift(1)
stopifnot(mild$rhat > 1.02, mild$rhat < 1.05, !mild$warned, gross$warned)

# Exercise 7.5.
source("../tests/r/shared/printouts.R")
short <- readRDS("data/lexdec_short.rds")
stopifnot(identical(printouts("07-rhat"), list(as_printed(short, width = 100))))

# Separate jobs with one seed make copies, and R-hat passes them.
weekly({
  first <- update(fit, chains = 1, seed = 1, refresh = 0, recompile = TRUE)
  second <- update(first, chains = 1, seed = 1, refresh = 0)
  both <- combine_models(first, second, first, second)
  x <- posterior::extract_variable_matrix(both, "b_aspirated")
  stopifnot(x[, 1] == x[, 2], posterior::rhat(x) < 1.01)
})
