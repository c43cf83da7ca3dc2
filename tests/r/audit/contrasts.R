# Each kind of contrast has its own package's values, in R and in the command alike.
suppressMessages({ library(brms); library(emmeans); library(marginaleffects); library(mcmcaudit) })
stored <- function(name) readRDS(file.path(Sys.getenv("FITS"), paste0(name, ".rds")))
same <- function(a, b) stopifnot(all.equal(unname(a), unname(b), tolerance = 1e-8))
refused <- function(code, reason) {
  message <- tryCatch({ code; "no error" }, error = conditionMessage)
  if (!grepl(reason, message) || grepl("Error|Traceback|py_last", message)) stop(message)
}

for (name in c("always", "accuracy")) {
  fit <- stored(name)
  b <- as_draws_df(fit)
  contrasts <- list(
    hypothesis(fit, c("condb + freq = 0", steeper = "freq < condc")),
    pairs(emmeans(fit, ~cond, type = "response")),
    p = emmeans(fit, ~cond, type = "response"),
    avg_comparisons(fit, variables = "cond", re_formula = NA),
    posterior::mutate_variables(b, gap = b_condb - b_condc),
    odds = exp(posterior::as_draws_rvars(fit)$b_freq),
    twice = 2 * b$b_freq,
    cells = posterior_linpred(fit, newdata = data.frame(cond = c("b", "c"), freq = 0),
                              re_formula = NA))
  report <- do.call(audit, c(quote(fit), contrasts))
  digits <- report$digits
  own <- c("(condb+freq) = 0", "steeper", sprintf("odds.ratio[%s]", c("a / b", "a / c", "b / c")),
           "p[a]", "p[b]", "p[c]", "comparisons[cond, b - a]", "comparisons[cond, c - a]",
           "gap", "odds", "twice", "cells[1]", "cells[2]")
  stopifnot(identical(rownames(digits)[1:15], own), nrow(digits) == 15 + nrow(audit(fit)$digits),
            report$verdict == c(always = "unusable", accuracy = "passed")[name])
  same(digits$mean[1:2], contrasts[[1]]$hypothesis$Estimate)
  same(digits$median[3:5], summary(contrasts[[2]])$odds.ratio)
  same(digits$median[6:8], summary(contrasts$p)$response)
  same(digits$median[9:10], contrasts[[4]]$estimate)
  same(digits$q2.5[9:10], contrasts[[4]]$conf.low)
  same(digits$mean[12:15], c(mean(contrasts$odds), mean(contrasts$twice), colMeans(contrasts$cells)))
  same(digits["gap", "mcse_mean"],
       posterior::mcse_mean(posterior::extract_variable_matrix(contrasts[[5]], "gap")))

  saveRDS(list(fit = fit, contrasts = contrasts), "fit.rds", compress = FALSE)
  json <- suppressWarnings(system2("mcmc-audit", c("--json", "fit.rds"), stdout = TRUE))
  command <- jsonlite::parse_json(json)[[1]]
  stopifnot(command$verdict == report$verdict, command$methods == report$methods,
            identical(vapply(command$causes, `[[`, "", "kind"), report$causes$kind))
  for (field in c("max_rhat", "min_ess_bulk", "min_ess_tail")) same(command[[field]], report[[field]])
  same(sapply(command$digits[own], function(row) row$median$value), digits[own, "median"])
}

# A quantity counts in the verdict, with posterior's R-hat and ESS.
stuck <- posterior::rvar(b$b_freq + 0.5 * (b$.chain == 1), nchains = 4)
report <- audit(fit, stuck = stuck)
stopifnot(report$verdict == "unusable", "stuck" %in% report$problems$parameters[[1]])
same(c(report$max_rhat, report$min_ess_bulk), c(posterior::rhat(stuck), posterior::ess_bulk(stuck)))

# Shuffled draws look independent, and are not believed.
short <- stored("too_short")
slowest <- as_draws_df(short)$b_Intercept
report <- audit(short, shuffled = sample(slowest))
stopifnot(grepl("order", toString(report$notes)), !grepl("order", toString(audit(short)$notes)),
          report$digits["shuffled", "mcse_mean"] > 0.8 * report$digits["b_Intercept", "mcse_mean"])
all_shuffled <- avg_slopes(fit, variables = "freq", re_formula = NA, ndraws = ndraws(fit))
stopifnot(grepl("order", toString(audit(fit, all_shuffled)$notes)))

refused(audit(fit, avg_slopes(fit, variables = "freq", re_formula = NA, ndraws = 100)), "subset")
refused(audit(fit, few = b$b_freq[1:100]), "few cannot.*subset")
refused(audit(fit, posterior::subset_draws(b, chain = 1:2)), "subset")
refused(audit(fit, b$b_freq), "no name")
refused(audit(fit, contrasts[[4]][2:1, ]), "do not match")
refused(audit(fit, summary(contrasts$p)), "a summary")
refused(audit(fit, emmeans(lm(freq ~ cond, fit$data), ~cond)), "Bayesian")
refused(audit(fit, short), "Several fits")
refused(audit(lm(freq ~ cond, fit$data)), "an lm fit")
cat("All checked.\n")
