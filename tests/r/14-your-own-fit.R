suppressMessages(library(brms))

# The audit of a saved fit, as the command gives it.
audit_file <- function(file) {
  json <- suppressWarnings(system2("mcmc-audit", c(file, "--json"), stdout = TRUE))
  jsonlite::fromJSON(json, simplifyVector = FALSE)[[1]]
}
agrees_with_r <- function(fit, stanfit) {
  found <- audit_file("fit.rds")
  draws <- posterior::as_draws_array(as.array(stanfit))
  worst <- min(posterior::summarise_draws(draws, "ess_bulk")$ess_bulk, na.rm = TRUE)
  stopifnot(
    found$chains == ncol(stanfit), found$draws == nrow(stanfit),
    found$divergences == rstan::get_num_divergent(stanfit),
    all.equal(found$min_ess_bulk, worst, tolerance = 1e-6)
  )
  found
}

fit <- readRDS("data/brms_vot.rds")
stopifnot(listing("library(mcmcaudit)")$verdict == "unusable")
listing("saveRDS")
stopifnot(agrees_with_r(fit, fit$fit)$causes[[1]]$kind == "funnel")
said <- capture.output(listing("check_hmc_diagnostics"), type = "message")
stopifnot(any(grepl("15 of 4000", said)), any(grepl("E-BFMI", said)))
stopifnot(any(grepl("EBFMIs < 0.2", deparse(rstan::check_energy), fixed = TRUE)))

refit <- readRDS("data/brms_vot_refit.rds")
ratio <- listing("times_longer")
stopifnot(
  report$passed, nchar(report$methods) > 100,
  all.equal(ratio$mcse_mean, posterior::mcse_mean(exp(b)), tolerance = 1e-6)
)
write_supplement(audit(list(first = fit, refit = refit)), "supplement.html")
stopifnot(file.size("supplement.html") > 0)

# What the installed packages save today can be read. rstanarm needs no compiling.
stops <- read.csv("data/brms_vot_data.csv")
fit <- rstanarm::stan_glm(log(vot) ~ aspirated, data = stops, seed = 1, refresh = 0)
listing("saveRDS")
stopifnot(agrees_with_r(fit, fit$stanfit)$passed)

# Nor does a brms model that is handed the compiled run's draws.
fit <- brm(vot ~ aspirated + (1 | speaker), stops, lognormal(), empty = TRUE)
fit$fit <- readRDS("data/brms_vot.rds")$fit
listing("saveRDS")
stopifnot(grepl(packageVersion("brms"), agrees_with_r(fit, fit$fit)$methods, fixed = TRUE))

weekly({
  set.seed(14)
  listing("stops <- read.csv")
  listing("saveRDS")
  stopifnot(agrees_with_r(fit, fit$fit)$divergences > 0)
  listing("smaller_steps <-")
  listing("refit <-")
  stopifnot(
    control_params(smaller_steps)$adapt_delta == 0.99,
    control_params(refit)$adapt_delta == 0.99,
    "normal(0, 0.3)" %in% prior_summary(refit)$prior,
    rstan::get_num_divergent(refit$fit) < rstan::get_num_divergent(fit$fit)
  )
})
