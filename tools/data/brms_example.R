# Fit the brms model of chapter 14 twice, and export both fits to book/data/.
# Run from the repository's root: Rscript tools/data/brms_example.R
library(brms)

# Simulated fieldwork: four speakers say 15 words with each kind of stop.
set.seed(14)
stops <- expand.grid(token = 1:15, aspirated = 0:1, speaker = sprintf("s%02d", 1:4))
speaker_effect <- rnorm(4, 0, 0.15)
stops$vot <- rlnorm(
  nrow(stops), log(20) + 1.2 * stops$aspirated + speaker_effect[stops$speaker], 0.25
)
write.csv(stops, "book/data/brms_vot_data.csv", row.names = FALSE)

export <- function(fit, name) {
  draws <- as.data.frame(as_draws_df(fit))
  draws <- cbind(draws, unstack(nuts_params(fit), Value ~ Parameter))
  draws$max_treedepth__ <- control_params(fit)$max_treedepth
  write.csv(signif(draws, 6), gzfile(file.path("book/data", name)), row.names = FALSE)

  # R's own answers, which tests/audit/test_audit_files.py holds the package to.
  rounded <- as_draws_df(signif(as.data.frame(as_draws_df(fit)), 6))
  print(as.data.frame(posterior::summarise_draws(rounded)), digits = 8)
  print(rstan::get_num_divergent(fit$fit))
  print(rstan::get_num_max_treedepth(fit$fit))
  print(rstan::get_bfmi(fit$fit))
}

model <- vot ~ aspirated + (1 | speaker)
fit <- brm(model, stops, lognormal(), seed = 14, refresh = 0)
export(fit, "brms_vot.csv.gz")

refit <- brm(
  model, stops, lognormal(),
  prior = prior(normal(0, 0.3), class = sd),
  control = list(adapt_delta = 0.99), seed = 14, refresh = 0
)
export(refit, "brms_vot_refit.csv.gz")
