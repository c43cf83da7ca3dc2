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
  word_salad = case("separation", design(12, 7), {
    order <- factor(cond, labels = c("canonical", "fronted", "scrambled"))
    y <- ifelse(order == "scrambled", 1, rating(eta + 0.5)) },
    y ~ order + freq, acat(), prior = prior(normal(0, 1), coef = freq), iter = 1000),
  always_hesitant = case("separation", design(12, 8), {
    group <- factor(ifelse(as.integer(speaker) > 8, "learner", "heritage"))
    fillers <- (counts(eta) + 1) * (group == "learner" | binary(eta)) },
    bf(fillers ~ cond, hu ~ group + freq), hurdle_poisson()),
  perfect_cell = case("separation", design(12, 10, 2, word_sd = 0.5), {
    animacy <- factor(ifelse(as.integer(word) > 5, "inanimate", "animate"))
    answer <- factor(binary(eta) | (cond == "b" & animacy == "inanimate"), labels = c("error", "correct"))
    freq[c(7, 50)] <- NA },
    answer ~ cond * animacy + freq + (1 | word) + (1 + cond | speaker), bernoulli(), iter = 1000),
  corpus_gap = case("unidentified", design(10, 6), {
    genre <- factor(cond, labels = c("drama", "letters", "news"))
    period <- factor(ifelse(genre == "news" | binary(0 * eta), "late", "early"))
    words <- round(runif(length(eta), 1000, 5000))
    hits <- rnbinom(length(eta), 5, mu = words * exp(0.5 * eta - 6)) },
    hits ~ genre * period + offset(log(words)), negbinomial(), iter = 1000),
  recoded = case("unidentified", design(10, 6, 2), {
    f0 <- hz(eta + rt(length(eta), 4), 0.3); focus <- cond; accented <- as.numeric(focus == "b")
    contrasts(focus) <- contr.sum(2) },
    f0 ~ focus + freq + accented + (1 | speaker), student(), iter = 1000),
  recordings = case("unidentified", design(10, 10, word_sd = 0.5), {
    duration <- ms(eta); file <- sprintf("s%s_w%s.wav", speaker, word) },
    duration ~ cond + freq + (1 | speaker) + (1 | word) + (1 | file), lognormal(),
    prior = prior(normal(0, 0.5), class = b)),
  task_scale = case("unidentified", design(8, 7, 2, word_sd = 0.4), {
    y <- factor(rating(eta), ordered = TRUE); task <- factor(cond, labels = c("heard", "read")) },
    bf(y ~ task + freq + (1 | speaker) + (1 | word), disc ~ 0 + task), cumulative("probit"), iter = 1000),
  vowel_twice = case("unidentified", design(12, 5, word_sd = 1.2), {
    f1 <- hz(eta); vowel <- factor(word, labels = c("a", "e", "i", "o", "u")) },
    f1 ~ vowel + cond + (1 | speaker) + (1 | vowel), iter = 1000, also = c("funnel", "ridge")),
  familiarity = case("unscaled", design(10, 6), { y <- rating(-eta); coca <- round(exp(11 + 1.4 * freq)) },
    y ~ cond + coca + (1 | speaker), cumulative(), iter = 1000, init = 0),
  rise_and_fall = case("ridge", design(8, 6), {
    year <- round(1900 + 15 * freq); n <- sample(20:60, length(eta), TRUE)
    k <- rbinom(length(n), n, plogis(0.5 * freq - 0.3 * freq^2)) },
    k | trials(n) ~ year + I(year^2), binomial(), iter = 1000, also = "unscaled"),
  apparent_time = case("ridge", design(20, 4), {
    duration <- ms(eta); born <- sample(1950:1990, 20)[speaker]; rate <- replace(5 + 0.6 * freq, 11, NA) },
    duration ~ born * rate + (1 | speaker), lognormal(), iter = 1000, also = "unscaled"),
  three_schools = case("funnel", design(3, 30, sd = 0.5), {
    school <- speaker; pause <- rgamma(length(eta), 6, 6 / exp(5.5 + 0.3 * eta)) },
    pause ~ cond + freq + (1 | school), Gamma("log")),
  practice = case("funnel", design(10, 8), { trial <- rank(freq); rt <- ms(-trial / 30, 0.6) },
    rt ~ cond + s(trial), lognormal()),
  first_try = case("too_short", design(16, 10, 2, sd = 1), rt <- ms(eta + rnorm(16, 0, 0.7)[speaker] * (cond == "b")),
    rt ~ cond + freq + (1 + cond | speaker), lognormal(), iter = 400, control = careful),
  barely_warm = case("short_warmup", design(10, 7), { f1 <- hz(eta); f2 <- 3 * hz(eta) },
    bf(mvbind(f1, f2) ~ cond + freq) + set_rescor(TRUE), iter = 1015, warmup = 15),
  three_stops = case("modes", design(10, 9), vot <- hz(8 * as.integer(cond)),
    vot ~ 1, mixture(gaussian, nmix = 3, order = "none"), iter = 1000),

  many_features = case("no rule", design(8, 5), {
    features <- matrix(rnorm(40 * 15), 40); y <- noisy(3 * features[, 1], 0.5) },
    y ~ features, prior = prior(horseshoe(1), class = b), also = "funnel"),
  huge_texts = case("no rule", design(8, 5), {
    n <- round(runif(length(eta), 2e4, 8e4)); k <- rbinom(length(n), n, plogis(noisy(eta)))
    text <- factor(seq_along(n)) },
    k | trials(n) ~ cond + (1 | text), binomial(), iter = 1000, also = c("ridge", "too_short")),
  critical_age = case("no rule", design(10, 6), { age <- runif(length(eta), 2, 30); score <- noisy(-2 * (age > 14)) },
    bf(score ~ early + drop * step(age - cutoff), early + drop + cutoff ~ 1, nl = TRUE), iter = 1000,
    prior = prior(normal(0, 3), nlpar = early) + prior(normal(0, 3), nlpar = drop) +
      prior(normal(15, 5), nlpar = cutoff)),
  moving_shift = case("no rule", design(10, 6, 2), rt <- 0.2 + exp(noisy(0.3 * eta - 1, 1.2)),
    bf(rt ~ cond, ndt ~ cond), shifted_lognormal(), also = "unidentified",
    init = function() list(Intercept_ndt = -3, b_ndt = array(0))),
  lone_token = case("no rule", design(10, 6, 2), {
    y <- placed(noisy(eta), 0, 1); tone <- factor(replace(as.character(cond), 9, "c")) },
    bf(y ~ tone, sigma ~ tone), iter = 1000, also = c("funnel", "unidentified")),
  crossing_thresholds = case("no rule", design(10, 6), y <- rating(2 * eta),
    y ~ cs(freq), cumulative(), init = 0, iter = 1000),
  trimmed = case("no rule", design(20, 12), gap <- 200 + rlnorm(length(eta), 4.5 + 0.2 * eta),
    gap | trunc(lb = 200) ~ cond, also = c("funnel", "ridge"),
    init = function() list(Intercept = 300, sigma = 150)),
  cell_averages = case("no rule", design(30, 2, sd = 1), rt <- ms(eta),
    rt ~ word + (1 + word | speaker), lognormal(), also = c("unidentified", "funnel", "ridge")),

  priming = case("healthy", design(16, 12, 2, sd = 0.8, word_sd = 0.6), {
    rt <- ms(eta + rnorm(16, 0, 0.6)[speaker] * (cond == "b")); contrasts(cond) <- contr.sum(2) },
    rt ~ cond * freq + (1 | word) + (1 + cond | speaker), lognormal(), control = careful, iter = 3000,
    prior = prior(normal(0, 0.5), class = b) + prior(normal(7, 1), class = Intercept) +
      prior(normal(0, 0.5), class = sigma) + prior(normal(0, 0.5), class = sd) + prior(lkj(2), class = cor)),
  gestures = case("healthy", design(16, 10), {
    minutes <- runif(length(eta), 2, 8); y <- rpois(length(eta), minutes * exp(0.3 * eta)) * binary(1 - 0.8 * freq) },
    bf(y ~ cond + offset(log(minutes)), zi ~ freq), zero_inflated_poisson()),
  texts = case("healthy", design(10, 6), {
    n <- sample(20:60, length(eta), TRUE); k <- rbinom(length(n), n, plogis(noisy(eta, 0.6)))
    text <- factor(seq_along(n)); year <- sample(1900:1990, length(n)) },
    k | trials(n) ~ cond + year + (1 | text), binomial(), control = careful, iter = 3000),
  allophones = case("healthy", design(20, 12, 2), {
    y <- variant(eta); stress <- factor(binary(0 * eta), labels = c("strong", "weak")); freq[c(2, 99)] <- NA },
    y ~ cond * stress + freq, categorical()),
  learning_curve = case("healthy", design(8, 10), { block <- as.integer(word); y <- noisy(3 * (1 - exp(-0.5 * block)), 0.4) },
    bf(y ~ top * (1 - exp(-rate * block)), top + rate ~ 1, nl = TRUE),
    prior = prior(normal(0, 100), nlpar = top, lb = 0) + prior(normal(0, 5), nlpar = rate, lb = 0)),
  sliders = case("healthy", design(), {
    exposure <- factor(sample(1:4, length(eta), TRUE), ordered = TRUE)
    mean <- plogis(0.5 * eta + c(-0.6, 0, 0.3, 0.5)[exposure]); y <- rbeta(length(eta), 12 * mean, 12 * (1 - mean)) },
    y ~ cond + mo(exposure), Beta()),
  near_ceiling = case("healthy", design(18, 9, sd = 1), y <- rating(eta + 3 * (cond == "c")),
    y ~ cond + freq + (1 | speaker), cumulative(), control = careful),
  bounded_cell = case("healthy", design(16, 14, 2, sd = 0.9, word_sd = 0.7), {
    filler <- factor(as.integer(word) > 12, labels = c("no", "yes")); y <- pmax(binary(eta), filler == "yes") },
    y ~ cond + filler + (1 | word) + (1 + cond | speaker), bernoulli(), control = careful,
    prior = prior(normal(0, 2.5), class = b), also = "separation"))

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
