suppressMessages(library(brms))
set.seed(12)

stopifnot(listing("cov2cor")[1, 2] < -0.998)
stopifnot(abs(cov2cor(vcov(lm(log(closure_ms) ~ I(rate - 5.5), closures)))[1, 2]) < 0.2)

fit <- readRDS("data/brms_vot.rds")
divergences <- listing("mcmc_pairs")
stopifnot(divergences > 0, divergences == rstan::get_num_divergent(fit$fit))

# What brms writes: non-centred effects, centred columns, ordered intercepts.
code <- function(...) suppressMessages(stancode(..., data = closures))
has <- function(text, code) grepl(text, code, fixed = TRUE)
stopifnot(
  has("std_normal_lpdf(z_1[1])", code(closure_ms ~ (1 | speaker))),
  has("Xc[, i - 1] = X[, i] - means_X[i - 1]", code(closure_ms ~ rate)),
  !has("Xc", code(closure_ms ~ 0 + Intercept + rate)),
  has("ordered[2]", code(closure_ms ~ 1, family = mixture(gaussian, gaussian)))
)

refit <- \(fit, ...) suppressWarnings(update(fit, ..., refresh = 0, recompile = FALSE))
steps <- \(fit) mean(rstan::get_num_leapfrog_per_iteration(fit$fit))

# With four speakers, divergences lean to large SDs in other runs too.
weekly({
  again <- suppressWarnings(
    update(fit, chains = 12, seed = 12, refresh = 0, recompile = TRUE)
  )
  sd <- as.vector(as.matrix(again, variable = "sd_speaker__Intercept"))
  place <- ecdf(sd)(sd[rstan::get_divergent_iterations(again$fit)])
  print(c(length(place), mean(place > 0.5), mean(place > 0.75), mean(place < 0.25)))
  stopifnot(mean(place > 0.75) > 2 * mean(place < 0.25))

  fit <- again
  listing("adapt_delta = 0.99")
  stopifnot(rstan::get_num_divergent(fit$fit) < length(place) / 2)
})

# An uncentred interaction is a ridge, and near copies of a predictor a thinner one.
weekly({
  listing("rate_c * voiced")
  raw <- refit(fit, ~ rate * voiced, newdata = closures)
  b <- as.matrix(raw)
  stopifnot(round(cor(b[, "b_voiced"], b[, "b_rate:voiced"]), 3) == -0.999)
  stopifnot(steps(raw) / steps(fit) > 6, steps(raw) / steps(fit) < 17)

  closures$twin <- closures$rate + rnorm(192, sd = 1e-4)
  twins <- refit(fit, ~ rate + twin, newdata = closures, chains = 1, iter = 500)
  stopifnot(rstan::get_num_max_treedepth(twins$fit) > 0)
})

# A low ESS for the intercept of a mixed model grows with the run.
weekly({
  stops <- expand.grid(token = 1:5, aspirated = 0:1, speaker = 1:20)
  log_mean <- 3 + 1.2 * stops$aspirated + rnorm(20, 0, 0.6)[stops$speaker]
  stops$vot <- rlnorm(200, log_mean, 0.1)
  speakers <- update(readRDS("data/brms_speakers.rds"), chains = 0, recompile = TRUE)
  short <- refit(speakers, newdata = stops, chains = 4, iter = 1500, warmup = 1000)
  long <- refit(short, iter = 5000, warmup = 1000)
  ess <- sapply(list(short, long), \(fit) {
    posterior::ess_bulk(posterior::extract_variable_matrix(fit, "b_Intercept"))
  })
  print(ess)
  stopifnot(ess[1] < 400, ess[2] > 400, ess[2] > 3 * ess[1])
})

# Under brms's default priors, separation gives a large but finite effect.
weekly({
  listing("deletion <- data.frame")
  default <- suppressWarnings(brm(
    deleted | trials(20) ~ consonant, deletion, binomial(), iter = 11000, warmup = 1000,
    refresh = 0
  ))
  effect <- fixef(default)["consonant", ]
  priors <- prior_summary(default)
  stopifnot(
    priors$prior[priors$class == "b"] == "",
    abs(effect["Estimate"] - 9) < 1, effect["Q97.5"] > 20,
    fixef(fit)["consonant", "Q97.5"] < 10
  )
})

# A negative mean is rejected as a start, and so is a mean of zero.
weekly({
  said <- capture.output(
    gamma <- suppressWarnings(
      brm(closure_ms ~ voiced, closures, Gamma("identity"), chains = 20, iter = 600)
    )
  )
  stopifnot(any(grepl("Rejecting initial value", said)), nchains(gamma) == 20)
  stopifnot(abs(fixef(gamma)[1, 1] - with(closures, mean(closure_ms[voiced == 0]))) < 1)
  said <- capture.output(try(update(gamma, chains = 1, init = 0)))
  stopifnot(any(grepl("Initialization failed", said)))
})
