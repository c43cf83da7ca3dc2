library(brms)
fit <- readRDS("data/brms_speakers.rds")
set.seed(5)

listing("runs <- replicate")
stopifnot(
  identical(dim(runs), c(500L, 2000L)),
  abs(sd(means) / sqrt(19 / 500 - 180 / 500^2) - 1) < 5 / sqrt(2 * 2000)
)

# The SD of the draws is the posterior's, and the MCSE a fifth of it.
listing("pairs <- 7")
stopifnot(
  abs(sd(x) / 0.5 - 1) < 5 * sqrt(1.81 / 0.19 / (2 * 400 * 500)),
  abs(sd(colMeans(x)) / (0.5 * sqrt(19 / 500 - 180 / 500^2)) - 1) < 5 / sqrt(2 * 400)
)

row <- listing("summarise_draws")
stopifnot(
  round(c(row$mean, row$sd, row$mcse_mean), 4) == c(1.1569, 0.0362, 0.0005),
  all.equal(row$sd, fixef(fit)["aspirated", "Est.Error"])
)
