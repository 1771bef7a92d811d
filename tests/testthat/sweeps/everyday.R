# Everyday calls from base, stats and utils, most of which have no method and no mask.

everyday_data <- function() {
  x <- c(2.5, 0.5, 3.25, 1.75, 4, 0.25, 2.75, 3.5, 1.25, 5.5, 0.75, 4.75)
  labels <- list(letters[1:4], c("u", "v", "w"))
  list(
    x = x, y = c(1.5, 0.25, 3, 2.5, 4.5, 1, 2, 4.25, 0.5, 6, 1.75, 3.75), p = (1:12 - 0.5) / 12,
    i = c(3L, 1L, 2L, 3L, 1L, 2L, 2L, 3L, 1L, 1L, 3L, 3L), l = x > 2, n = 3L, s = 0.5,
    gaps = c(a = 1, b = NA, c = 3, d = 2), m = matrix(x, 4, dimnames = labels),
    v = matrix(c(4, 1, 0.5, 1, 3, 0.25, 0.5, 0.25, 2), 3), cube = array(x, c(2, 3, 2)),
    z = c(1 + 2i, -1i, 3), bytes = as.raw(c(72, 105))
  )
}

# These stay in R's memory in both runs.
h <- c(10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120)
hm <- matrix(h, 4)
g <- factor(rep(c("a", "b", "c"), 4))

printed <- function(code) {
  utils::capture.output(invisible(code))
}

