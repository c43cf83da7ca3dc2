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
  island_cell = case("separation", design(14, 8), {
    island <- (as.integer(word) %% 2) - 0.5; long <- (as.integer(word) > 4) - 0.5
    accepted <- binary(eta + 0.6 - 0.5 * long) * !(island > 0 & long > 0) },
    accepted ~ island * long + (1 | speaker), bernoulli(), iter = 1000),
  relativizers = case("separation", design(12, 4), {
    genre <- factor(cond, labels = c("academic", "news", "speech")); n <- sample(15:40, length(eta), TRUE)
    uses <- t(sapply(seq_along(n), function(i) rmultinom(1, n[i], c(1, exp(0.3 * eta[i]), 0.6 * (genre[i] != "academic")))))
    colnames(uses) <- c("that", "which", "zero") },
    uses | trials(n) ~ genre, multinomial(), iter = 1000),
  always_pause = case("separation", design(12, 10), {
    boundary <- factor(cond, labels = c("word", "phrase", "utterance"))
    pause <- rgamma(length(eta), 4, 4 / exp(-1.2 + 0.3 * eta)) * (boundary == "utterance" | binary(eta)) },
    bf(pause ~ boundary + freq, hu ~ boundary + freq), hurdle_gamma(), iter = 1000),
  no_third_generation = case("unidentified", subset(design(36, 1), speaker != 36), {
    town <- factor(c("boston", "lowell", "salem")[pmin((as.integer(speaker) - 1) %/% 11 + 1, 3)])
    generation <- ordered(as.integer(speaker) %% ifelse(town == "salem", 2, 3) + 1)
    switches <- counts(0.5 * eta + 0.4 * as.integer(generation)) },
    switches ~ town / generation, poisson(), iter = 1000),
  surprisal_twice = case("unidentified", design(10, 7), {
    cloze <- plogis(freq - 1); surprisal <- -log2(cloze); n400 <- placed(-eta + rt(length(eta), 5), -2, 4) },
    n400 ~ surprisal + cond + log(cloze), student(), iter = 1000),
  lexicon_norms = case("unidentified", design(1, 120, 2), {
    letters_z <- rnorm(length(eta)); class <- factor(cond, labels = c("noun", "verb")); rt <- ms(eta + 0.3 * letters_z) },
    rt ~ freq * letters_z + class + (1 | word), lognormal()),
  accent_ratings = case("unidentified", design(12, 7, 2), {
    listener <- factor(as.integer(speaker) %% 2, labels = c("naive", "trained")); accent <- rating(eta) },
    bf(accent | thres(4) ~ cond + listener, disc ~ 0 + listener), acat(threshold = "equidistant"), iter = 1000),
  population = case("unscaled", design(12, 6), {
    stock <- speaker; speakers <- round(exp(13 + 2.2 * freq)); tonal <- cond == "b"
    phonemes <- round(exp(placed(noisy(eta + 0.6 * freq), 3.4, 0.3))) },
    phonemes ~ speakers + tonal + (1 | stock), lognormal(), iter = 1000),
  cue_trading = case("ridge", design(5, 25), {
    f3 <- seq(2300, 2700, 100)[speaker]; f0 <- 200 + 5 * (as.integer(word) %% 5)
    heard_l <- binary((f3 - 2500) / 130 + (f0 - 210) / 15) },
    heard_l ~ f3 * f0, bernoulli(), iter = 1000, init = 0, also = "unscaled"),
  three_labs = case("funnel", design(3, 30, 2, sd = 0.3), {
    lab <- speaker; ids <- (cond == "b") - 0.5; looking <- rgamma(length(eta), 6, 6 / exp(2 + 0.25 * eta)) },
    looking ~ ids + (1 + ids | lab), Gamma("log")),
  dialect_map = case("funnel", design(70, 1), {
    east <- runif(length(eta)); north <- runif(length(eta)); distance <- placed(noisy(2 * east - north, 0.3), 0, 1) },
    distance ~ s(east, k = 6) + s(north, k = 6)),
  quick_formants = case("too_short", design(16, 8, 2, sd = 1), {
    f1 <- hz(eta); f2 <- 3 * hz(0.5 * eta + rnorm(16)[speaker]) },
    bf(mvbind(f1, f2) ~ cond + (1 | p | speaker)) + set_rescor(TRUE), iter = 620, warmup = 500, control = careful),
  hasty_fillers = case("short_warmup", design(16, 7), {
    level <- ordered(as.integer(speaker) %% 4, labels = c("A2", "B1", "B2", "C1"))
    fillers <- rnbinom(length(eta), 5, mu = exp(3.2 + 0.4 * eta - 0.3 * as.integer(level))) },
    fillers ~ mo(level) + freq + (1 | speaker), negbinomial(), iter = 510, warmup = 10),
  regularizers = case("modes", design(60, 1), {
    n <- rep(24, length(eta)); majority <- rbinom(length(n), n, ifelse(binary(0 * eta), 0.93, 0.55)) },
    majority | trials(n) ~ 1, mixture(binomial, binomial, order = "none"), chains = 6, iter = 1000),

  critical_period = case("no rule", design(70, 1), {
    arrival <- runif(length(eta), 3, 35); score <- placed(noisy(-2.5 * (arrival > 16)), 0, 1) },
    bf(score ~ early + fall * step(arrival - cutoff), early + fall + cutoff ~ 1, nl = TRUE), iter = 1000,
    prior = prior(normal(0, 2), nlpar = early) + prior(normal(0, 2), nlpar = fall) +
      prior(normal(15, 5), nlpar = cutoff, lb = 3, ub = 35), also = "too_short"),
  web_counts = case("no rule", design(15, 3, sd = 1), {
    verb <- speaker; n <- round(runif(length(eta), 2e5, 2e6)); passive <- rbinom(length(n), n, plogis(eta - 1.5)) },
    passive | trials(n) ~ cond + freq + (1 | verb), binomial(), iter = 1000, also = c("ridge", "too_short")),
  many_features = case("no rule", design(40, 1), {
    features <- matrix(rnorm(25 * length(eta)), ncol = 25); grade <- placed(noisy(2 * features[, 1] - features[, 2], 0.6), 0, 1) },
    grade ~ features, prior = prior(horseshoe(1), class = b), also = "funnel"),
  motor_time = case("no rule", design(10, 8, 2), {
    hand <- factor(cond, labels = c("left", "right")); rt <- 300 + exp(noisy(5 + 0.2 * eta, 1.2)) },
    bf(rt ~ freq, ndt ~ hand), shifted_lognormal(), iter = 1000, also = c("modes", "unidentified")),
  long_silences = case("no rule", design(10, 8, 2), silence <- 0.25 + rexp(length(eta), 1 / 0.3),
    silence | trunc(lb = 0.25) ~ cond, iter = 1000, also = "ridge"),
  additive_durations = case("no rule", design(10, 6), vowel <- rgamma(length(eta), 3, 3 / exp(-1.8 + 1.3 * eta - 0.5 * freq)),
    vowel ~ cond + freq, Gamma("identity"), iter = 1000, init = function() list(Intercept = 1, b = rep(0, 3))),
  same_answer = case("no rule", design(6, 10, 2), {
    rater <- speaker; naturalness <- ifelse(rater == 4, 50, round(placed(noisy(eta), 55, 15))) },
    bf(naturalness ~ rater, sigma ~ (1 | rater)), iter = 1000, also = c("funnel", "ridge")),

  tamed_ceiling = case("healthy", design(20, 9, sd = 0.9), {
    group <- factor(cond, labels = c("agent", "patient", "reflexive")); right <- pmax(binary(eta), group == "reflexive") },
    right ~ group + freq + (1 | speaker), bernoulli(), prior = prior(normal(0, 1.5), class = b), control = careful, iter = 3000),
  text_effects = case("healthy", design(90, 1), {
    text <- speaker; words <- round(runif(length(eta), 2000, 9000)); hedges <- rpois(length(eta), words * exp(0.8 * eta - 6.3)) },
    hedges | rate(words) ~ cond + freq + (1 | text), poisson(), control = careful, iter = 4000),
  gaze_shares = case("healthy", design(20, 4, 2), {
    shares <- matrix(rgamma(3 * length(eta), 3 * cbind(1, exp(0.5 * eta), 0.7)), ncol = 3); shares <- shares / rowSums(shares)
    colnames(shares) <- c("competitor", "target", "other") },
    shares ~ cond * freq, dirichlet()),
  naming_deadline = case("healthy", design(30, 5), {
    born <- sample(1940:2000, 30)[speaker]; rt <- 2 * ms(eta - (born - 1970) / 30)
    late <- as.integer(rt > 1500); rt <- pmin(rt, 1500) },
    rt | cens(late) ~ born + cond + freq, lognormal()),
  practice_curve = case("healthy", design(8, 15), {
    block <- as.integer(word) - 1; seconds <- noisy(0.6 + 0.9 * exp(-0.3 * block), 0.1) },
    bf(seconds ~ floor + gain * exp(-exp(pace) * block), floor + gain + pace ~ 1, nl = TRUE), control = careful,
    prior = prior(normal(0.5, 0.5), nlpar = floor) + prior(normal(1, 0.5), nlpar = gain) + prior(normal(-1, 0.7), nlpar = pace)),
  dyads = case("healthy", design(24, 6, 2), {
    partner <- factor((as.integer(speaker) + as.integer(word) - 1) %% 24 + 1); talker <- rnorm(24, 0, 1.5)
    alignment <- placed(noisy(0.5 * (cond == "b") + (talker[speaker] + talker[partner]) / 2), 0, 1) },
    alignment ~ cond + (1 | mm(speaker, partner)), control = careful, iter = 4000),
  pitch_drift = case("healthy", design(5, 36, 2, sd = 0), {
    syllable <- as.integer(word); prominence <- ordered(sample(4, length(eta), TRUE))
    f0 <- placed(eta + 0.4 * as.integer(prominence) + ave(eta, speaker, FUN = function(e) arima.sim(list(ar = 0.6), length(e))), 200, 25) },
    f0 ~ cond + freq + mo(prominence) + ar(syllable, speaker)))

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
