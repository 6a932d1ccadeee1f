# The line protocol in R. Replace the functions with calls to your package.
#
#     cauchit-ref certify --command "Rscript adapter.R"

offered <- list(
  cauchy.cdf = function(x, loc, scale) atan2(scale, loc - x) / pi,
  halfcauchy.sf = function(x, scale) atan2(scale, max(x, 0)) / (pi / 2)
)

answer <- function(words) {
  if (is.null(offered[[words[1]]]) || words[2] != "float64") {
    return("unsupported")
  }
  tryCatch(
    sprintf("%.17g", do.call(offered[[words[1]]], as.list(as.numeric(words[-(1:2)])))),
    error = function(e) "error"
  )
}

# The first run has no input. It asks for hex floats, since R may not read decimals exactly.
greeting <- c("hex", "language r", paste(c("offers", names(offered)), collapse = " "))
lines <- readLines(file("stdin"))
writeLines(if (length(lines) > 0) vapply(strsplit(lines, " "), answer, "") else greeting)
