# Save tiny fits of simulated data in each form that the package reads from R, with
# R's own answers, to tests/audit/formats/. Run from the repository's root:
#   Rscript tools/data/format_samples.R [a compiled copy of brms_speakers.rds]
# The copy saves compiling that model again.
suppressMessages(library(brms))
source("tools/data/strip_fit.R")
base <- readRDS(c(commandArgs(TRUE), "book/data/brms_speakers.rds")[1])
setwd("tests/audit/formats")
set.seed(1)
stops <- droplevels(subset(base$data, speaker %in% c("s01", "s02", "s03")))
stops <- stops[sample(nrow(stops), 24), ]
attr(stops, "terms") <- NULL

# Each variable's first draw, last draw and mean, which show any mix-up of rows.
answers <- list()
answer <- function(file, draws, divergences = NA) {
  x <- unclass(posterior::as_draws_array(draws))
  answers[[file]] <<- data.frame(
    file, chains = ncol(x), draws = nrow(x), divergences, variable = dimnames(x)[[3]],
    first = x[1, 1, ], last = x[nrow(x), ncol(x), ], mean = apply(x, 3, mean)
  )
}
save_stan <- function(fit, file, stanfit = fit) {
  answer(file, as.array(stanfit), rstan::get_num_divergent(stanfit))
  saveRDS(strip_fit(fit), file, compress = "xz")
}
refit <- function(...) update(base, recompile = FALSE, chains = 2, refresh = 0, seed = 7, ...)

if (length(commandArgs(TRUE)) == 0) base <- update(base, chains = 0, recompile = TRUE)
small <- refit(
  newdata = stops, iter = 100, warmup = 40, thin = 3,
  control = list(adapt_delta = 0.6, max_treedepth = 4)
)
save_stan(small, "brms.rds", small$fit)

sets <- lapply(1:3, function(i) transform(stops, vot = vot * exp(rnorm(24, 0, 0.1))))
several <- brm_multiple(
  formula(base), sets, fit = base, chains = 2, iter = 60, seed = 7, refresh = 0
)
save_stan(several, "brm_multiple.rds", several$fit)

model <- base$fit@stanmodel
plain <- rstan::sampling(
  model, standata(small), chains = 2, iter = 50, warmup = 20, thin = 3, seed = 7,
  refresh = 0, sample_file = "rstan.csv"
)
save_stan(plain, "stanfit.rds")
answer("rstan_1.csv rstan_2.csv", as.array(rstan::read_stan_csv(c("rstan_1.csv", "rstan_2.csv"))))
fixed <- rstan::sampling(model, standata(small), chains = 1, iter = 6, algorithm = "Fixed_param", refresh = 0)
save_fit(fixed, "fixed_param.rds", "xz")
invisible(rstan::vb(model, standata(small), output_samples = 5, seed = 7, refresh = 0, sample_file = "rstan_vb.csv"))

arm <- function(...) rstanarm::stan_glm(log(vot) ~ aspirated, data = stops, seed = 7, refresh = 0, ...)
mixed <- rstanarm::stan_glmer(
  I(vot > 30) ~ aspirated + (1 | speaker), stops, binomial("probit"), prior = NULL,
  chains = 2, iter = 60, seed = 7, refresh = 0
)
mixed$glmod <- NULL
save_stan(mixed, "rstanarm.rds", mixed$stanfit)
approximate <- arm(algorithm = "meanfield", output_samples = 5)
approximate$stanfit@stan_args[[1]]$sample_file <- NULL
save_fit(approximate, "meanfield.rds", "xz")

# cmdstanr's fits name their temporary files, which are taken out.
other <- brm(
  bf(vot ~ aspirated, sigma ~ aspirated), stops, lognormal(), backend = "cmdstanr",
  prior = prior(normal(0, 1), class = b, dpar = sigma), chains = 2, iter = 60,
  control = list(adapt_delta = 0.9, max_treedepth = 6), seed = 7, refresh = 0
)
own <- attr(other$fit, "CmdStanModel")$sample(
  lapply(standata(other), identity), chains = 2, iter_warmup = 30, iter_sampling = 10, seed = 7, refresh = 0
)
attr(other$fit, "CmdStanModel") <- attr(other$fit, "metadata") <- NULL
pathless <- function(x) x[!grepl("file|^data$|flags", names(x))]
other$fit@stan_args <- lapply(other$fit@stan_args, pathless)
save_stan(other, "brms_cmdstanr.rds", other$fit)
answer("cmdstanr.rds", own$draws(), sum(own$sampler_diagnostics()[, , "divergent__"]))
private <- mget(c("draws_", "sampler_diagnostics_", "metadata_"), own$.__enclos_env__$private)
private$metadata_ <- pathless(private$metadata_)
within <- function(...) list2env(list(...), parent = emptyenv())
shell <- within(.__enclos_env__ = within(private = do.call(within, private)))
saveRDS(structure(shell, class = class(own)), "cmdstanr.rds", compress = "xz")

# Every way of compressing, and both versions of the format.
draws <- posterior::as_draws_array(plain)
ways <- list(array = TRUE, df = "xz", matrix = "bzip2", list = FALSE, rvars = TRUE)
for (form in names(ways)) {
  file <- sprintf("draws_%s.rds", form)
  x <- getExportedValue("posterior", paste0("as_draws_", form))(draws)
  saveRDS(x, file, compress = ways[[form]], version = if (form == "list") 2 else 3)
  answer(file, x)
}

gibbs <- function(i) {
  MCMCglmm::MCMCglmm(vot ~ aspirated, ~speaker, data = stops, nitt = 130, burnin = 30, thin = 5, verbose = FALSE)
}
runs <- lapply(1:2, gibbs)
both <- function(m) coda::mcmc(cbind(m$Sol, m$VCV), start = start(m$Sol), thin = 5)
chains <- coda::mcmc.list(lapply(runs, both))
saveRDS(runs[[1]], "mcmcglmm.rds")
answer("mcmcglmm.rds", chains[[1]])
saveRDS(runs, "mcmcglmm_list.rds")
answer("mcmcglmm_list.rds", chains)
saveRDS(chains, "coda.rds")
answer("coda.rds", chains)

# Before its draws, a workspace holds all that a reader must pass over.
clutter <- list(
  code = compiler::cmpfun(function(x, ...) {
    twice <- function(y = quote(a + b)) y ~ x
    for (i in seq_len(3)) x <- c(x, twice(i), twice(i))
    x
  }),
  namespace = asNamespace("stats"), package = as.environment("package:stats"),
  pointer = new("externalptr"), builtin = sum, special = `if`,
  environment = within(never_seen_before = 1, self = globalenv()),
  sequence = 1:1e9, deferred = as.character(1:5), wrapped = sort(c(2, 1)),
  pairlist = as.pairlist(as.list(1:5000)), expression = expression(a, 1),
  s4 = Matrix::Matrix(diag(2)), others = list(1i, as.raw(1), NA_character_, NA)
)
delayedAssign("promise", stop("this was run"), assign.env = clutter$environment)
named <- array(rnorm(24), c(4, 2, 3), list(NULL, NULL, c("\u0283", iconv("caf\u00e9", "UTF-8", "latin1"), "a/b")))
named <- posterior::as_draws_array(named)
save(clutter, stops, named, file = "workspace.RData", compress = "xz")
answer("workspace.RData", named)
models <- list(short = draws, chains)
save(models, named, file = "several.RData", compress = "xz")

answers <- do.call(rbind, answers)
write.csv(answers, "answers.csv", row.names = FALSE, na = "", fileEncoding = "UTF-8")
