counts <- listing("table(frequency, correct)")
stopifnot(counts["low", "0"] == 28, counts["high", "0"] == 0)

found <- listing("qr(design)")
stopifnot(found == c(4, 3), qr(model.matrix(~ language + informed, sizes))$rank == 3)

# What the two suggestions show: some subjects made no error, and most errors are a few's.
errors <- with(trials, tapply(1 - correct, subject, sum))
stopifnot(any(errors == 0), sum(sort(errors, decreasing = TRUE)[1:3]) > 0.9 * sum(errors))

library(brms)
stored <- function(name) readRDS(paste0("data/", name, ".rds"))

# The stored runs are fits of the listings' models to the listings' data. To show that
# without compiling, these stand in for brm() and update(), and only write the model.
brm <- function(...) brms::brm(..., empty = TRUE)
update <- function(object, ...) stats::update(object, ..., recompile = FALSE, testmode = TRUE)
same_model <- function(listed, name) {
  written <- function(fit) list(
    trimws(stancode(fit, regenerate = TRUE, version = FALSE, backend = "rstan")),
    unclass(standata(fit))
  )
  stopifnot(all.equal(written(listed), written(stored(name)), check.attributes = FALSE))
}

same_model(listing("flat <- brm("), "accuracy_flat")
flat <- stored("accuracy_flat")
same_model(listing("fit <- update(flat"), "accuracy_final")
same_model(listing("groups <- brm("), "sizes_cell_flat")
groups <- stored("sizes_cell_flat")
same_model(listing("groups <- update("), "sizes_cell_dropped")
same_model(listing("free <- brm("), "sizes_scale_free")
free <- stored("sizes_scale_free")
same_model(listing("fixed <- update("), "sizes_scale_fixed")
rm(brm, update)

# Under the flat prior, a prior on the centred intercept is what bounds the effect.
stopifnot(
  grepl("student_t_lpdf(Intercept | 3, 0, 2.5)", stancode(flat), fixed = TRUE),
  grepl("b_Intercept = Intercept - dot_product(means_X, b)", stancode(flat), fixed = TRUE),
  colnames(standata(free)$X_disc) == c("classanimal", "classplant"),
  colnames(standata(fixed)$X_disc) == "classplant"
)

# emmeans gives the chapter's contrast, draw by draw and chain by chain.
fit <- stored("accuracy_final")
found <- listing("emmeans(fit")
b <- \(name) extract_variable_matrix(fit, name)
by_hand <- 100 * (plogis(b("b_Intercept") + b("b_frequencyhigh")) - plogis(b("b_Intercept")))
stopifnot(
  nchains(points) == 4, all.equal(found$median, median(by_hand)),
  all.equal(found$mcse_median, mcse_median(by_hand), check.attributes = FALSE)
)

weekly({
  listing("free <- brm(")
  listing("fixed <- update(")
  spread <- \(fit) fixef(fit)["classplant", "Est.Error"]
  stopifnot(spread(free) > 2 * spread(fixed))

  set.seed(18)
  listing("simple <- brm(")
  stopifnot(fake$rating %in% 1:7, spread(again) > 2 * spread(simple))
})
