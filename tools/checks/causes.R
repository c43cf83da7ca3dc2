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
# `also` names any further causes that would be true of it.
case <- function(cause, design, columns, ..., also = NULL)
  list(cause = cause, also = also, design = substitute(design),
       columns = substitute(columns), arguments = eval(substitute(alist(...))))
careful <- list(adapt_delta = 0.95)

development <- list(
  second_response = case("separation", design(10, 6), { y <- hz(eta); right <- pmax(binary(eta), cond == "c") },
    bf(y ~ cond, family = gaussian()) + bf(right ~ cond, family = bernoulli()) + set_rescor(FALSE), iter = 1000),
  curve_cell = case("unidentified", design(10, 6), {
    y <- noisy(exp(eta / 2)); stress <- factor(ifelse(cond == "c" | binary(0 * eta), "full", "weak")) },
    bf(y ~ a * exp(b * freq), a ~ cond * stress, b ~ 1, nl = TRUE), iter = 1000,
    prior = prior(normal(0, 1), nlpar = b)),
  disc_intercept = case("unidentified", design(conds = 2), y <- rating(eta),
    bf(y ~ cond + freq, disc ~ cond), cumulative("probit"), iter = 1000),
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
  no_contractions = case("separation", design(10, 6), {
    register <- factor(cond, labels = c("chat", "fiction", "statutes")); words <- round(runif(length(eta), 800, 3000))
    hits <- rpois(length(eta), words * exp(0.3 * eta - 6)) * (register != "statutes") },
    hits ~ register + freq + offset(log(words)), poisson(), iter = 1000),
  native_controls = case("separation", design(18, 4), {
    group <- factor(as.integer(speaker) %% 3, labels = c("early", "late", "native")); contrasts(group) <- contr.sum(3)
    n <- rep(8, length(eta)); right <- ifelse(group == "native", n, rbinom(length(n), n, plogis(eta + 0.7))) },
    right | trials(n) ~ group + freq + (1 | speaker), binomial(), iter = 1000),
  slider_ends = case("separation", design(15, 10), {
    y <- ifelse(binary(0 * eta - 0.8), pmax(binary(eta), cond == "b"), plogis(noisy(0.5 * eta, 0.7))) },
    bf(y ~ cond + freq, coi ~ cond), zero_one_inflated_beta(), iter = 1000),
  checked_tones = case("unidentified", design(10, 7), {
    tone <- factor(cond, labels = c("high", "low", "rising"))
    coda <- factor(ifelse(tone == "rising" | binary(0 * eta), "nasal", "stop"))
    contrasts(tone) <- contr.sum(3); contrasts(coda) <- c(-0.5, 0.5)
    rime <- rgamma(length(eta), 20, 20 / exp(5.4 + 0.15 * eta - 0.3 * (coda == "stop"))) },
    rime ~ tone * coda + freq, Gamma("log"), iter = 1000),
  age_and_birth = case("unidentified", design(20, 5), {
    age <- sample(18:75, 20)[speaker]; born <- 2015 - age; glottal <- binary(eta - (age - 45) / 20)
    age_z <- as.numeric(scale(age)); born_z <- as.numeric(scale(born)) },
    glottal ~ age_z + cond + born_z + (1 | speaker), bernoulli(), iter = 1000),
  vowel_means = case("unidentified", design(16, 5, word_sd = 1), {
    f2 <- 3 * hz(eta); vowel <- factor(word, labels = c("dress", "fleece", "goose", "lot", "trap")) },
    f2 ~ vowel + (1 | speaker / vowel)),
  cefr_levels = case("unidentified", design(15, 6), {
    l1 <- factor(cond, labels = c("arabic", "french", "mandarin")); level <- rating(1.5 * eta) },
    bf(level ~ l1 + freq, disc ~ 0 + l1), sratio(), iter = 1000),
  alpha_power = case("unscaled", design(12, 8, 2), { heard <- binary(eta); power <- 2e-11 * exp(0.5 * freq) },
    heard ~ cond + power + (1 | speaker), bernoulli("probit"), iter = 1000),
  headlines = case("ridge", design(10, 6, 2), {
    paper <- factor(cond, labels = c("broadsheet", "tabloid")); year <- sample(2008:2020, length(eta), TRUE)
    loans <- rnbinom(length(eta), 10, mu = exp(2.5 + 0.3 * (cond == "b") + 0.05 * (year - 2014))) },
    loans ~ year * paper, negbinomial(), iter = 1000, init = 0, also = "unscaled"),
  two_coders = case("funnel", design(2, 45, sd = 0.4), {
    coder <- speaker; mean <- plogis(0.5 * eta); voicing <- rbeta(length(eta), 10 * mean, 10 * (1 - mean)) },
    voicing ~ cond + freq + (1 | coder), Beta()),
  looks_over_time = case("funnel", design(6, 15, 2), {
    time <- 50 * as.integer(word); n <- rep(20, length(eta))
    looks <- rbinom(length(n), n, plogis((time - 400) / 300 * (1 + (cond == "b")))) },
    looks | trials(n) ~ cond + s(time, by = cond, k = 5), binomial()),
  pilot_run = case("too_short", design(16, 12, 2, sd = 0.9, word_sd = 0.8), y <- rating(eta),
    y ~ cond + freq + (1 | speaker) + (1 | word), cratio(), chains = 2, iter = 800, warmup = 600, control = careful),
  hasty_gaps = case("short_warmup", design(12, 8), gap <- rweibull(length(eta), 2, exp(5.5 + 0.3 * eta)),
    gap ~ cond + freq + (1 | speaker), weibull(), iter = 612, warmup = 12),
  aptitude = case("modes", design(30, 4), {
    task <- word; score <- placed(noisy(rnorm(30)[speaker] * c(1, 0.8, 0.9, 0.7)[task], 0.6), 0, 1) },
    bf(score ~ loading * ability, loading ~ 0 + task, ability ~ 0 + (1 | speaker), nl = TRUE), chains = 6, iter = 1500,
    prior = prior(normal(0, 1), nlpar = loading) + prior(constant(1), class = sd, nlpar = ability)),

  smoothed_pitch = case("no rule", design(1, 30), {
    time <- as.integer(word) / 30; f0 <- placed(noisy(sin(5 * time), 0.01), 200, 25) },
    f0 ~ gp(time), iter = 1000),
  cancelling_lags = case("no rule", design(4, 40, sd = 0), { trial <- as.integer(word); f1 <- hz(eta) },
    f1 ~ cond + freq + arma(trial, speaker, p = 2, q = 2), iter = 1000, also = c("unidentified", "ridge")),
  noisy_span = case("no rule", design(50, 1), {
    span <- noisy(freq, 0.8); span_se <- rep(0.8, length(eta)); score <- hz(freq, 0.3) },
    score ~ me(span, span_se), iter = 1000, also = "funnel"),
  fast_cutoff = case("no rule", design(10, 6, 2), rt <- placed(rexp(length(eta)), 400, 130),
    rt ~ cond, exgaussian()),
  no_plateau = case("no rule", design(6, 10), { months <- 14 + as.integer(word); words <- placed(noisy(exp(months / 5), 8), 100, 70) },
    bf(words ~ top * inv_logit((months - middle) / pace), top + middle + pace ~ 1, nl = TRUE), iter = 1000,
    prior = prior(normal(0, 5000), nlpar = top, lb = 0) + prior(normal(24, 20), nlpar = middle) +
      prior(normal(0, 10), nlpar = pace, lb = 0), also = c("ridge", "unidentified", "too_short")),
  antiphase = case("no rule", design(10, 6, 2), phase <- noisy(0.1 * eta, 0.5) %% (2 * pi) - pi,
    phase ~ freq, von_mises(), iter = 1000, also = c("modes", "unidentified")),
  shallow_trees = case("no rule", design(16, 10, 2, sd = 1.2, word_sd = 0.8), rt <- ms(eta, 0.7),
    rt ~ cond + freq + (1 | speaker) + (1 | word), shifted_lognormal(), control = list(max_treedepth = 3),
    also = "too_short"),

  infant_studies = case("healthy", design(36, 1, 2), {
    study <- speaker; se <- runif(length(eta), 0.15, 0.35); g <- placed(noisy(0.4 * eta, se), 0.4, 0.45) },
    g | se(se) ~ cond + (1 | study), control = careful, iter = 4000),
  s_curve = case("healthy", design(10, 8), {
    year <- round(1850 + 40 * freq); n <- sample(30:90, length(eta), TRUE)
    k <- rbinom(length(n), n, plogis(noisy(freq - 0.2 * freq^2, 0.5))) },
    k | trials(n) ~ poly(year, 2) + cond, beta_binomial()),
  accidental_gap = case("healthy", design(12, 10), {
    place <- factor(cond, labels = c("coronal", "labial", "velar"))
    voice <- factor(ifelse(place == "velar" | binary(0 * eta), "voiceless", "voiced"))
    closure <- placed(eta + (voice == "voiceless") + rt(length(eta), 4), 90, 15) },
    bf(closure ~ place + voice + freq, sigma ~ voice), student()),
  two_lags = case("healthy", design(12, 10), vot <- placed(noisy(7 * (as.integer(word) > 4)), 60, 15),
    vot ~ 1, mixture(gaussian, gaussian),
    prior = prior(normal(10, 10), class = Intercept, dpar = mu1) + prior(normal(65, 10), class = Intercept, dpar = mu2)),
  dipping_tone = case("healthy", design(8, 15), { time <- as.integer(word) / 15; f0 <- placed(noisy(2 * cos(8 * time), 0.9), 200, 25) },
    f0 ~ s(time, k = 8), control = list(adapt_delta = 0.99), iter = 3000),
  skipped_words = case("healthy", design(20, 10), {
    subtitles <- 4 + freq; books <- 4 + noisy(0.9 * freq, 0.35); gaze <- ms(eta) * binary(2 - 0.6 * freq) },
    bf(gaze ~ cond + subtitles + books, hu ~ subtitles), hurdle_lognormal()),
  pinned_scale = case("healthy", design(20, 10), y <- rating(eta * c(1, 1.4, 0.8)[cond]),
    bf(y ~ cond + freq, disc ~ 0 + cond), cumulative(),
    prior = prior(normal(0, 1), class = b, dpar = disc) + prior(constant(0), class = b, coef = conda, dpar = disc)))

