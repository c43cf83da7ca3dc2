set.seed(1)
exact <- prod(15:19 / 22:26)
sd_g <- sqrt(prod(15:24 / 22:31) - exact^2)

listing("rbeta(4000")
stopifnot(abs(estimate - exact) < 5 * sd_g / sqrt(4000))

# Exercises 1.2 and 1.4.
stopifnot(
  abs(mean(theta > 0.75) - 0.256) < 5 * 0.007,
  round(mean(theta)^10, 2) == 0.02,
  abs(mean(theta^10) - 0.0442) < 5 * 0.0009
)

stopifnot(round(listing("mcse_mean(g)"), 3) == 0.002)
