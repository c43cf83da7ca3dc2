library(brms)
fit <- readRDS("data/brms_speakers.rds")

listing("thin_draws")
stopifnot(tenth == draws[seq(1, 1000, by = 10), , ])
stopifnot(
  round(listing("ess_mean")$ess_mean) == 357,
  round(summarise_draws(draws, "ess_mean")$ess_mean) == 1219
)

listing("kept <- function")
stopifnot(round(100 * kept(c(0.9, 0.85, 0, -0.5), 10), 1) == c(91.8, 82.8, 10, 3.3))
stopifnot(listing("which.min") == 92)  # exercise 10.3

# Thinning by 10 raises the error by a tenth. The ratio's standard error is 0.02.
set.seed(10)
errors <- listing("thinned <- runs")
stopifnot(abs(errors["thinned"] / errors["all"] - 1.1) < 5 * 0.02)

listing("posterior_epred")
stopifnot(all.equal(predicted, posterior_epred(fit)[seq(1, 4000, by = 10), ]))

weekly({
  # With thin = 10, the other draws are nowhere in the fit.
  thinned <- update(fit, thin = 10, seed = 10, refresh = 0, recompile = TRUE)
  stopifnot(ndraws(thinned) == 400, lengths(thinned$fit@sim$samples[[1]]) == 200)
})
