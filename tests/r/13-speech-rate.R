stopifnot(round(listing("colMeans(rates)"), 2) == c(4.69, 4.32), nrow(long) == 3532)

# By quadrature, the two log posteriors have the means that the chapter gives.
listing("y <- rates")
stopifnot(round(listing("posterior_mean <- "), 3) == 0.875)
stopifnot(round(listing("her_log_posterior"), 1) == 0.4)

# By quadrature, brms's priors give the ends 0.37 and 1.42. Each has an MCSE under 0.02.
weekly({
  set.seed(13)
  ends <- listing("b_Intercept / sigma")
  print(ends)
  stopifnot(abs(ends - c(0.37, 1.42)) < 5 * 0.02)
})
