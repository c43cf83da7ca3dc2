format: jb-book
root: book/welcome
parts:
  - caption: Before you start
    chapters:
      - file: book/00-reading-a-summary
  - caption: Dependent draws
    chapters:
      - file: book/01-monte-carlo
      - file: book/02-markov-chains
      - file: book/03-ergodic-averages
      - file: book/04-burn-in
      - file: book/05-role-table
      - file: book/06-metropolis
  - caption: What a run is worth
    chapters:
      - file: book/07-rhat
      - file: book/08-autocorrelation
      - file: book/09-effective-sample-size
      - file: book/10-thinning
  - caption: In practice
    chapters:
      - file: book/11-warmup
      - file: book/12-failures
      - file: book/13-speech-rate
      - file: book/14-your-own-fit
      - file: book/practice
  - caption: Real models
    chapters:
      - file: book/15-subjects-and-items
      - file: book/16-beyond-diagnostics
      - file: book/17-language-trees
      - file: book/18-ratings-and-accuracy
  - caption: Appendices
    chapters:
      - file: book/warnings
      - file: book/teaching
      - file: book/glossary
      - file: book/r-to-python
      - file: book/package
      - file: book/how-checked
      - file: book/references
