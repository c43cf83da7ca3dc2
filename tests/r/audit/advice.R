# Each kind of line that the audit prints is typed as it stands, and does what it claims.
suppressMessages({ library(brms); library(mcmcaudit) })

# brms runs as ever, up to where it would compile and sample. What it would hand Stan
# is kept instead.
assignInNamespace("parse_model", function(model, ...) model, "brms")
assignInNamespace("compile_model", function(model, ...) model, "brms")
assignInNamespace("needs_recompilation", function(...) TRUE, "brms")
assignInNamespace("fit_model", ns = "brms", function(model, ...)
  signalCondition(structure(list(code = model, ...), class = c("stan", "condition"))))

stored <- function(name) {
  fit <- readRDS(file.path(Sys.getenv("FITS"), paste0(name, ".rds")))
  fit$backend <- "rstan"
  fit
}
advice <- function(m1) {
  report <- audit(m1)
  line <- setdiff(c(report$causes$code, report$problems$code), "")
  cat(line, sep = "\n")
  starts <- paste0(c("", 'm1$formula <- bf(m1$formula, decomp = "QR"); '), "m1 <- update(m1, ")
  stopifnot(length(line) == 1, any(startsWith(line, starts)))
  str2expression(line)
}
typed <- function(m1) suppressMessages(tryCatch(eval(advice(m1)), stan = identity))
has <- function(refit, code) grepl(code, refit$code, fixed = TRUE)
with_settings <- function(fit, ...) {
  for (k in seq_along(fit$fit@stan_args)) {
    fit$fit@stan_args[[k]]$control[...names()] <- list(...)
    attr(fit$fit@sim$samples[[k]], "args")$control[...names()] <- list(...)
  }
  fit
}

# A prior reaches the coefficient that the data cannot bound.
stopifnot(has(typed(stored("floor")), "normal_lpdf(b[2] | 0, 2.5)"),
          has(typed(stored("always")), "normal_lpdf(b[1] | 0, 2.5)"),
          has(typed(stored("no_zeros")), "normal_lpdf(b_zi[1] | 0, 2.5)"),
          has(typed(stored("no_taps")), "normal_lpdf(b_mutap[1] | 0, 2.5)"),
          has(typed(stored("second_response")), "normal_lpdf(b_right[2] | 0, 2.5)"),
          has(typed(stored("mo_cut")), "normal_lpdf(bsp[1] | 0, 2.5)"))
refit <- typed(stored("smooth_cut"))
stopifnot(has(refit, "normal_lpdf(bs[1] | 0, 2.5)"), refit$control$adapt_delta == 0.99)

# Each component of a mixture gets a place of its own.
code <- typed(stored("two_peaks"))$code
places <- regmatches(code, gregexpr("(?<=normal_lpdf\\(Intercept_mu. \\| )[-0-9.]+", code, perl = TRUE))
stopifnot(length(unique(places[[1]])) == 2, grepl("ordered[2] ordered_Intercept", code, fixed = TRUE))
refit <- typed(stored("two_slopes"))
stopifnot(has(refit, "normal_lpdf(b_mu1[1] | 3"), has(refit, "normal_lpdf(b_mu2[1] | -"))
# Of two signs, one is left, and the prior stays.
refit <- typed(stored("signs"))
stopifnot(has(refit, "vector<lower=0>[K_a] b_a;"), has(refit, "normal_lpdf(b_a | 0, 5)"))

# What cannot be estimated goes, and nothing else does.
estimated <- function(refit) {
  X <- refit$sdata$X
  fixed <- regmatches(refit$code, gregexpr("(?<=  b\\[)\\d+(?=\\] = 0;)", refit$code, perl = TRUE))
  X[, setdiff(seq_len(ncol(X)), as.integer(fixed[[1]]) + 1)]
}
for (name in c("empty_cell", "same_pair")) {
  before <- standata(stored(name))$X
  after <- estimated(typed(stored(name)))
  stopifnot(qr(before)$rank < ncol(before), qr(after)$rank == ncol(after),
            c("condb", "condc") %in% colnames(after))
}
refit <- typed(stored("token"))
stopifnot(refit$sdata$N_1 == 12, is.null(refit$sdata$N_2), ncol(refit$sdata$X) == 4)
# Of a term for several groups, the others stay.
m1 <- stored("token")
m1$formula$formula <- y ~ cond + freq + (1 | speaker + token)
stopifnot(identical(typed(m1)$sdata, refit$sdata))
stopifnot(has(typed(stored("curve_cell")), "b_a[6] = 0;"))
for (name in c("disc", "disc_intercept")) {
  refit <- typed(stored(name))
  stopifnot(identical(colnames(refit$sdata$X_disc), "condb"), ncol(refit$sdata$X) == 2)
}
# With several responses, update() cannot change the formula.
refit <- typed(stored("token_mv"))
stopifnot(has(refit, "sd_1[1] = 0;"), has(refit, "sd_2[1] = 0;"),
          has(typed(stored("disc_mv")), "b_disc_y[1] = 0;"))
