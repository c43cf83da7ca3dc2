# Fits of SIMULATED data with known faults: does the audit name each one's cause, and
# does its advice cure it? docs/causes.md has the results.
#
#   Rscript tools/checks/causes.R HALF FOLDER fit      make the fits
#   Rscript tools/checks/causes.R HALF FOLDER follow   audit them, and type the advice
#   Rscript tools/checks/causes.R development FOLDER keep   write tests/audit/fits/
#
# HALF is "development" or "unseen", and mcmc-audit must be on the PATH. A fit that is in
# FOLDER already is not made again.
suppressMessages(library(brms))
given <- setNames(as.list(commandArgs(TRUE)), c("half", "folder", "step"))
dir.create(given$folder, recursive = TRUE, showWarnings = FALSE)
options(mc.cores = 1, brms.backend = "cmdstanr",
        cmdstanr_write_stan_file_dir = Sys.getenv("STAN_PROGRAMS", given$folder))

# Speakers crossed with words, a condition, a covariate, and their linear predictor.
design <- function(speakers = 12, words = 9, conds = 3, sd = 0.6, word_sd = 0) {
  d <- expand.grid(speaker = factor(1:speakers), word = factor(1:words))
  d$cond <- factor(sample(rep_len(letters[1:conds], nrow(d))))
  d$freq <- rnorm(nrow(d))
  d$eta <- 0.5 * (d$cond == "b") - 0.4 * d$freq +
    rnorm(speakers, 0, sd)[d$speaker] + rnorm(words, 0, word_sd)[d$word]
  d
}
# brms writes the response's median and MAD into its default priors. With those held
# fixed, one compiled program serves many data sets.
placed <- function(x, at, spread) at + spread * (x - median(x)) / mad(x)
noisy <- function(eta, sd = 1) eta + rnorm(length(eta), 0, sd)
hz <- function(eta, sd = 1) placed(noisy(eta, sd), 500, 60)
ms <- function(eta, sd = 1) exp(placed(noisy(eta, sd), 6.4, 0.25))
binary <- function(eta) rbinom(length(eta), 1, plogis(eta))
rating <- function(eta) findInterval(eta + rlogis(length(eta)), c(-1.5, -0.4, 0.6, 1.7)) + 1
counts <- function(eta) rpois(length(eta), exp(1.5 + 0.5 * eta))
variant <- function(eta) factor(c("stop", "tap", "zero")[
  max.col(cbind(0, eta, -eta / 2) - log(rexp(3 * length(eta))))])

# A case is its true cause, the columns that it adds to a design, and brm's arguments.
# `also` names the causes that would be true of a fault that has no rule.
case <- function(cause, design, columns, ..., also = NULL)
  list(cause = cause, also = also, design = substitute(design),
       columns = substitute(columns), arguments = eval(substitute(alist(...))))
careful <- list(adapt_delta = 0.95)

