# Store what R prints for five small brms fits, for the exercises on raw printouts.
# Run from the repository's root: Rscript tools/data/printouts.R
library(brms)
options(brms.backend = "cmdstanr", width = 80)
set.seed(12)

# Write the sampler's warnings, and then the summary with its own.
store <- function(name, fitting) {
  said <- capture.output(fit <- fitting, type = "message")
  said <- grep("^Warning: \\d+ of", said, value = TRUE)
  printed <- withCallingHandlers(
    capture.output(summary(fit)),
    warning = function(w) {
      said <<- c(said, paste("Warning:", conditionMessage(w)))
      invokeRestart("muffleWarning")
    }
  )
  # The lines that every summary ends with are left out.
  printed <- head(printed, grep("^Draws were sampled", printed) - 2)
  lines <- c(strwrap(said, 72), if (length(said)) "", trimws(printed, "right"))
  writeLines(lines, sprintf("book/data/printout-%s.txt", name))
}

closures <- read.csv("book/data/simulated-closures.csv")
closures$rate_c <- closures$rate - mean(closures$rate)
closures$per_min <- round(60 * closures$rate, 1)
store("healthy", brm(log(closure_ms) ~ rate_c + voiced, closures, seed = 1, refresh = 0))
store("short", brm(
  log(closure_ms) ~ rate_c + voiced, closures,
  chains = 2, iter = 300, seed = 1, refresh = 0
))
store("ridge", brm(log(closure_ms) ~ rate + per_min, closures, seed = 1, refresh = 0))

deletion <- data.frame(consonant = 0:1, deleted = c(8, 20))
store("separation", brm(
  deleted | trials(20) ~ consonant, deletion, binomial(), seed = 1, refresh = 0
))

vowels <- read.csv("book/data/simulated-vowels.csv")
store("mixture", brm(
  bf(f1_hz ~ 1, theta1 = 1, theta2 = 1, sigma2 = "sigma1"), vowels,
  mixture(gaussian, gaussian, order = "none"), chains = 8, seed = 1, refresh = 0
))
