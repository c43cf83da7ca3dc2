# A report behaves as R's users expect.
library(mcmcaudit)
stored <- function(name) readRDS(file.path(Sys.getenv("FITS"), paste0(name, ".rds")))
text_of <- function(file) paste(readLines(file, warn = FALSE), collapse = "\n")
printed <- function(x) paste(capture.output(print(x)), collapse = "\n")
healthy <- stored("accuracy")
`m 2` <- dialects <- stored("three_dialects")

on_disk <- function() list.files(c(".", tempdir()), recursive = TRUE)
before <- on_disk()
report <- audit(dialects)
stopifnot(identical(on_disk(), before), identical(report$passed, FALSE),
          is.data.frame(report$problems), report$causes$kind[1] == "funnel",
          grepl("dialects <- update(dialects", printed(report), fixed = TRUE),
          startsWith(audit(`m 2`)$causes$code[1], "`m 2` <- update(`m 2`"),
          startsWith(audit(stored("three_dialects"))$causes$code[1], "fit <- update(fit"),
          audit(healthy)$passed, nrow(audit(healthy)$problems) == 0)

options(viewer = function(file) viewed <<- text_of(file))
plot(report)
stopifnot(grepl("<svg", viewed), grepl("sd_dialect|sd\\(Intercept", viewed))

# Several fits give a row each, and one supplement.
fits <- list(first = healthy, second = dialects)
rows <- audit(fits)
stopifnot(identical(rows$verdict, c("passed", "unusable")), grepl("fits$second", printed(rows), fixed = TRUE),
          startsWith(rows$report[[2]]$causes$code[1], "fits$second <- update(fits$second"),
          !grepl("first", printed(rows[2, ])), grepl("passed", printed(rows["verdict"])),
          identical(audit(list(healthy, b = dialects))$name, c("healthy", "b")),
          startsWith(audit(list(healthy, b = dialects))$report$b$causes$code[1], "dialects <- "))
write_supplement(rows, "supplement.html")
stopifnot(grepl("bernoulli", text_of("supplement.html")), grepl("gaussian", text_of("supplement.html")))

# A report that was saved still prints, and says why it cannot plot.
saved <- unserialize(serialize(report, NULL))
stopifnot(printed(saved) == printed(report),
          grepl("audit() again", try(plot(saved), silent = TRUE), fixed = TRUE))

# Every program's fit gets the command's verdict.
for (name in c("rstanarm", "stanfit", "brm_multiple", "mcmcglmm_list", "coda", "draws_df")) {
  file <- file.path(Sys.getenv("FITS"), "..", "formats", paste0(name, ".rds"))
  json <- suppressWarnings(system2("mcmc-audit", c("--json", shQuote(file)), stdout = TRUE))
  stopifnot(audit(readRDS(file))$methods == jsonlite::parse_json(json)[[1]]$methods)
}

writeLines(c("---", "title: Results", "---", "```{r, echo = FALSE}", "report", "rows", "```"), "paper.Rmd")
page <- text_of(rmarkdown::render("paper.Rmd", rmarkdown::html_document(theme = NULL, mathjax = NULL), quiet = TRUE))
stopifnot(grepl("<svg", page), grepl("<table", page), !grepl("&lt;(div|svg|style)", page))
word <- rmarkdown::render("paper.Rmd", "word_document", quiet = TRUE)
words <- text_of(unzip(word, "word/document.xml", exdir = tempfile()))
stopifnot(grepl("adapt_delta", words), !grepl("svg", words))
cat("All checked.\n")