development <- list(
  floor = case("separation", design(), y <- ifelse(cond == "c", 1, rating(eta)),
    y ~ cond + freq + (1 | speaker), cumulative(), iter = 1000),
  no_zeros = case("separation", design(), y <- (counts(eta) + 3) * (cond == "b" | binary(eta + 0.5)),
    bf(y ~ freq, zi ~ cond), zero_inflated_poisson()),
  no_taps = case("separation", design(), y <- replace(variant(eta), cond == "b" & freq < 9, c("stop", "zero")),
    y ~ cond, categorical()),
  always = case("separation", design(), y <- pmax(binary(eta), cond == "a"),
    y ~ cond + freq + (1 | speaker), bernoulli()),
  empty_cell = case("unidentified", design(10, 6), {
    y <- hz(eta); stress <- factor(ifelse(cond == "c" | binary(0 * eta), "full", "weak")) },
    y ~ cond * stress + (1 | speaker), iter = 1000),
  same_pair = case("unidentified", design(10, 6), { y <- ms(eta); zipf <- freq + 3 },
    y ~ cond + freq + zipf, lognormal(), iter = 1000),
  token = case("unidentified", design(), { y <- hz(eta); token <- factor(seq_along(y)) },
    y ~ cond + freq + (1 | speaker) + (1 | token)),
  disc = case("unidentified", design(conds = 2), y <- rating(eta),
    bf(y ~ cond + freq, disc ~ 0 + cond), cumulative("probit"), iter = 1000),
  raw_count = case("unscaled", design(10, 6), { y <- hz(eta); count <- round(exp(12 + freq)) },
    y ~ cond + count + (1 | speaker), iter = 1000),
  year_squared = case("ridge", design(10, 6), { y <- hz(eta); year <- round(1980 + 12 * freq) },
    y ~ year + I(year^2), iter = 1000, also = "unscaled"),
  three_dialects = case("funnel", design(3, 24, sd = 0.3), { y <- hz(eta); dialect <- speaker },
    y ~ cond + freq + (1 | dialect)),
  too_short = case("too_short", design(20, 7, sd = 1.5), y <- hz(eta, 0.8),
    y ~ cond + freq + (1 | speaker), iter = 1500, warmup = 1000),
  short_warmup = case("short_warmup", design(10, 6), y <- hz(eta),
    y ~ cond + freq + (1 | speaker), iter = 515, warmup = 15),
  two_peaks = case("modes", design(10, 8), y <- hz(7 * (freq > 0)),
    y ~ 1, mixture(gaussian, gaussian, order = "none"), chains = 6, iter = 1000),

  walled_slope = case("no rule", design(), y <- hz(eta),
    y ~ freq, prior = prior(uniform(-15, 15), class = b)),
  product = case("no rule", design(10, 6), y <- noisy(2 * freq),
    bf(y ~ a * b * freq, a + b ~ 1, nl = TRUE), also = c("modes", "ridge", "unidentified"),
    prior = prior(normal(0, 5), nlpar = a) + prior(normal(0, 5), nlpar = b)),
  exact_sum = case("no rule", design(8, 5), { y <- hz(eta); onset <- noisy(eta, 50); offset <- onset + y },
    y ~ onset + offset, iter = 600),
  speaker_twice = case("no rule", design(8, 9, sd = 1.5), { y <- hz(eta); session <- speaker },
    y ~ freq + (1 | speaker) + (1 | session), also = c("unidentified", "funnel", "ridge")),
  big_steps = case("no rule", design(20, 6), y <- binary(eta),
    y ~ cond + freq + (1 | speaker), bernoulli(), control = list(adapt_delta = 0.15)),
  tied_values = case("no rule", design(10, 6), y <- ifelse(binary(0 * eta + 1), 0, noisy(eta)),
    y ~ 1, student(), iter = 1000),
  identity_link = case("no rule", design(), { x <- rank(freq) / length(freq); y <- rbinom(length(x), 1, x^3) },
    y ~ x, bernoulli("identity"), init = 0.1),

  ratings = case("healthy", design(16, 8), y <- rating(eta),
    y ~ cond + freq + (1 | speaker), cumulative(), control = careful),
  accuracy = case("healthy", design(20, 9, sd = 1), y <- binary(eta),
    y ~ cond + freq + (1 | speaker), bernoulli(), control = careful),
  nested = case("healthy", design(18, 6), { y <- hz(eta); region <- gl(3, 1, length(y)) },
    y ~ region + freq + (1 | speaker), control = careful),
  variants = case("healthy", design(), y <- variant(eta), y ~ cond + freq, categorical()),
  pauses = case("healthy", design(), y <- (counts(eta) + 3) * binary(eta + 0.5),
    bf(y ~ freq, zi ~ cond), zero_inflated_poisson()),
  cell_means = case("healthy", design(16, 10, 2), y <- ms(eta + rnorm(16, 0, 0.7)[speaker] * (cond == "b")),
    y ~ cond + (0 + cond | speaker), lognormal(), control = careful),
  unequal_spread = case("healthy", design(conds = 2), y <- rating(eta),
    bf(y ~ cond + freq) + lf(disc ~ 0 + cond, cmc = FALSE), cumulative("probit")))

