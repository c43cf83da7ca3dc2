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
  token_mv = case("unidentified", design(10, 6), { y <- hz(eta); z <- hz(-eta); token <- factor(seq_along(y)) },
    bf(mvbind(y, z) ~ cond + (1 | token)) + set_rescor(FALSE), iter = 1000),
  disc_mv = case("unidentified", design(conds = 2), { y <- rating(eta); z <- hz(eta) },
    bf(y ~ cond + freq, disc ~ 0 + cond, family = cumulative("probit")) + bf(z ~ cond, family = gaussian()) + set_rescor(FALSE), iter = 1000),
  signs = case("modes", design(10, 6), y <- noisy(4 * freq),
    bf(y ~ a^2 * freq, a ~ 1, nl = TRUE), prior = prior(normal(0, 5), nlpar = a), chains = 6, iter = 1000),
  two_slopes = case("modes", design(12, 10), y <- noisy(freq * sample(c(-3, 3), length(eta), TRUE), 0.5),
    y ~ freq, mixture(gaussian, gaussian, order = "none"), chains = 6, iter = 1000),
  smooth_cut = case("separation", design(10, 6), y <- as.integer(freq > 0.2),
    y ~ s(freq, k = 5), bernoulli(), iter = 1000),
  mo_cut = case("separation", design(10, 6), { level <- ordered(as.integer(speaker) %% 4); y <- as.integer(level > "1") },
    y ~ mo(level), bernoulli(), iter = 1000),
  near_pair = case("ridge", design(10, 6), { y <- hz(eta); other <- freq + rnorm(length(eta), 0, 0.001) },
    y ~ cond + freq + other, iter = 1000),
  trials_year = case("ridge", design(10, 6), { year <- round(1980 + 8 * freq); n <- rep(30, length(eta)); y <- rbinom(length(n), n, plogis(eta)) },
    y | trials(n) ~ cond * year + (1 | speaker), binomial(), iter = 1000, init = 0, also = "unscaled"),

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
  crisp_boundary = case("separation", design(6, 9, 2), {
    vot <- as.integer(word) - 5.5; context <- factor(cond, labels = c("fast", "slow")); heard_p <- as.integer(vot > 0) },
    heard_p ~ vot + context, bernoulli(), iter = 1000),
  goed_errors = case("separation", design(24, 3), {
    child <- speaker; stage <- factor(c("age3", "age5", "age9")[as.integer(child) %% 3 + 1]); verbs <- sample(8:16, 72, TRUE)
    regularized <- rbinom(72, verbs, plogis(eta - 1) * (stage != "age9")) },
    regularized | trials(verbs) ~ stage + freq + (1 | child), binomial("cloglog"), iter = 1000),
  statute_contractions = case("separation", design(80, 1, 4), {
    register <- factor(cond, labels = c("blogs", "fiction", "letters", "statutes")); kwords <- runif(80, 1, 5)
    contractions <- rnbinom(80, 3, mu = kwords * exp(1 + 0.5 * eta)) * (register != "statutes") },
    contractions ~ register + offset(log(kwords)), negbinomial(), iter = 1000),
  closure_voicing = case("separation", design(15, 10), {
    position <- factor(cond, labels = c("initial", "intervocalic", "postnasal")); partial <- rbeta(150, 3 * exp(0.3 * eta), 3)
    voiced <- ifelse(binary(0 * eta - 0.3), pmax(binary(0 * eta), position == "postnasal"), partial) },
    bf(voiced ~ position + freq, coi ~ position), zero_one_inflated_beta(), iter = 1000),
  velar_gap = case("unidentified", subset(design(8, 6), word != 6), {
    place <- factor(c("coronal", "labial", "velar")[(as.integer(word) + 1) %/% 2]); lenis <- as.integer(word) %% 2 == 0
    closure <- placed(noisy(eta - lenis) + rexp(40), 90, 20) },
    closure ~ place * lenis, skew_normal(), iter = 1000),
  residence_years = case("unidentified", design(55, 1), {
    onset <- sample(4:25, 55, TRUE); residence <- sample(2:20, 55, TRUE); age <- onset + residence
    nativelike <- plogis(noisy(1.5 - 0.08 * onset + 0.03 * residence, 0.5)) },
    nativelike ~ onset + residence + age, Beta(), iter = 1000),
  talker_and_gender = case("unidentified", design(6, 10, 2), {
    talker <- speaker; gender <- factor(as.integer(talker) > 3, labels = c("f", "m")); cog <- noisy(6.5 + 0.5 * eta, 0.5) },
    bf(cog ~ cond + freq, sigma ~ gender + talker), iter = 1000),
  dative_gap = case("unidentified", subset(design(12, 8), word != 4), {
    pronoun <- as.integer(word) %% 2; animate <- as.integer(as.integer(word) %in% c(1, 2, 5, 6))
    recipient <- factor(ifelse(pronoun, "pronoun", ifelse(word == 2, "name", "noun")))
    animacy <- factor(animate, labels = c("inanimate", "animate")); double_object <- binary(0.5 * eta + 0.4 * pronoun) },
    double_object ~ 0 + recipient:animacy + freq, bernoulli("probit"), iter = 1000),
  reader_by_item = case("unidentified", design(14, 10, 2, word_sd = 0.6), {
    reader <- speaker; item <- word; log_gaze <- placed(noisy(eta), 5.5, 0.35) },
    log_gaze ~ cond + (1 | reader) + (1 | item) + (1 | reader:item)),
  signed_iconicity = case("unidentified", design(10, 9), {
    raters <- factor(as.integer(speaker) %% 3, labels = c("deaf", "hearing", "learner")); iconicity <- rating(eta) },
    bf(iconicity ~ freq + raters, disc ~ 0 + raters), sratio(), iter = 1000),
  bigram_probability = case("unscaled", design(10, 7, 2), {
    string_p <- exp(freq * 0.7 - 32); regressions <- counts(eta) },
    regressions ~ string_p + cond + (1 | speaker), poisson(), iter = 1000),
  sample_offset = case("unscaled", design(8, 8, 2), {
    sample_index <- round(runif(64, 0, 44100 * 3600)); rate <- placed(noisy(eta + sample_index / 1e8), 5, 0.8) },
    rate ~ sample_index + cond + freq, student(), iter = 1000),
  rounded_segments = case("ridge", design(8, 8), {
    burst <- rnorm(64, 60, 18); nucleus <- rnorm(64, 160, 45); syllable <- round(burst + nucleus, 1)
    prominence <- rating(0.5 * eta + (nucleus - 160) / 45) },
    prominence ~ burst + nucleus + syllable, cumulative(), iter = 1000),
  mel_and_bark = case("ridge", design(10, 6, 2), {
    hertz <- 560 + 22 * freq; mel <- as.vector(scale(log(1 + hertz / 700)))
    bark <- as.vector(scale(13 * atan(0.00076 * hertz) + 3.5 * atan((hertz / 7500)^2))); vowel <- ms(eta) / 5 },
    vowel ~ mel + bark + cond + (1 | speaker), Gamma("log"), iter = 1000),
  macroareas = case("funnel", design(4, 20, 2, sd = 0.15), {
    macroarea <- speaker; verb_final <- cond == "b"; cases <- counts(eta) },
    cases ~ verb_final + (1 | macroarea), poisson()),
  straight_change = case("funnel", design(60, 1, 2, sd = 0), {
    decade <- runif(60, -2, 2); clauses <- sample(30:90, 60, TRUE); do_support <- rbinom(60, clauses, plogis(0.9 * decade)) },
    do_support | trials(clauses) ~ cond + s(decade, by = cond, k = 5), binomial()),
  two_interviewers = case("funnel", design(2, 40, 2, sd = 0.3), {
    interviewer <- speaker; style <- factor(cond, labels = c("casual", "reading")); nasalance <- plogis(0.4 * noisy(eta) - 0.5) },
    nasalance ~ style + freq + (1 | interviewer), Beta()),
  pilot_vocabulary = case("too_short", design(25, 4, sd = 0.9), {
    child <- speaker; visit <- as.integer(word) - 2.5; produced <- rbinom(100, 40, plogis(noisy(eta + 0.6 * visit, 0.4))) },
    produced | trials(40) ~ visit + freq + (1 | child), beta_binomial(), chains = 2, iter = 1200, warmup = 1000, control = careful),
  rushed_decisions = case("short_warmup", design(12, 8, 2, word_sd = 0.5), {
    prime <- factor(cond, labels = c("related", "unrelated")); speed <- placed(eta + rt(96, 6), -1.6, 0.25) },
    speed ~ prime + freq + (1 | speaker) + (1 | word), student(), iter = 1008, warmup = 8, control = careful),
  gesture_peak = case("modes", design(50, 1), {
    onset <- runif(50, -2, 2); gesture <- noisy(1.5 * exp(-(onset - 0.3)^2 / 0.72), 0.15) },
    bf(gesture ~ height * exp(-(onset - peak)^2 / (2 * width^2)), height + peak + width ~ 1, nl = TRUE), chains = 6,
    prior = prior(normal(1.5, 0.5), nlpar = height, lb = 0) + prior(normal(0, 0.5), nlpar = peak) +
      prior(normal(0, 1), nlpar = width)),

  shallow_trees = case("no rule", design(18, 7, 2, sd = 1.2), tongue_height <- placed(noisy(eta, 0.7), 12, 3),
    tongue_height ~ cond + freq + (1 | speaker), control = list(max_treedepth = 2)),
  noisy_span = case("no rule", design(60, 1), {
    span_se <- rep(0.6, 60); span <- noisy(freq, 0.6); comprehension <- placed(noisy(freq, 0.15), 0, 1) },
    comprehension ~ me(span, span_se)),
  category_slopes = case("no rule", design(10, 6, 2), {
    grammatical <- findInterval(1.5 * freq + rlogis(60), c(-1.2, -0.6, 0.2, 1.2)) + 1 },
    grammatical ~ cs(freq), cumulative(), iter = 1000, init = 0),
  inverse_latency = case("no rule", design(10, 6, 2), {
    onset_s <- rgamma(60, 2, 2 / exp(0.9 * freq)) },
    onset_s ~ freq + cond, inverse.gaussian("1/mu^2"), iter = 1000, init = function() list(Intercept = 2, b = c(0, 0))),
  lapsing_listeners = case("no rule", design(6, 9), {
    snr <- as.integer(word) - 5; n <- rep(10, 54); heard <- rbinom(54, n, 0.5 + 0.5 * plogis(1.6 * snr + 1)) },
    bf(heard | trials(n) ~ 0.5 + (0.5 - lapse) * inv_logit(curve), curve ~ snr, lapse ~ 1, nl = TRUE), binomial("identity"),
    prior = prior(normal(0, 2), nlpar = curve) + prior(normal(0, 0.1), nlpar = lapse), iter = 1000, init = 0),
  fixed_step = case("no rule", design(12, 8, 2), switch_cost <- placed(noisy(eta), 0, 1),
    switch_cost ~ cond * freq, control = list(adapt_engaged = FALSE, step_size = 0.19), init = 0),
  clipped_latencies = case("no rule", design(20, 10, 2), saccade <- 0.12 + rexp(200, 1 / 0.15),
    saccade ~ cond + freq, exgaussian(), iter = 1000),
  pupil_arma = case("no rule", design(3, 50, 2, sd = 0), { bin <- as.integer(word); pupil <- placed(noisy(eta), 0, 1) },
    pupil ~ cond + freq + arma(bin, speaker, p = 2, q = 2), iter = 1000, also = "ridge"),
  smoothed_contour = case("no rule", design(30, 1), {
    time <- seq(0, 1, length.out = 30); semitones <- noisy(3 * sin(5 * time) - 2 * time, 0.03) },
    semitones ~ gp(time), iter = 1000),
  unused_scale_points = case("no rule", design(12, 5, 2), politeness <- pmax(rating(eta), 2) + 1,
    politeness | thres(8) ~ cond + freq, cumulative("probit"), iter = 1000, init = 0),

  additive_gap = case("healthy", subset(design(16, 6, sd = 0.9), word != 6), {
    tone <- factor(c("high", "low", "rising")[(as.integer(word) + 1) %/% 2]); checked <- as.integer(word) %% 2 == 0
    rhyme <- placed(noisy(eta - checked), 0, 1) },
    rhyme ~ tone + checked + (1 | speaker), prior = prior(normal(0, 1), class = b), control = careful, iter = 3000),
  rare_slips = case("healthy", design(25, 10, 2, sd = 0), slip <- binary(eta - 2.3), slip ~ cond + freq, bernoulli()),
  related_norms = case("healthy", design(1, 150), {
    acquired <- -0.9 * freq + rnorm(150, 0, 0.4); familiarity <- 0.9 * freq + rnorm(150, 0, 0.4); naming <- ms(eta + acquired) },
    naming ~ freq + acquired + familiarity, Gamma("log")),
  replications = case("healthy", design(28, 1, 2), {
    study <- speaker; error <- runif(28, 0.12, 0.3); effect <- noisy(0.3 + 0.5 * eta, error) },
    effect | se(error) ~ cond + (1 | study), control = careful, iter = 4000),
  first_words = case("healthy", design(110, 1, 2), {
    input <- round(12000 + 2500 * freq) / 100; months <- rweibull(110, 5, 15 * exp(0.15 * eta))
    not_yet <- as.integer(months > 18); months <- pmin(months, 18) },
    months | cens(not_yet) ~ input + cond, weibull()),
  short_and_long_lag = case("healthy", design(20, 8), lag <- ifelse(binary(0 * eta), rnorm(160, 70, 12), rnorm(160, 14, 5)),
    lag ~ 1, mixture(gaussian, gaussian), init = function() list(ordered_Intercept = c(15, 65)),
    prior = prior(normal(15, 10), Intercept, dpar = mu1) + prior(normal(65, 15), Intercept, dpar = mu2)),
  age_grading = case("healthy", design(140, 1, 2), {
    age <- runif(140, 12, 80); vernacular <- placed(noisy(1.5 * cos((age - 15) / 9) + 0.4 * eta, 0.7), 0, 1) },
    vernacular ~ cond + s(age, k = 7), control = list(adapt_delta = 0.99), iter = 3000),
  beat_phase = case("healthy", design(12, 9, 2), phase <- (noisy(0.4 * eta, 0.6) + pi) %% (2 * pi) - pi,
    phase ~ cond + freq, von_mises(), prior = prior(normal(0, 0.5), class = b) + prior(normal(0, 0.5), Intercept), init = 0),
  question_stages = case("healthy", design(130, 1, 2), {
    instruction <- factor(cond, labels = c("explicit", "implicit")); stage <- pmin(rating(eta), 4) },
    stage ~ cs(instruction) + freq, cratio()),
  missing_proficiency = case("healthy", design(100, 1, 2), {
    lextale <- noisy(0.6 * freq, 0.8); fluency <- placed(noisy(0.7 * lextale + 0.4 * (cond == "b")), 0, 1); lextale[1:12] <- NA },
    bf(fluency ~ mi(lextale) + cond) + bf(lextale | mi() ~ freq) + set_rescor(FALSE)))

