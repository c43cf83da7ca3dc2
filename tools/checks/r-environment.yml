# The R in which `make r-test` runs the book's listings. Nothing is pinned, so that a
# new release which breaks a listing is seen.
name: mcmc-for-linguists-r
channels:
  - conda-forge
  - nodefaults
dependencies:
  - r-base
  - r-afex
  - r-ape
  - r-brms
  - r-bridgesampling
  - r-cmdstanr
  - r-coda
  - r-collapse  # for marginaleffects
  - r-jsonlite
  - r-emmeans
  - r-knitr
  - r-lme4
  - r-marginaleffects
  - r-reticulate
  - r-rmarkdown
  - r-posterior
  - r-rstanarm
  - pandoc
  # To compile a model.
  - r-bh
  - r-rcppeigen
  - cxx-compiler
  - make
  - tbb-devel