unseen <- list(
  ceiling = case("separation", design(14, 6, 4), y <- ifelse(cond == "b", 5, rating(eta)),
    y ~ cond + freq + (1 | speaker), cumulative(), iter = 1000),
  no_silence = case("separation", design(), y <- ms(eta) * (cond == "c" | binary(eta + 0.3)),
    bf(y ~ freq, hu ~ cond), hurdle_lognormal()),
  never_counted = case("separation", design(), y <- counts(eta) * (cond != "c"),
    y ~ cond + freq, poisson(), iter = 1000),
  one_cell = case("separation", design(14, 8, 2), {
    sex <- gl(2, 1, length(eta), c("f", "m")); y <- binary(eta) * !(cond == "b" & sex == "m") },
    y ~ cond * sex + (1 | speaker), bernoulli()),
  missing_cell = case("unidentified", design(12, 8), {
    y <- binary(eta); place <- factor(ifelse(cond == "b" | binary(0 * eta), "coda", "onset")) },
    y ~ cond * place + (1 | speaker), bernoulli(), iter = 1000),
  same_factor = case("unidentified", design(10, 6, 2), {
    y <- hz(eta); list <- factor(ifelse(cond == "a", "first", "second")) },
    y ~ cond + list + freq + (1 | speaker), iter = 1000),
  trial = case("unidentified", design(), y <- ms(eta),
    y ~ cond + freq + (1 | speaker) + (1 | speaker:word), lognormal()),
  free_scale = case("unidentified", design(12, 8, 3), y <- rating(eta),
    bf(y ~ cond + freq, disc ~ 0 + cond), cumulative("probit"), iter = 1000),
  corpus_count = case("unscaled", design(12, 7), { y <- binary(eta); tokens <- round(exp(13 + 1.3 * freq)) },
    y ~ cond + tokens + (1 | speaker), bernoulli(), iter = 1000),
  birth_year = case("ridge", design(10, 6), { y <- ms(eta); born <- round(1960 + 9 * freq) },
    y ~ cond + born + I(born^2), lognormal(), iter = 1000, also = "unscaled"),
  three_corpora = case("funnel", design(3, 30, sd = 0.4), { y <- ms(eta); corpus <- speaker },
    y ~ cond + freq + (1 | corpus), lognormal()),
  few_draws = case("too_short", design(18, 7, sd = 1.2), y <- rating(eta),
    y ~ cond + freq + (1 | speaker), cumulative(), iter = 1150, warmup = 1000),
  cold_start = case("short_warmup", design(12, 6), y <- ms(eta),
    y ~ cond + freq + (1 | speaker), lognormal(), iter = 512, warmup = 12),
  two_categories = case("modes", design(10, 7), y <- hz(6 * (freq > 0.2)),
    y ~ 1, mixture(gaussian, gaussian, order = "none"), chains = 5, iter = 1200),

  walled_sigma = case("no rule", design(), y <- hz(eta),
    y ~ cond + freq, prior = prior(uniform(0, 50), class = sigma)),
  no_plateau = case("no rule", design(8, 5), { x <- rank(freq) / 40; y <- noisy(3 * x, 0.2) },
    bf(y ~ top * (1 - exp(-rate * x)), top + rate ~ 1, nl = TRUE), also = c("ridge", "unidentified"),
    prior = prior(normal(0, 100), nlpar = top, lb = 0) + prior(normal(0, 5), nlpar = rate, lb = 0)),
  even_counts = case("no rule", design(), y <- rbinom(length(eta), 8, plogis(eta / 3)),
    y ~ cond + freq, negbinomial()),
  fixed_and_varying = case("no rule", design(8, 7), y <- hz(eta),
    y ~ speaker + freq + (1 | speaker), iter = 1000, also = c("unidentified", "funnel", "ridge")),
  short_paths = case("no rule", design(16, 8, sd = 1.2), y <- hz(eta),
    y ~ cond + freq + (1 | speaker), control = list(max_treedepth = 2)),
  negative_rate = case("no rule", design(), { x <- rank(freq) / length(freq); y <- rpois(length(x), 6 * x^3) },
    y ~ x, poisson("identity"), init = 0.5),
  spike = case("no rule", design(10, 6), y <- ifelse(cond == "c", 0, noisy(eta)),
    bf(y ~ cond, sigma ~ cond), iter = 600, also = "separation"),

  crossed = case("healthy", design(14, 12, word_sd = 0.5), y <- ms(eta),
    y ~ cond + freq + (1 | speaker) + (1 | word), lognormal(), control = careful),
  token_counts = case("healthy", design(10, 8), { y <- counts(noisy(eta)); token <- factor(seq_along(y)) },
    y ~ cond + freq + (1 | token), poisson(), control = careful),
  studies = case("healthy", design(25, 1), { se <- runif(25, 0.2, 0.6); y <- noisy(eta, se); study <- speaker },
    y | se(se) ~ freq + (1 | study), control = careful),
  contour = case("healthy", design(), y <- hz(2 * sin(2 * freq)),
    y ~ cond + s(freq, k = 6), control = list(adapt_delta = 0.99)),
  proportions = case("healthy", design(), y <- rbeta(length(eta), 9 * plogis(eta), 9 * plogis(-eta)),
    y ~ cond + freq, Beta()),
  silences = case("healthy", design(), y <- ms(eta) * binary(eta + 0.5),
    bf(y ~ freq, hu ~ cond), hurdle_lognormal()),
  rare_errors = case("healthy", design(20, 12, sd = 0.9), y <- binary(eta + 2),
    y ~ cond + freq + (1 | speaker), bernoulli(), control = careful))

