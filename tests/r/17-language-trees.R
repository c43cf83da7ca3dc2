found <- listing("burn_in <- 0.1")
stopifnot(nrow(kept) == 901, sd(run$tree.height) > 3 * found[["sd"]])

support <- listing("is.monophyletic")
stopifnot(
  length(g) == 901, length(others) == 24,
  round(support[["support"]], 1) == 0.7,
  support[["mcse"]] > 0.005, support[["mcse"]] < 0.03
)

checks <- listing("bind_draws")
stopifnot(checks$rhat < 1.01, checks$ess_bulk > 400)
