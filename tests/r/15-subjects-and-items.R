listing('read.csv("data/lexdec.csv")')

# The stored runs are fits of the listings' model to the listings' data.
fit <- readRDS("data/lexdec_short.rds")
final <- readRDS("data/lexdec_final.rds")
stopifnot(
  all(fit$data$rt == words$rt), all(fit$data$freq == words$freq),
  all(fit$data$len == words$len), identical(
    sort(sub("lkj", "lkj_corr_cholesky", priors$prior)),
    sort(Filter(nzchar, prior_summary(fit)$prior))
  ),
  ndraws(fit) == 2000, ndraws(final) == 10000
)

effect <- listing("summarise_draws(as_draws_array")
stopifnot(round(effect$mean, 2) == -0.07, effect$ess_bulk > 1000)

listing("lmer(")
stopifnot(isSingular(point))

interval <- listing("summarise_draws(ms")
stopifnot(interval$q2.5 > 0, round(interval$mean) == 66, interval$mcse_q2.5 < 1)

# brms centres the columns of the population-level design, after multiplying them,
# and leaves those of the random slopes alone.
raw <- readRDS("data/lexdec_raw.rds")
stopifnot(
  grepl("Xc[, i - 1] = X[, i] - means_X[i - 1]", stancode(raw), fixed = TRUE),
  setequal(standata(raw)$Z_2_3, 4:6), contr.sum(2) == c(1, -1)
)

weekly({
  listing("fit <- brm(")
  listing("final <- update(")
  slow <- \(x) posterior::ess_bulk(posterior::extract_variable_matrix(x, "b_Intercept"))
  stopifnot(slow(fit) < 400, slow(final) > 400, round(fixef(final)["freq", 1], 2) == -0.07)
})
