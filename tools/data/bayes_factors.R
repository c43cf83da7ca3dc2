# Estimate the same Bayes factors again and again, for chapter 16.
# From the repository's root (about twelve minutes):
#
#   Rscript tools/data/bayes_factors.R [SEED [FOLDER]]
library(rstan)
library(bridgesampling)

arguments <- commandArgs(trailingOnly = TRUE)
given <- function(i, otherwise) if (length(arguments) >= i) arguments[i] else otherwise
set.seed(as.integer(given(1, 16)))
folder <- given(2, "book/data")

# A row for each word: its mean log reaction time, from all 25 subjects, after each
# subject's own mean is taken away.
data(fhch2010, package = "afex")
trials <- droplevels(subset(fhch2010, task == "lexdec" & stimulus == "word" & correct))
trials$y <- trials$log_rt - ave(trials$log_rt, trials$id)
sigma <- sigma(lm(y ~ item, trials))
words <- do.call(rbind, lapply(split(trials, trials$item), \(word) data.frame(
  item = word$item[1],
  freq = if (word$frequency[1] == "high") 0.5 else -0.5,
  len = as.integer(as.character(word$length[1])) - 5,
  y = round(mean(word$y), 5),
  se = round(sigma / sqrt(nrow(word)), 5)
)))
write.csv(words, file.path(folder, "lexdec_words.csv"), row.names = FALSE, quote = FALSE)

program <- stan_model("tools/data/stan/word_means.stan")

# Returns the draws of b, their diagnostics and the bridge sampler's result.
by_stan <- function(X, draws) {
  data <- list(N = nrow(X), K = ncol(X), X = X, y = words$y, se = words$se)
  fit <- sampling(
    program, data, iter = 1000 + draws / 4, warmup = 1000, refresh = 0,
    control = list(adapt_delta = 0.95), seed = sample.int(1e6, 1)
  )
  x <- posterior::as_draws_array(as.array(fit, pars = c("b", "tau")))
  checks <- posterior::summarise_draws(x, "rhat", "ess_bulk", "ess_tail")
  list(
    x = x, b = as.matrix(fit, pars = "b"), bridge = bridge_sampler(fit, silent = TRUE),
    rhat = max(checks$rhat), ess = min(checks$ess_bulk, checks$ess_tail),
    divergences = get_num_divergent(fit)
  )
}

# The estimate of the posterior density is the one that brms::hypothesis() uses.
savage_dickey <- function(x) dnorm(0, 0, 0.05) / brms::density_ratio(x)

# The larger of the two marginal likelihoods' errors, as the bridge sampler judges them.
reported_error <- function(...) max(sapply(list(...), \(x) error_measures(x$bridge)$cv))

plan <- rep(c(4000, 40000), c(4, 3))
rows <- NULL
for (i in seq_along(plan)) {
  larger <- by_stan(model.matrix(~ freq + len, words), plan[i])
  smaller <- by_stan(model.matrix(~freq, words), plan[i])
  if (i == 1) {
    posterior::variables(larger$x) <- c("b_Intercept", "b_freq", "b_len", "sd_item__Intercept")
    saveRDS(larger$x, file.path(folder, "lexdec_words_draws.rds"))
  }
  rows <- rbind(rows, cbind(draws = plan[i], signif(data.frame(
    mean_len = mean(larger$b[, 3]),
    bridge_len = bf(larger$bridge, smaller$bridge)$bf,
    reported_error = reported_error(larger, smaller),
    bridge_warned = as.numeric(max(larger$bridge$niter, smaller$bridge$niter) > 1000),
    savage_dickey_len = savage_dickey(larger$b[, 3]),
    savage_dickey_freq = savage_dickey(larger$b[, 2]),
    log_ml = larger$bridge$logml,
    rhat = max(larger$rhat, smaller$rhat),
    ess = min(larger$ess, smaller$ess),
    divergences = larger$divergences + smaller$divergences
  ), 6)))
  write.csv(rows, file.path(folder, "bayes_factors.csv"), row.names = FALSE)
}