m1 <- stored("disc")
m1$family <- m1$formula$family <- acat("probit")
stopifnot(has(typed(m1), "normal_lpdf(b_disc | 0, 1)"))

# A predictor is scaled or centred, and a missing value costs only its own row.
refit <- typed(stored("raw_count"))
stopifnot(all.equal(sd(refit$sdata$X[, "count"]), 1), refit$iter - refit$warmup == 1000)
m1 <- stored("year_squared")
line <- advice(m1)
m1$data$year[1] <- NA
X <- suppressWarnings(suppressMessages(tryCatch(eval(line), stan = identity)))$sdata$X
stopifnot(nrow(X) == 59, abs(mean(X[, 2])) < 1e-8, all.equal(X[, 3], X[, 2]^2))
# An offset keeps the raw column.
m1 <- stored("raw_count")
m1$formula$formula <- y ~ cond + count + offset(log(count)) + (1 | speaker)
refit <- typed(m1)
stopifnot(all.equal(sd(refit$sdata$X[, "scalecount"]), 1), ncol(refit$sdata$X) == 4,
          refit$sdata$offsets == log(m1$data$count))
m1 <- stored("trials_year")
m1$formula$formula <- y | trials(n) + weights(year) ~ cond * year + (1 | speaker)
refit <- typed(m1)
stopifnot(ncol(refit$sdata$X) == 6, max(abs(refit$sdata$X)) < 50, refit$sdata$weights == m1$data$year)

# Two predictors that are nearly the same both stay.
m1 <- stored("near_pair")
refit <- typed(m1)
stopifnot(has(refit, "qr_thin_Q(Xc)"), identical(refit$sdata$X, standata(m1)$X))

# The sampler's settings reach Stan, and the model stays.
dialects <- stored("three_dialects")
refit <- typed(dialects)
stopifnot(refit$control$adapt_delta == 0.99, refit$sdata$N_1 == 3,
          typed(with_settings(dialects, adapt_delta = 0.99))$control$adapt_delta == 0.999,
          typed(with_settings(stored("accuracy"), max_treedepth = 3))$control$max_treedepth > 3)
refit <- typed(stored("too_short"))
stopifnot(refit$iter - refit$warmup >= 1000, refit$warmup == 1000)
refit <- typed(stored("short_warmup"))
stopifnot(refit$warmup >= 1000, refit$iter - refit$warmup >= 500)

# rstanarm's models come compiled, so its lines are run in full.
refitted <- function(m1) suppressWarnings(eval(advice(m1)))
arm <- function(fitter, ...) suppressWarnings(do.call(fitter, list(..., seed = 1, refresh = 0)))
suppressMessages(library(rstanarm))
d <- stored("always")$data
m1 <- refitted(arm("stan_glm", y ~ cond, "binomial", d, prior = NULL, iter = 1000))
stopifnot(prior_summary(m1)$prior$scale == 2.5, max(abs(coef(m1))) < 10)
m1 <- refitted(arm("stan_glm", I(freq > 0) ~ ms, "binomial", transform(d, ms = 40 * freq), prior = NULL, iter = 1000))
stopifnot(all.equal(c(prior_summary(m1)$prior$adjusted_scale), 2.5 / sd(40 * d$freq)))
m1 <- refitted(arm("stan_glm", y ~ freq + other, data = stored("near_pair")$data, prior = NULL, iter = 600))
stopifnot(length(coef(m1)) == 3, audit(m1)$passed)
m1 <- refitted(arm("stan_glm", y ~ freq, "binomial", d, chains = 1))
stopifnot(m1$stanfit@sim$chains == 4)
m1 <- refitted(arm("stan_glm", y ~ freq, "binomial", d, iter = 560, warmup = 500))
stopifnot(nrow(as.matrix(m1)) > 400)
m1 <- refitted(arm("stan_glmer", y ~ freq + (1 | dialect), dialects$data, adapt_delta = 0.6, iter = 1000))
stopifnot(m1$stanfit@stan_args[[1]]$control$adapt_delta == 0.99)
m1 <- refitted(arm("stan_glmer", y ~ cond + (1 | cond / dialect), dialects$data, adapt_delta = 0.6, iter = 1000))
stopifnot(identical(names(ranef(m1)), "cond:dialect"), length(fixef(m1)) == 3)
cat("All checked.\n")
