# Save R objects that take no sampling to tests/audit/formats/: models of many kinds with
# brms's own design matrices, and the fits of format_samples.R in every kind of container.
# The data are simulated. Run from the repository's root:
#   Rscript tools/data/model_samples.R
suppressMessages(library(brms))
setwd("tests/audit/formats")
set.seed(1)

d <- expand.grid(
  cond = c("a", "b: long", "c-1"), dose = factor(1:3), child = c("Naima", "Lily", "Alex", "Adam"),
  stringsAsFactors = FALSE
)
d <- transform(
  d, y = rnorm(36), x = rnorm(36), year = runif(36, 1950, 2000), sigma_x = rnorm(36),
  late = runif(36) > 0.5, rating = rep(1:4, 9), k = rbinom(36, 9, 0.5), n = 9, error = 0.1,
  stage = ordered(sample(3, 36, TRUE)), variant = sample(c("t", "glottal stop", "tap_2"), 36, TRUE)
)
contrasts(d$dose) <- contr.sum(3)
kinship <- diag(4)
dimnames(kinship) <- rep(list(unique(d$child)), 2)

# Each model comes with what each coefficient multiplies, under the coefficient's name.
model <- function(formula, ...) {
  fit <- brm(formula, d, ..., empty = TRUE)
  matrices <- standata(fit)[grep("^X($|_)", names(standata(fit)))]
  design <- do.call(c, lapply(names(matrices), function(name) {
    X <- matrices[[name]]
    setNames(asplit(unname(X), 2), paste0(sub("^X", "b", name), "_", colnames(X)))
  }))
  list(model = unclass(fit)[c("formula", "data", "prior", "ranef", "family")], design = design)
}
models <- list(
  codings = model(y ~ cond * dose + late * x + stage + (1 + x | child)),
  cells = model(y ~ 0 + dose + cond:x + I(year^2) + log(year)),
  nested = model(y ~ cond / dose + scale(year) + poly(x, 2)),
  sigma = model(
    bf(y ~ 0 + Intercept + sigma_x + year + (1 | child), sigma ~ cond),
    prior = c(
      prior(normal(0, 1), class = b, coef = year), prior(normal(0, 2), class = b, dpar = sigma),
      prior(normal(0, 3), class = sd, group = child)
    )
  ),
  ordinal = model(bf(rating ~ x) + lf(disc ~ 0 + cond, cmc = FALSE), family = cumulative("probit")),
  categorical = model(variant ~ x, family = categorical()),
  two = model(
    bf(k | trials(n) ~ x, family = binomial()) + bf(log(year) ~ late, sigma = 1) + set_rescor(FALSE)
  ),
  meta = model(y | se(error) ~ 1 + (1 | gr(child, cov = kinship)), data2 = list(kinship = kinship)),
  nonlinear = model(
    bf(y ~ top * exp(rate * x), top ~ late, rate ~ 1, nl = TRUE), prior = prior(normal(0, 1), nlpar = top)
  ),
  horseshoe = model(y ~ x + late, prior = prior(horseshoe(), class = b)),
  bounded = model(y ~ x, prior = set_prior("", class = "b", lb = -1, ub = 1))
)
saveRDS(models, "models.rds", compress = "xz")

# A cmdstanr fit holds its draws in whichever format was last asked for, and only
# those variables that were asked for.
cmdstanr <- function(convert) {
  fit <- readRDS("cmdstanr.rds")
  private <- fit$.__enclos_env__$private
  private$draws_ <- convert(private$draws_)
  private$sampler_diagnostics_ <- convert(private$sampler_diagnostics_)
  fit
}
chains <- readRDS("coda.rds")
runs <- readRDS("mcmcglmm_list.rds")
other_data <- runs[[2]]
other_data$X@x <- 2 * other_data$X@x
slower <- runs[[2]]
attr(slower$Sol, "mcpar") <- c(101, 291, 10)
environment <- new.env(parent = emptyenv())
environment$self <- environment
environment$stan <- cmdstanr(identity)
delayedAssign("forced", chains, assign.env = environment)
invisible(environment$forced)
table <- as.data.frame(readRDS("draws_df.rds"))
# The last three imitate the layouts of runjags, R2jags and rethinking.
ulam <- function(...) structure(asS4(getClass("S4")@prototype), ..., class = "ulam")
containers <- list(
  tibble = tibble::tibble(child = c("Naima", "Lily"), fit = list(chains, chains)),
  by = by(d[1:18, ], d$child[1:18], function(part) chains),
  environment = environment,
  again = environment$stan,
  formats = lapply(list(posterior::as_draws_df, posterior::as_draws_rvars), cmdstanr),
  partly_read = cmdstanr(function(x) x[, , 2]),
  long_table = rbind(table, table),
  runs = list(a = runs[[1]], b = other_data, c = slower),
  runjags = structure(list(mcmc = chains, pd = chains[[1]][, 1]), class = "runjags"),
  r2jags = structure(class = "rjags", list(BUGSoutput = structure(class = "bugs", list(
    sims.array = aperm(as.array(chains), c(1, 3, 2)), n.burnin = 30, n.thin = 5
  )))),
  ulam = list(ulam(cstanfit = cmdstanr(identity)), ulam(model = "no draws"))
)
saveRDS(containers, "containers.rds", compress = "xz")
