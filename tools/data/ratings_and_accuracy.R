# Fit chapter 18's logistic and ordinal models, faulty and mended, to real data.
# It needs cmdstanr, and the R packages afex and languageR for the data.
# From the repository's root (about a quarter of an hour on one core):
#
#   Rscript tools/data/ratings_and_accuracy.R [SEED [FOLDER]]
library(brms)
source("tools/data/strip_fit.R")

arguments <- commandArgs(trailingOnly = TRUE)
seed <- if (length(arguments) > 0) as.integer(arguments[1]) else 18
folder <- if (length(arguments) > 1) arguments[2] else "book/data"
store <- function(table, name) {
  write.csv(table, file.path(folder, name), row.names = FALSE, quote = FALSE)
}

# Of chapter 15's twelve subjects, the eight who made no error on a frequent word.
data(fhch2010, package = "afex")
trials <- with(subset(fhch2010, task == "lexdec" & stimulus == "word"), data.frame(
  subject = as.integer(sub("L", "", id)), item = as.character(item),
  frequency = factor(frequency, c("low", "high")), correct = as.integer(correct)
))
erred <- with(trials, subject[frequency == "high" & !correct])
trials <- subset(trials, subject %in% setdiff(sort(unique(subject))[1:12], erred))
store(trials, "accuracy.csv")

# Every third word, and the first four subjects of three of the design's four groups.
# The non-native speakers who knew the experiment's purpose are left out.
data(sizeRatings, package = "languageR")
sizes <- with(sizeRatings, data.frame(
  subject = match(Subject, unique(Subject)), word = as.character(Word),
  class = as.character(Class),
  language = ifelse(Language == "English", "L1", "L2"),
  informed = ifelse(Naive == "naive", "no", "yes"), rating = Rating
))
groups <- split(sizes$subject, paste(sizes$language, sizes$informed))
people <- unlist(lapply(groups[c("L1 no", "L1 yes", "L2 no")], \(x) unique(x)[1:4]))
sizes <- subset(sizes, subject %in% people & word %in% sort(unique(word))[c(TRUE, FALSE, FALSE)])
store(sizes, "sizes.csv")

accuracy <- function(...) brm(
  correct ~ frequency + (frequency | subject) + (1 | item), trials, bernoulli(), ...,
  backend = "cmdstanr", seed = seed, refresh = 0
)
ratings <- function(formula, sizes, ...) brm(
  formula, sizes, cumulative("probit"), ..., backend = "cmdstanr", seed = seed, refresh = 0
)
by_group <- rating ~ class + language * informed + (1 | subject) + (1 | word)
by_class <- bf(rating ~ class + (1 | subject) + (1 | word))
unequal <- by_class + lf(disc ~ 0 + class)
modest <- prior(normal(0, 2.5), class = b)
small_steps <- list(adapt_delta = 0.99)

keep <- function(name, fit) {
  small <- shrink(fit, unique(fit$ranef$group))
  save_fit(small, file.path(folder, paste0(name, ".rds")), compress = "xz")
  invisible(fit)
}

keep("accuracy_flat", accuracy())
keep("accuracy_prior", accuracy(prior = modest))
keep("accuracy_final", accuracy(prior = modest, control = small_steps))

# The first is slow, so it is kept short.
keep("sizes_cell_flat", ratings(by_group, sizes, iter = 500))
keep("sizes_cell_prior", ratings(by_group, sizes, prior = modest))
keep("sizes_cell_dropped", ratings(update(by_group, ~ . - language:informed), sizes))

keep("sizes_scale_free", ratings(unequal, sizes))
keep("sizes_scale_steps", ratings(unequal, sizes, control = small_steps))
keep("sizes_scale_fixed", ratings(by_class + lf(disc ~ 0 + class, cmc = FALSE), sizes))

simple <- keep("sizes_simple", ratings(by_class, sizes))
set.seed(seed)
fake <- transform(sizes, rating = posterior_predict(simple, ndraws = 1)[1, ])
keep("sizes_scale_simulated", ratings(unequal, fake))