path <- function(...) file.path(given$folder, paste0(..., ".rds"))
quietly <- function(code) capture.output(suppressWarnings(suppressMessages(code)))
audited <- function(file) jsonlite::parse_json(suppressWarnings(
  system2("mcmc-audit", c("--json", shQuote(file)), stdout = TRUE)))[[1]]

# Whether a refit is rid of every fault above, judged without the audit.
sound <- function(fit, cause) {
  given <- standata(fit)
  b <- posterior::summarise_draws(as_draws_array(fit, variable = "^b(s|sp)?_", regex = TRUE),
    "sd", "rhat", "ess_bulk", reach = ~ quantile(abs(.x), 0.95, names = FALSE))
  free <- b[b$sd > 0, ]
  # The columns whose coefficients are estimated, for each part of the model: mu, zi, ...
  designs <- sapply(grep("^X(_|$)", names(given), value = TRUE), simplify = FALSE, function(part) {
    X <- given[[part]]
    X <- X[, !sprintf("%s_%s", sub("X", "b", part), colnames(X)) %in% b$variable[b$sd == 0], drop = FALSE]
    # An ordinal model's thresholds take the place of an intercept, for mu and for disc.
    if ("nthres" %in% names(given)) cbind(1, X) else X
  })
  # A varying intercept must repeat neither the residual nor a fixed factor.
  distinct <- function(group) max(group) < length(group) && (is.null(designs[["X"]]) ||
    any(abs(qr.resid(qr(designs[["X"]]), diag(max(group))[group, ])) > 1e-6))
  # Separation is on a link scale. The intercept's prior alone can hold a separated slope
  # under 25, so a slope with no prior of its own has a stricter limit.
  slopes <- free[!grepl("Intercept", free$variable), ]
  bounded <- slopes$reach < ifelse(slopes$variable %in% flat(fit), 8, 25)
  all(free$rhat <= 1.01, free$ess_bulk >= 400, rstan::get_num_divergent(fit$fit) == 0,
      vapply(designs, ordinary, NA), vapply(given[grep("^J_[0-9]", names(given))], distinct, NA),
      cause != "separation" || all(bounded))
}

# Whether a design has full rank, ordinary scales and no nearly collinear columns.
ordinary <- function(X) {
  spread <- apply(X, 2, sd)
  varying <- scale(X[, spread > 0, drop = FALSE], center = any(spread == 0))
  qr(X)$rank == ncol(X) && all(spread == 0 | (spread > 0.01 & spread < 1000)) &&
    (ncol(varying) < 2 || min(svd(varying)$d) > 0.05 * sqrt(nrow(X)))
}

# The names of the coefficients that have no prior, of their own or of their class.
flat <- function(fit) {
  p <- subset(as.data.frame(fit$prior), class == "b")
  part <- gsub("_+", "_", paste("b", p$dpar, p$resp, p$nlpar, "", sep = "_"))
  paste0(part, p$coef)[p$prior == "" & !part %in% part[p$coef == "" & p$prior != ""]]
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
             cured = if (ruled) report$passed && sound(workspace$fit, case$cause) else NA)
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
  if (given$step == "keep" && name %in% c(names(cases)[1:17], "accuracy")) keep(name)
  if (given$step == "follow") follow(name, case, workspace)
})
if (given$step == "follow") print(do.call(rbind, rows), row.names = FALSE, width = 120)
