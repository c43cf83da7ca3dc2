# Fit chapter 15's model to a real lexical-decision experiment, four times.
# From the repository's root (about a quarter of an hour on one core):
#
#   Rscript tools/data/lexical_decision.R [SEED [FOLDER [RUN ...]]]
#
# The runs are short, raw, slopes and final. Without any named, it makes them all.
# The first two use rstan, for its warnings, and the others cmdstanr, which is quicker.
library(brms)
source("tools/data/strip_fit.R")

arguments <- commandArgs(trailingOnly = TRUE)
seed <- if (length(arguments) > 0) as.integer(arguments[1]) else 15
folder <- if (length(arguments) > 1) arguments[2] else "book/data"
wanted <- arguments[-(1:2)]
if (length(wanted) == 0) wanted <- c("short", "raw", "slopes", "final")
path <- function(...) file.path(folder, paste0("lexdec", ...))

# To keep the runs short: correct responses to words, by the twelve subjects with
# the lowest numbers.
data(fhch2010, package = "afex")
words <- subset(fhch2010, task == "lexdec" & stimulus == "word" & correct)
words <- with(words, data.frame(
  subject = as.integer(sub("L", "", id)), item = as.character(item), frequency,
  letters = as.integer(as.character(length)), rt = round(1000 * rt)
))
words <- words[words$subject %in% sort(unique(words$subject))[1:12], ]
write.csv(words, path(".csv"), row.names = FALSE, quote = FALSE)

raw <- transform(words, freq = ifelse(frequency == "high", 1, 0), len = letters)
centred <- transform(raw, freq = freq - 0.5, len = len - 5)

# lme4's estimates of the same model's SDs and correlations.
point <- lme4::lmer(log(rt) ~ freq * len + (freq * len | subject) + (1 | item), centred)
write.csv(as.data.frame(lme4::VarCorr(point)), path("_lme4.csv"), row.names = FALSE)

priors <- c(
  prior(normal(7, 1), class = Intercept),
  prior(normal(0, 0.5), class = b),
  prior(normal(0, 0.5), class = sd),
  prior(normal(0, 0.5), class = sigma),
  prior(lkj(2), class = cor)
)

# The real times, with a simulated frequency effect added for each subject. The added
# effects have a mean of 0 and an SD of 0.3.
set.seed(seed)
added <- 0.3 * scale(rnorm(12))[as.integer(factor(centred$subject))]
varied <- transform(centred, rt = rt * exp(added * freq))

short <- list(data = centred, chains = 4, iter = 1000, warmup = 500, seed = seed + 1)
changed <- function(...) replace(short, ...names(), list(...))
settings <- list(
  short = changed(backend = "rstan", save_warmup = FALSE),
  raw = changed(backend = "rstan", save_warmup = FALSE, data = raw, chains = 1),
  slopes = changed(backend = "cmdstanr", data = varied),
  final = changed(backend = "cmdstanr", iter = 3500, warmup = 1000, seed = seed)
)

# The worst diagnostics over every parameter.
describe <- function(fit) {
  checks <- posterior::summarise_draws(as_draws(fit), "rhat", "ess_bulk", "ess_tail")
  data.frame(
    rhat = max(checks$rhat), ess_bulk = min(checks$ess_bulk), ess_tail = min(checks$ess_tail)
  )
}

# Only the two sides of the frequency effect's ridge, and the SD that sets its length.
slope_ridge <- function(fit) {
  x <- as_draws_array(fit, variable = c("b_freq", "sd_subject__freq"))
  slopes <- as_draws_matrix(fit, variable = "^r_subject.*,freq]", regex = TRUE)
  signif(posterior::mutate_variables(x, mean_slope = rowMeans(slopes)), 6)
}

store <- function(fit, run, warnings) {
  if (run == "slopes") return(saveRDS(slope_ridge(fit), path("_slopes.rds")))
  row <- cbind(signif(describe(fit), 5), warnings = paste(warnings, collapse = "\n\n"))
  write.csv(row, path("_", run, ".csv"), row.names = FALSE)
  groups <- c("item", if (run != "short") "subject")
  save_fit(shrink(fit, groups), path("_", run, ".rds"), compress = "xz")
}

model <- list(
  rt ~ freq * len + (freq * len | subject) + (1 | item),
  family = lognormal(), prior = priors, cores = 1, refresh = 0
)
for (run in wanted) {
  warnings <- character()
  fit <- withCallingHandlers(do_call(brm, c(model, settings[[run]])), warning = function(w) {
    warnings <<- c(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  attr(fit$data, "data_name") <- "data"
  store(fit, run, warnings)
}
