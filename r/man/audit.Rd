\name{audit}
\alias{audit}
\alias{mcmcaudit}
\alias{plot.mcmc_audit}
\alias{write_supplement}
\title{Judge a fit's draws, and those of its contrasts}
\description{
  \code{audit} checks a run, names the likeliest cause of any problem, and says what to
  try next. \code{plot} opens the full report, with its plots, in the viewer.
  \code{write_supplement} saves it as a web page for a paper, with the levels of grouping
  factors numbered, and says which words from your data remain.

  In R Markdown and Quarto a report knits as HTML, or as text for Word and PDF.
}
\usage{
audit(fit, ...)

\method{plot}{mcmc_audit}(x, ...)

write_supplement(x, file = "supplement.html")
}
\arguments{
  \item{fit}{A fit from brms, rstanarm, rstan, cmdstanr or MCMCglmm; draws from posterior
    or coda; or a list of fits.}
  \item{...}{For \code{audit} of one fit, the quantities that you report: results of
    \code{brms::hypothesis}, emmeans or marginaleffects, draws objects or rvars from
    posterior, or named vectors or matrices with a row for each draw. Each is checked
    like a coefficient, and counts in the verdict.}
  \item{x}{What \code{audit} returns. \code{write_supplement} also takes a list of those.}
  \item{file}{Where to save the supplement.}
}
\details{
  Compute your quantities from all the draws: a subset, as from \code{ndraws}, is refused.
  A bare vector or matrix does not show the order of its draws, and shuffled draws look
  perfectly mixed. So the report says that the order was assumed, and credits it with no
  more ESS than the slowest effect has.

  The audit runs in Python, on your computer. On first use, reticulate downloads Python
  and NumPy into a folder of its own.
}
\value{
  For one fit, a list that includes
  \item{verdict}{\code{"passed"}, \code{"usable"} or \code{"unusable"}. A pass means that
    no problem was found, which is less than proof of convergence.}
  \item{passed}{Whether the verdict is the first of these.}
  \item{problems, causes}{Data frames with a row for each, its \code{kind}, and the
    \code{code} to type.}
  \item{notes}{What else there is to know.}
  \item{methods}{The paragraph for a paper.}
  \item{digits}{A data frame with a named row for each quantity, yours first. Each
    estimate comes with its MCSE, and as text with the digits that the run supports.}

  For a list of fits, a data frame with a row for each. Its column \code{report} holds
  their reports.
}
\examples{
# Simulated draws: 4 chains of 1,000.
set.seed(1)
draws <- array(rnorm(4000), c(1000, 4, 1),
               list(iteration = NULL, chain = NULL, variable = "slope"))
report <- audit(draws, odds_ratio = exp(as.vector(draws) / 4))
report
report$digits[, c("text_mean", "text_q2.5", "text_q97.5")]

# One chain is somewhere else.
draws[, 1, ] <- draws[, 1, ] + 2
audit(draws)$verdict

\dontrun{
fit <- brms::brm(rt ~ freq * len + (1 | subj), data = d)
report <- audit(fit, brms::hypothesis(fit, "freq + freq:len = 0"))
plot(report)
write_supplement(report, "supplement.html")
}
}
