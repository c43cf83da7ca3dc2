library(brms)
fit <- readRDS("data/brms_speakers.rds")
set.seed(4)

listing("rep(-4, 20000)")
stopifnot(length(kept) == 19000, theta[1] == -4, abs(mean(kept) - 0.4) < 5 * 0.032)

stopifnot(round(listing("mse <- function"), 2) == c(0.36, 0.21, 0.55))

means <- listing("colMeans(x)")
stopifnot(length(means) == 4, diff(range(means)) < sd(x) / 5)

listing("inc_warmup = TRUE")
stopifnot(
  niterations(whole) == 2000,
  niterations(late) == 500,
  late == whole[1501:2000, , ],
  all.equal(fixef(fit)["aspirated", "Estimate"], mean(whole[1001:2000, , "b_aspirated"]))
)

# Stan starts between -2 and 2, with an SD on the log scale.
starts <- sapply(rstan::get_inits(fit$fit), \(s) c(s$b, s$z_1, log(c(s$sd_1, s$sigma))))
stopifnot(nrow(starts) == 23, abs(starts) < 2, range(starts) * c(-1, 1) > 1.5)

weekly({
  # Exercise 4.5.
  longer <- update(fit, iter = 3000, warmup = 500, seed = 4, refresh = 0, recompile = TRUE)
  stopifnot(ndraws(longer) == 10000)
})
