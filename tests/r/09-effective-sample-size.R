suppressMessages(library(brms))
fit <- readRDS("data/brms_speakers.rds")
printed <- summary(fit)$fixed["aspirated", ]

# Geyer's rule in base R: for these chains it is about 571, give or take a tenth.
set.seed(9)
listing("ess <- function")
estimates <- replicate(200, ess(arima.sim(list(ar = 0.75), n = 4000)))
stopifnot(abs(mean(estimates) / 571 - 1) < 0.05 + 5 * 0.1 / sqrt(200))

# Exercises 9.2 and 9.5.
source("../tests/r/shared/printouts.R")
fits <- list(fit, readRDS("data/brms_vot.rds"))
stopifnot(
  identical(printouts("09-effective-sample-size"), lapply(fits, as_printed)),
  any(grepl("^sd.Intercept. +0.14[0-9] ", capture.output(print(fit, digits = 3))))
)

mcse <- listing("extract_variable_matrix")
stopifnot(
  all.equal(mcse, mcse_mean(effect)),
  all.equal(printed$Est.Error, sd(effect)),
  round(printed$Bulk_ESS, -2) == 4400
)

# The interval is the one that brms prints, and each end has its own MCSE.
row <- subset(as.data.frame(listing("ends <- c(")), variable == "b_aspirated")
stopifnot(
  all.equal(row$mean, printed$Estimate),
  all.equal(c(row$q2.5, row$q97.5), c(printed$`l-95% CI`, printed$`u-95% CI`)),
  c(row$mcse_q2.5, row$mcse_q97.5) > row$mcse_mean
)

stopifnot(listing("pareto_khat") < 0.5)

# coda adds up the chains, and so misses one that stands apart.
set.seed(9)
apart <- matrix(rnorm(4000), ncol = 4) + rep(c(0, 0, 0, 1), each = 1000)
chains <- coda::mcmc.list(lapply(1:4, \(i) coda::mcmc(apart[, i])))
stopifnot(coda::effectiveSize(chains) > 3000, ess_mean(apart) < 50)
stopifnot(is.na(ess_bulk(matrix(140, 1000, 4))))

weekly({
  fit <- update(fit, seed = 9, refresh = 0, recompile = TRUE)  # it is stored uncompiled
  listing("longer <- update")
  achieved <- mcse_mean(extract_variable_matrix(longer, "b_aspirated"))
  stopifnot(ndraws(longer) == times * 4000, times > 1, achieved < 0.0003)

  # With 80 draws a chain the ESS is below 400, and brm() says so.
  warned <- character()
  withCallingHandlers(
    update(longer, warmup = 1000, iter = 1080, seed = 9, refresh = 0),
    warning = \(w) {
      warned <<- c(warned, conditionMessage(w))
      invokeRestart("muffleWarning")
    }
  )
  stopifnot(any(grepl("Bulk Effective", warned)), any(grepl("Tail Effective", warned)))
})
