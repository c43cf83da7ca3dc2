set.seed(6)

listing("log_posterior <- function")
stopifnot(round(log_posterior(1.5) - log_posterior(0.5), 3) == -1.916)

listing("step <- function(theta")
moved <- replicate(20000, step(0.5, 1)) != 0.5
ratio <- Vectorize(\(to) min(1, exp(log_posterior(to) - log_posterior(0.5))))
rate <- integrate(\(to) dnorm(to, 0.5, 1) * ratio(to), -Inf, Inf)$value
stopifnot(abs(mean(moved) - rate) < 5 * sqrt(0.25 / 20000))

# The chapter's 400 chains of 1,000 draws have an error of 0.031, and this has 4,000.
stopifnot(abs(listing("numeric(4200)") - 0.62) < 5 * 0.016)
stopifnot(abs(posterior::mcse_mean(kept) / 0.016 - 1) < 0.5)
