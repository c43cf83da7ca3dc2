# A saved fit is mostly its compiled C++, which runs on one machine only.
# save_fit() leaves that out. R can still summarise the fit, and compiles again to refit.
strip_fit <- function(fit) {
  if (inherits(fit, "brmsfit")) {
    fit$fit <- strip_fit(fit$fit)
  } else if (inherits(fit, "stanreg")) {
    fit$stanfit <- strip_fit(fit$stanfit)
  } else {
    fit@stanmodel@dso <- new("cxxdso")
    fit@stanmodel@dso@.CXXDSOMISC <- new.env(parent = emptyenv())
    fit@.MISC <- new.env(parent = emptyenv())
    attributes(fit)[c("CmdStanModel", "metadata")] <- NULL
  }
  fit
}

save_fit <- function(fit, path, compress = "gzip") {
  saveRDS(strip_fit(fit), path, compress = compress)
}

# cmdstanr lists its temporary files among a chain's settings.
without_paths <- function(settings) Filter(\(x) !any(grepl("/", x, fixed = TRUE)), settings)

# Most of the rest is its random effects. This drops the groups named, and
# rounds the other draws.
shrink <- function(fit, groups, digits = 6) {
  sim <- fit$fit@sim
  kept <- !grepl(sprintf("^r_(%s)(__\\w+)?\\[", paste(groups, collapse = "|")), sim$fnames_oi)
  sim$samples <- lapply(sim$samples, function(chain) {
    small <- lapply(chain[kept], signif, digits)
    about <- attributes(chain)
    about$args <- without_paths(about$args)
    about$names <- about$names[kept]
    about$sampler_params[] <- lapply(about$sampler_params, signif, digits)
    `attributes<-`(small, about)
  })
  ids <- unique(fit$ranef$id[fit$ranef$group %in% groups])
  blocks <- !grepl(sprintf("^r_(%s)_", paste(ids, collapse = "|")), sim$pars_oi)
  sim$pars_oi <- sim$pars_oi[blocks]
  sim$dims_oi <- sim$dims_oi[blocks]
  sim$fnames_oi <- sim$fnames_oi[kept]
  sim$n_flatnames <- sum(kept)
  fit$fit@sim <- sim
  fit$fit@stan_args <- lapply(fit$fit@stan_args, without_paths)
  fit
}
