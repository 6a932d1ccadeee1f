# R's own Cauchy distribution and cauchit link. R has no float32, and no half-Cauchy.

link <- make.link("cauchit")
offered <- list(
  cauchit.link = link$linkfun,
  cauchit.inverse = link$linkinv,
  cauchit.inverse_deriv = link$mu.eta,
  cauchy.pdf = dcauchy,
  cauchy.logpdf = function(...) dcauchy(..., log = TRUE),
  cauchy.cdf = pcauchy,
  cauchy.sf = function(...) pcauchy(..., lower.tail = FALSE),
  cauchy.logcdf = function(...) pcauchy(..., log.p = TRUE),
  cauchy.logsf = function(...) pcauchy(..., lower.tail = FALSE, log.p = TRUE),
  cauchy.ppf = qcauchy,
  cauchy.isf = function(...) qcauchy(..., lower.tail = FALSE)
)

# The harness asks about one function and dtype per run.
lines <- readLines(file("stdin"))
first <- strsplit(lines[1], " ")[[1]]
if (length(lines) == 0) {
  # Without long double, as on Apple silicon, R does not read decimals exactly.
  writeLines(c("hex", "language r", paste(c("offers", names(offered)), collapse = " ")))
} else if (first[1] %in% names(offered) && first[2] == "float64") {
  columns <- scan(text = lines, what = c(list(NULL, NULL), rep(list(0), length(first) - 2)),
                  quiet = TRUE)
  values <- suppressWarnings(do.call(offered[[first[1]]], columns[-(1:2)]))
  writeLines(ifelse(is.na(values), "NaN", sprintf("%.17g", values)))
} else {
  writeLines(rep("unsupported", length(lines)))
}