everyday_calls <- c(
  types = alist(
    typeof(x), mode(i), storage.mode(l), is.double(x), is.integer(i), is.logical(l), is.atomic(x),
    is.complex(z), is.raw(bytes), is.numeric(m), is.list(x), is.character(x), is.null(x),
    is.function(x), is.recursive(x), is.matrix(m), is.array(cube), is.unsorted(x), length(m),
    NROW(x), NCOL(m), nrow(m), dim(cube), rownames(m), colnames(m), names(gaps), lengths(x),
    as.integer(x), as.character(x), as.logical(i), as.complex(x), as.list(i), as.factor(i),
    as.table(m), as.data.frame(m), as.matrix(x), as.array(x), as.vector(m), as.ordered(i),
    as.Date(i, origin = "2020-01-01"), as.POSIXct(x, origin = "2020-01-01", tz = "UTC"),
    as.difftime(x, units = "mins"), as.hexmode(i), as.roman(i), data.matrix(m), unlist(x),
    `storage.mode<-`(x, "integer"), `mode<-`(i, "double"), `length<-`(x, 14), unname(m), I(x),
    structure(x, dim = 3:4), `attr<-`(x, "unit", "m"), attr(m, "dim"), setNames(x, letters[1:12]),
    `colnames<-`(m, LETTERS[1:3]), `is.na<-`(x, 2), provideDimnames(v), noquote(format(x))
  ),
  control = alist(
    if (s > 0) "yes" else "no", s > 0 && n > 2, s > 1 || n > 2, isTRUE(s > 0), isFALSE(s > 0),
    stopifnot(x > 0), switch(n, "a", "b", "c"), seq_len(n), 1:n, identical(x, x + 0), xor(l, !l),
    local({
      total <- 0
      for (each in x) total <- total + each
      total
    }),
    local({
      while (s < 4) s <- s * 2
      s
    }),
    Reduce(`+`, x, accumulate = TRUE), Filter(function(v) v > 2, x), Map(`*`, x, i),
    Position(function(v) v > 3, x), do.call(sum, list(x, 1)), sapply(x, sqrt), lapply(i, seq_len),
    vapply(1:2, function(k) x * k, h), mapply(max, x, y), sapply(1:2, function(k) x + k),
    replicate(2, x), Vectorize(function(a, b) a + b)(x, y), rapply(list(x), sum), numeric(n),
    all.equal(x, y), all.equal(h, x), isTRUE(all.equal(x, x + 1e-10)), simplify2array(list(x, y))
  ),
  vectors = alist(
    c(0, x), c(x, y), c(list(1), i), append(h, x, 2), append(x, 0, 3), max(0, x), min(1, x),
    range(0, x), sum(1, x), prod(2, i), any(FALSE, l), h[i], h[l], hm[n, ], hm[, n], letters[i],
    list(1, 2, 3)[[n]], replace(h, i, x), `[<-`(hm, 2, , m[1, ]), `[<-`(h, l, 0), rep(1:2, n),
    rep(1:2, each = n), rep(h, i), rep_len(x, 15), rep.int(i, 2), seq(0, s, by = 0.25),
    seq(1, 2, length.out = n), seq_along(x), seq(x), sequence(i), rev(x), sort(x), sort.int(x),
    order(i, x), sort.list(x), rank(i), unique(i), duplicated(i), anyDuplicated(i), which(l),
    match(2, i), match(i, 3:1), i %in% 1:2, 2 %in% i, is.element(1, i), union(i, 4),
    setequal(i, 1:3),
    intersect(i, 2:5), setdiff(i, 1), table(i), table(i, l), tabulate(i), factor(i), cut(x, 3),
    cut(x, c(0, 2, 6)), findInterval(x, 1:5), findInterval(h / 20, sort(x)), split(x, g),
    split(h, i), unsplit(split(x, g), g), tapply(x, g, mean), tapply(h, i, sum), ave(x, g),
    interaction(i, l), rowsum(h, i), rowsum(x, g), diff(x, 2), cumsum(x), head(x, n), tail(x, -2),
    head(h, n), ifelse(l, x, 0), ifelse(l, "a", "b"), pmin(h, x), zapsmall(x), trunc(x),
    round(h / 7, n), choose(5, i), factorial(i), beta(x, y), atan2(x, y), besselJ(x, 1),
    psigamma(x, 2), bitwAnd(i, 1L), Re(z), Mod(z), Conj(z), complex(real = x, imaginary = y),
    polyroot(i[1:3]), rawToChar(bytes), rev(bytes), intToBits(n), intToUtf8(i + 64L),
    rle(i), embed(x, 2),
    prop.table(x), nchar(i), pretty(x), expand.grid(i[1:2], s), complete.cases(gaps), na.omit(gaps)
  ),
  text = alist(
    paste(x), paste0("a", i, collapse = ""), sprintf("%.2f", x), sprintf("%d of %s", i, x),
    format(x, nsmall = 2), format(m), formatC(x, format = "e"), prettyNum(x * 1e4, big.mark = ","),
    toString(i), strrep("a", i), substr("abcdef", 1, n), substring("abcdef", 1, i), toupper(l),
    strtoi(i), grepl("5", x), sub("5", "", x), make.names(i), sQuote(i, FALSE), encodeString(x),
    printed(cat(x, "\n")), printed(write(x, "")), printed(write.csv(m)), printed(write.table(x)),
    printed(print(data.frame(x, i))), printed(print(summary(x))), printed(print(table(i))),
    printed(stem(x)), writeBin(c(0, x), raw()), format.pval(p), symnum(cor(m))[TRUE]
  ),
  matrices = alist(
    cbind(h, x), rbind(1, m), cbind(m, hm), matrix(x, 3), matrix(0, n, n), array(x, c(2, 6)), t(m),
    aperm(cube), diag(v), diag(n), m %*% v, hm %*% v, crossprod(hm, m), outer(x, i), x %o% h,
    kronecker(v, diag(2)), solve(v), solve(v, h[1:3]), det(v), determinant(v), chol(v), rcond(v),
    chol(v, pivot = TRUE), chol2inv(chol(v)), kappa(v, exact = TRUE), norm(m, "F"), qr(m)$rank,
    qr.solve(m, h[1:4]), qr.coef(qr(hm[, 1:2]), m), svd(m)$d, La.svd(m)$d, eigen(v)$values,
    isSymmetric(v), rowSums(m), colMeans(m), apply(m, 1, max), apply(m, 2, sort),
    apply(cube, 3, sum),
    apply(m, 1, function(row) row / sum(row)), sweep(m, 2, colSums(m), "/"), scale(m), max.col(m),
    proportions(m, 1), marginSums(m, 2), addmargins(m), upper.tri(v), v[lower.tri(v)], row(m),
    which(m > 3, arr.ind = TRUE), arrayInd(i, dim(m)), slice.index(cube, 3), asplit(m, 1),
    unique(m),
    duplicated(m), anyDuplicated(m), head(m, 2), tail(m, 2), subset(m, m[, 1] > 1), summary(m),
    drop(m[1, , drop = FALSE]), toeplitz(x[1:3]), cov2cor(v), backsolve(chol(v), 1:3),
    mahalanobis(m, colMeans(m), v), cmdscale(dist(m))^2, c(dist(m))
  ),
  frames = alist(
    data.frame(x, i), data.frame(m), cbind(data.frame(h), x), `$<-`(data.frame(h), "x", x),
    transform(data.frame(h), r = x / h), within(data.frame(h), r <- x), data.frame(h)[l, ],
    data.frame(h, g)[order(x), ], subset(data.frame(h), x > 2),
    merge(data.frame(i), data.frame(i = 1)),
    aggregate(x, list(g), mean), aggregate(x ~ g, FUN = sum), c(by(x, g, sum)), c(xtabs(x ~ g)),
    stack(list(a = x[], b = y[])), list2DF(list(x = x)),
    na.omit(`$<-`(data.frame(a = 1:4), "b", gaps)),
    ftable(i, l), model.matrix(~ x + g), combn(i[1:4], 2), relist(x[1:2], list(a = 0, b = 0)),
    type.convert(i, as.is = TRUE), modifyList(list(a = 1), list(a = x)), hasName(gaps, "a")
  ),
  statistics = alist(
    mean(x), mean(gaps, na.rm = TRUE), median(x), var(x), sd(x), mad(x), IQR(x), fivenum(x),
    quantile(x), quantile(h, p), summary(x), weighted.mean(x, y), weighted.mean(h, y), cor(x, y),
    cor(m), cor(x, h, method = "spearman"), cov(m), cov.wt(m)$cov, stats::var(x), stats::cor(m),
    stats::dnorm(x), dnorm(x, s), pnorm(x), qnorm(p), pt(x, 3), qt(p, n), pchisq(x, 2), dexp(x),
    pbeta(p, 2, 3), qgamma(p, 2), dbinom(i, 5, s), ppois(i, 2), dunif(p), ecdf(x)(2), ppoints(n),
    density(x)$y, hist(x, plot = FALSE)$counts, boxplot.stats(x), qqnorm(x, plot.it = FALSE),
    approx(x, y, 2), approxfun(x, y)(3), spline(x, y, n = 4), splinefun(x, y)(3), lowess(x, y),
    runmed(x, 3), c(smooth(x)), isoreg(x, y)$yf, predict(smooth.spline(x, y, df = 3), 2),
    ksmooth(x, y, bandwidth = 2), coef(line(x, y)), poly(x, 2)[, 2], fft(x), mvfft(m),
    convolve(x, y), stats::filter(x, c(0.5, 0.5)), ts(x, frequency = 4), as.ts(x), diffinv(x),
    acf(x, plot = FALSE)$acf, ar(x)$x.mean, coef(arima(x, c(1, 0, 0))), cummax(x),
    t.test(x)$p.value, t.test(x, y, paired = TRUE)$statistic, wilcox.test(x, mu = 0.1)$p.value,
    cor.test(x, y)$estimate, shapiro.test(x)$p.value, ks.test(x, "pnorm")$statistic,
    chisq.test(i * 10L)$statistic, var.test(x, y)$p.value, kruskal.test(x, g)$p.value,
    binom.test(n, 10)$p.value, p.adjust(p, "BH"), Box.test(x)$p.value
  ),
  models = alist(
    coef(lm(y ~ x)), residuals(lm(y ~ x + g)), summary(lm(y ~ log(x)))$r.squared,
    coef(lm(h ~ g, weights = x)), predict(lm(y ~ x), list(x = s)), anova(lm(y ~ x))[["F value"]],
    confint(lm(y ~ x)), coef(lm(m[, 1] ~ m[, 2:3])), lm.fit(cbind(1, x), y)$coefficients,
    lsfit(x, y)$coefficients, coef(glm(i ~ x, family = poisson)),
    AIC(glm(l ~ y, family = binomial)),
    glm.fit(cbind(1, x), y)$coefficients, coef(aov(x ~ g)), fitted(loess(y ~ x)),
    coef(nls(y ~ a * x^b, start = list(a = 1, b = 1))), prcomp(m)$sdev, princomp(m)$sdev,
    kmeans(m, m[1:2, ])$cluster, cutree(hclust(dist(m)), 2), cancor(m[, 1:2], m[, 3])$cor,
    medpolish(m, trace.iter = FALSE)$overall, optimize(function(a) sum((x - a)^2), c(0, 9))$minimum,
    optim(c(0, 1), function(b) sum((y - b[1] - b[2] * x)^2), method = "BFGS")$par,
    optim(0, \(b) crossprod(x - b), \(b) -2 * colSums(cbind(x - b)), method = "BFGS")$par,
    nlminb(0, function(b) crossprod(x - b))$par, nlm(function(b) sum((x - b)^2), s)$estimate,
    uniroot(function(a) mean(x) - a, c(0, 9))$root, integrate(function(t) t * s, 0, 1)$value
  ),
  draws = alist(
    sample(x), sample(h, n), sample(x, 3, prob = h), runif(n), rmultinom(1, 9, p), jitter(x),
    # The masks of these would give the device's own draws.
    base::sample(12, 3, prob = p), stats::rnorm(12, x), stats::rpois(12, x), stats::rbinom(12, i, p)
  )
)