path <- function(...) file.path(given$folder, paste0(..., ".rds"))
quietly <- function(code) capture.output(suppressWarnings(suppressMessages(code)))
audited <- function(file) jsonlite::parse_json(suppressWarnings(
  system2("mcmc-audit", c("--json", shQuote(file)), stdout = TRUE)))[[1]]

# Whether a refit is rid of every fault above, judged without the audit.
sound <- function(fit, cause) {
  given <- standata(fit)
  b <- posterior::summarise_draws(as_draws_array(fit, variable = "^b(s|sp|cs)?_", regex = TRUE),
    "sd", "rhat", "ess_bulk", reach = ~ quantile(abs(.x), 0.95, names = FALSE))
  free <- b[b$sd > 0, ]
  # The columns whose coefficients are estimated, for each part of the model: mu, zi, ...
  designs <- sapply(grep("^X(_|$)", names(given), value = TRUE), simplify = FALSE, function(part) {
    X <- given[[part]]
    X <- X[, !sprintf("%s_%s", sub("X", "b", part), colnames(X)) %in% b$variable[b$sd == 0], drop = FALSE]
    # Under QR the sampler sees orthogonal columns, if the design has full rank.
    if (identical(attr(fit$formula$formula, "decomp"), "QR") && part == "X" && qr(X)$rank == ncol(X))
      X[, apply(X, 2, sd) > 0] <- scale(qr.Q(qr(X))[, apply(X, 2, sd) > 0])
    # An ordinal model's thresholds take the place of an intercept, for mu and for disc.
    if ("nthres" %in% names(given)) cbind(1, X) else X
  })
  # A varying intercept must repeat neither the residual nor a fixed factor.
  distinct <- function(group) max(group) < length(group) && (is.null(designs[["X"]]) ||
    any(abs(qr.resid(qr(designs[["X"]]), diag(max(group))[group, ])) > 1e-6))
  fixed <- subset(as.data.frame(fit$prior), class == "sd" & prior == "constant(0)")$group
  varying <- with(fit$ranef, id[coef == "Intercept" & !group %in% fixed])
  groups <- given[sub("^J_([0-9]+).*", "\\1", names(given)) %in% varying]
  # Separation is on a link scale. The intercept's prior alone can hold a separated slope
  # under 25, so a slope with no prior of its own has a stricter limit.
  slopes <- free[!grepl("Intercept", free$variable), ]
  bounded <- slopes$reach < ifelse(slopes$variable %in% flat(fit), 8, 25)
  all(free$rhat <= 1.01, free$ess_bulk >= 400, rstan::get_num_divergent(fit$fit) == 0,
      vapply(designs, ordinary, NA), vapply(groups, distinct, NA),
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
  if (given$step == "keep" && (!case$cause %in% c("no rule", "healthy") || name == "accuracy")) keep(name)
  if (given$step == "follow") follow(name, case, workspace)
})
if (given$step == "follow") print(do.call(rbind, rows), row.names = FALSE, width = 120)
