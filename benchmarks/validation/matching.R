# mldcm's model, priors included, written again for JAGS with mastery sampled rather than summed out.
# For complete answers on one form, with one or two skills a question. `time` is already scaled.
#
#   Rscript matching.R answers.csv skills.csv draws.csv mastery.csv ITERATIONS
suppressMessages({library(rjags); library(parallel)})
args <- commandArgs(TRUE)
answers <- read.csv(args[1])
Q <- as.matrix(read.csv(args[2], row.names = 1))
iterations <- as.integer(args[5])
K <- ncol(Q)
y <- tapply(answers$score, answers[c("student", "assessment", "item")], max)[, , rownames(Q)]
kind <- rep(1:2, each = K)
data <- list(
  y = y, time = tapply(answers$time, answers[c("student", "assessment")], mean),
  N = dim(y)[1], T = dim(y)[2], I = nrow(Q), K = K, D = 2 * K,
  first = max.col(Q, "first"), second = max.col(Q, "last"), kind = kind, place = rep(0:(K - 1), 2),
  eye = diag(2 * K), lower = 1 * lower.tri(diag(2 * K)), alike = 1 * outer(kind, kind, "==")
)
model <- "model {
  base.mean ~ dnorm(-1.1, 1 / 0.3^2)
  master.mean ~ dnorm(1.6, 1 / 0.25^2)
  base.excess ~ dgamma(2, 5)
  master.excess ~ dgamma(2, 5)
  carry ~ dnorm(0.4, 1 / 0.4^2)
  shift ~ dnorm(0, 1 / 0.35^2)
  partial.mean ~ dnorm(0, 1)
  partial.excess ~ dgamma(2, 2.5)
  for (i in 1:I) {
    base[i] ~ dnorm(base.mean + shift, (0.1 + base.excess)^-2)
    master[i] ~ dnorm(master.mean + shift + carry * (base[i] - base.mean - shift),
                      (0.1 + master.excess)^-2)
    gain[i] <- log(1 + exp(4 * (master[i] - base[i]))) / 4
    for (j in 1:2) { partial[i, j] ~ dnorm(partial.mean, (0.1 + partial.excess)^-2) }
    logits[i, 1] <- base[i]
    logits[i, 2] <- base[i] + gain[i] * ilogit(partial[i, 1])
    logits[i, 3] <- base[i] + gain[i] * ilogit(partial[i, 2])
    logits[i, 4] <- base[i] + gain[i]
    for (j in 1:4) { right[i, j] <- ilogit(logits[i, j]) }
  }

  typical[1] ~ dgamma(2, 2 / 3)
  typical[2] ~ dgamma(2, 2)
  for (j in 1:3) { rho[j] ~ dbeta(2, 2) }
  fan <- 2 * rho[3] - 1
  for (a in 1:D) {
    departure[a] ~ dnorm(0, 1 / 0.3^2)
    sd[a] <- typical[kind[a]] * exp(departure[a])
    chi2[a] ~ dchisqr(D + 4 - a)
    r[a] <- rho[kind[a]]
    pivot[a] <- sqrt((1 - r[a]) * (1 + place[a] * r[a]) / (1 + (place[a] - 1) * r[a]))
    bartlett[a, a] <- sqrt(chi2[a])
    for (b in 1:(a - 1)) { bartlett[a, b] ~ dnorm(0, 1) }
    for (b in (a + 1):D) { bartlett[a, b] <- 0 }
    for (b in 1:D) {
      tilt[a, b] <- pivot[b] * (eye[a, b] + lower[a, b] * alike[a, b] * r[b] / (1 + place[b] * r[b]))
    }
    root[a, 1:D] <- rows[a, ] * sd[a] / sqrt(inprod(rows[a, ], rows[a, ]))
    class[a] ~ dnorm(0, ifelse(a <= K, 1 / 4, 1))
    gamma[a] <- class[a] * sqrt(1 + sd[place[a] + 1]^2 / 1.7^2)
  }
  for (k in 1:K) {
    fanned[k, 1:D] <- tilt[k, ]
    fanned[K + k, 1:D] <- fan * tilt[k, ] + sqrt(1 - fan^2) * tilt[K + k, ]
  }
  rows <- fanned %*% bartlett
  G <- root %*% t(root)

  for (n in 1:N) {
    for (a in 1:D) { z[n, a] ~ dnorm(0, 1) }
    beta[n, 1:D] <- gamma + root %*% z[n, ]
    for (s in 1:T) {
      for (k in 1:K) { alpha[n, s, k] ~ dbern(ilogit(beta[n, k] + beta[n, K + k] * time[n, s])) }
      for (i in 1:I) {
        y[n, s, i] ~ dbern(right[i, 1 + alpha[n, s, first[i]] + 2 * alpha[n, s, second[i]]])
      }
    }
  }
}"

chains <- mclapply(1:2, mc.cores = 2, function(chain) {
  inits <- list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = chain)
  sampler <- jags.model(textConnection(model), data, inits, n.adapt = 1000, quiet = TRUE)
  watched <- c("logits", "gamma", "G", "alpha")
  as.matrix(coda.samples(sampler, watched, iterations, progress.bar = "none"))
})
draws <- do.call(rbind, chains)
is_alpha <- startsWith(colnames(draws), "alpha")
write.csv(draws[, !is_alpha], args[3], row.names = FALSE)
mastery <- expand.grid(student = rownames(y), assessment = colnames(y), skill = colnames(Q))
write.csv(cbind(mastery, jags = colMeans(draws[, is_alpha])), args[4], row.names = FALSE)
