suppressMessages(library(brms))
fit <- readRDS("data/brms_vot.rds")

# The page's wordings are still those of the installed packages.
page <- readLines(file.path(normalizePath("../tools"), "../book/warnings.md"))
says <- function(source, ...) for (words in c(...)) stopifnot(
  any(grepl(words, page, fixed = TRUE)),
  any(grepl(words, deparse(source, width.cutoff = 500), fixed = TRUE))
)
says(
  rstan:::throw_sampler_warnings,
  " divergent transitions after warmup.", "exceeded the maximum treedepth.",
  "Examine the pairs() plot to diagnose sampling problems",
  ", indicating chains have not mixed.", "Bulk Effective Samples Size (ESS) is too low",
  "Tail Effective Samples Size (ESS) is too low", "> 1.05",
  "chains where the estimated Bayesian Fraction of Missing Information"
)
# "The largest R-hat is NA" needs an R-hat above 1.05, as well as a missing one.
rule <- c("if (any(rhat > 1.05, na.rm = TRUE))", "round(max(rhat), digits")
code <- deparse(rstan:::throw_sampler_warnings, width.cutoff = 500)
for (part in rule) stopifnot(any(grepl(part, code, fixed = TRUE)))
says(brms:::summary.brmsfit, "Increasing adapt_delta above", "some Rhats are > 1.05")
says(rstanarm:::check_rhats, "Markov chains did not converge! Do not analyze results!")
says(posterior:::.ess, "The ESS has been capped to avoid unstable estimates.")
says(loo:::throw_pareto_warnings, "Some Pareto k diagnostic values are too high")

says(cmdstanr:::check_ebfmi, " chains have a NaN E-BFMI.", " chains had an E-BFMI less than ")
stuck <- posterior::draws_array(energy__ = c(rep(3, 50), sin(1:50)), .nchains = 2)
stopifnot(identical(unname(is.nan(cmdstanr:::ebfmi(stuck))), c(TRUE, FALSE)))
# brms recommends moment matching first, and refitting only after it.
says(brms:::recommend_loo_options, "moment_match = TRUE", "reloo = TRUE")
code <- deparse(brms:::recommend_loo_options, width.cutoff = 500)
stopifnot(grep("moment_match = TRUE", code) < grep("reloo = TRUE", code))
has <- \(f, code) any(grepl(code, deparse(f, width.cutoff = 500), fixed = TRUE))
says(brms:::loo_moment_match.brmsfit, "save_pars = save_pars(all = TRUE)")
stopifnot(has(rstan:::throw_sampler_warnings, "threshold <- 0.2"))

# update() looks for the old control where a fit from CmdStanR has none.
by_cmdstanr <- readRDS("data/accuracy_final.rds")
stopifnot(
  has(brms:::update.brmsfit, 'attr(object$fit@sim$samples[[1]], "args")$control'),
  by_cmdstanr$backend == "cmdstanr", by_cmdstanr$stan_args$control$adapt_delta == 0.99,
  is.null(attr(by_cmdstanr$fit@sim$samples[[1]], "args")$control)
)

stopifnot(listing("audit(fit)")$verdict == "unusable")
stopifnot(inherits(listing("mcmc_pairs"), "bayesplot_grid"))
stopifnot(inherits(listing("mcmc_plot"), "ggplot"))
energies <- listing("get_bfmi")
stopifnot(length(energies) == 4, energies > 0.3)
stopifnot(listing("get_num_divergent") > 0)

weekly({
  fit <- healthy <- update(readRDS("data/brms_speakers.rds"), recompile = TRUE, seed = 1)
  ess <- \(fit) posterior::ess_bulk(as.array(fit)[, , "sd_speaker__Intercept"])
  listing("iter = 6000")
  stopifnot(ndraws(fit) == 5 * ndraws(healthy), ess(fit) > 2.5 * ess(healthy))
  listing("chains = 4")
  stopifnot(ndraws(fit) == 4000)
  listing("init = 0")
  stopifnot(fit$fit@stan_args[[1]]$init == "0")
  listing("adapt_delta")
  stopifnot(control_params(fit)$adapt_delta == 0.99)
  listing("max_treedepth")
  stopifnot(control_params(fit)$max_treedepth == 12, control_params(fit)$adapt_delta == 0.99)
})
