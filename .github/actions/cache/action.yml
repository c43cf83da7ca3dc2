name: cache
description: Keep the downloaded libraries, R's packages and the pages' runtimes.
inputs:
  name:
    description: Each job keeps its own.
    default: book
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/uv
          ~/.cache/mcmc-for-linguists
          ~/.local/share/mamba/pkgs
        key: ${{ inputs.name }}-${{ hashFiles('requirements.lock', 'tools/checks/r-environment.yml', 'tools/site/**/runtime*.py') }}
        restore-keys: ${{ inputs.name }}-