path <- function(...) file.path(given$folder, paste0(..., ".rds"))
quietly <- function(code) capture.output(suppressWarnings(suppressMessages(code)))
audited <- function(file) jsonlite::parse_json(suppressWarnings(
  system2("mcmc-audit", c("--json", shQuote(file)), stdout = TRUE)))[[1]]

# Whether a refit is rid of every fault above, judged without the audit.
sound <- function(fit) {
  given <- standata(fit)
  b <- as.matrix(fit, variable = "^b_", regex = TRUE)
  fixed <- sub("^b_", "", colnames(b)[apply(b, 2, sd) == 0])
  X <- given$X[, !colnames(given$X) %in% c("Intercept", fixed), drop = FALSE]
  spreads <- if (length(X)) svd(scale(X, scale = FALSE))$d / sqrt(nrow(X))
  mixed <- posterior::summarise_draws(b[, apply(b, 2, sd) > 0] |>
    array(c(niterations(fit), nchains(fit), ncol(b) - length(fixed))), "rhat", "ess_bulk")
  all(mixed$rhat <= 1.01, mixed$ess_bulk >= 400, rstan::get_num_divergent(fit$fit) == 0,
      spreads > 0.01, spreads < 1000, unlist(ngrps(fit)) < nobs(fit),
      NCOL(given$X_disc) < nlevels(fit$data$cond) || is.null(given$X_disc),
      fit$family$family %in% c("gaussian", "mixture") || max(abs(b)) < 25)
}

# Audit a fit, and while it has a rule's fault and advice, type that: twice at most.
follow <- function(name, case, workspace) {
  report <- first <- audited(path(name))
  workspace$fit <- readRDS(path(name))
  ruled <- !case$cause %in% c("healthy", "no rule")
  refits <- 0
  while (ruled && !report$passed && refits < 2) {
    lines <- unlist(lapply(c(report$causes, report$problems), `[[`, "code"))
    if (is.na(line <- lines[nzchar(lines)][1]) || is.null(line)) break
    message(name, ": ", line)
    file <- path(name, "-", refits <- refits + 1)
    set.seed(refits)
    if (!file.exists(file)) {
      if (inherits(try(quietly(eval(parse(text = line), workspace))), "try-error")) break
      saveRDS(workspace$fit, file)
    }
    workspace$fit <- readRDS(file)
    report <- audited(file)
  }
  named <- vapply(first$causes, `[[`, "", "kind")
  true <- c(case$cause, case$also)
  data.frame(fit = name, truth = case$cause, verdict = first$verdict,
             named = toString(named), right = named[1] %in% true,
             wrong = !all(named %in% true), refits = refits,
             cured = if (ruled) report$passed && sound(workspace$fit) else NA)
}

# A small copy for the tests: no compiled code, warmup or group-level effects, and
# draws of 5 significant digits.
keep <- function(name) {
  source("tools/data/strip_fit.R")
  fit <- readRDS(path(name))
  fit <- shrink(fit, fit$ranef$group, digits = 5)
  save_fit(fit, file.path("tests/audit/fits", paste0(name, ".rds")), compress = "xz")
}

cases <- get(given$half)
rows <- lapply(names(cases), function(name) {
  case <- cases[[name]]
  set.seed(seed <- sum(utf8ToInt(name)))
  workspace <- new.env()
  workspace$d <- eval(bquote(within(.(case$design), .(case$columns))))
  if (!file.exists(path(name))) {
    call <- as.call(c(quote(brm), case$arguments, data = quote(d), seed = seed))
    quietly(saveRDS(eval(call, workspace), path(name)))
  }
  if (given$step == "keep" && name %in% c(names(cases)[1:14], "accuracy")) keep(name)
  if (given$step == "follow") follow(name, case, workspace)
})
if (given$step == "follow") print(do.call(rbind, rows), row.names = FALSE, width = 120)
