library(brms)
fit <- readRDS("data/brms_speakers.rds")
set.seed(3)

estimate <- listing("extract_variable_matrix")
stopifnot(all.equal(estimate, summary(fit)$random$speaker["sd(Intercept)", "Estimate"]))
stopifnot(round(listing("mcse_mean(x)"), 3) == 0.001)

listing("step(-4)")
after <- step(rnorm(1e5, 0.4, 1))
stopifnot(abs(mean(after) - 0.4) < 5 / sqrt(1e5), abs(sd(after) - 1) < 5 / sqrt(2e5))

# The chapter's step and loop make the same chain as the listing.
set.seed(183)
listing("step(theta[s - 1])")
by_steps <- theta
listing("set.seed(183)")
stopifnot(
  all.equal(by_steps, theta),
  round(c(mean(saved), sd(saved)), 7) == c(0.4131866, 0.9946415),
  round(mean(abs(saved) > 1), 3) == 0.356  # exercise 3.2
)
