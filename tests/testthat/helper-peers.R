# The inputs of test-peers.R. They need only base R, so that a peer can be run on them without this
# package. If one changes, its peer must be run again.

# `pattern` is a function of the angle of the day. Times are whole seconds.
peer_hours <- function(n, pattern) {
  (sample.int(86400, n, TRUE, pattern(1:86400 * pi / 43200)) - 1) / 3600
}

dawn_and_dusk <- \(t) 0.3 + exp(2 * (sin(t) - 1)) + 0.6 * exp(2 * (-sin(t) - 1))

# Lone animals within 12 m of 60 unequal cameras, at 10 to the km2, seen with the chance `key`.
peer_distances <- function(key) {
  cameras <- data.frame(site = 1:60, snapshots = round(runif(60, 1, 3) * 1e5), field_of_view = 42)
  km2 <- cameras$snapshots * pi * 0.012^2 * 42 / 360
  site <- rep(cameras$site, rpois(60, 10 * km2 * rgamma(60, 8, 8)))
  distance <- 12 * sqrt(runif(length(site)))
  list(cameras = cameras, records = data.frame(site, distance)[runif(site) < key(distance), ])
}

peer_passages <- function() {
  cameras <- data.frame(site = 1:60, days = sample(30:60, 60, TRUE))
  site <- rep(cameras$site, rpois(60, 0.6 * cameras$days * rgamma(60, 8, 8)))
  n <- length(site)
  records <- data.frame(
    site, hour = peer_hours(n, dawn_and_dusk), distance = 4 * sqrt(-2 * log(runif(n))),
    angle = rnorm(n, 0, 14), speed = rlnorm(n, log(0.3), 0.6)
  )
  list(cameras = cameras, records = records[records$distance < 10 & abs(records$angle) < 25, ])
}

# Weekly detections, at sites that were watched for 4 to 8 weeks.
peer_histories <- function() {
  sites <- data.frame(
    site = 1:400, weeks = sample(4:8, 400, TRUE), forest = c(scale(rnorm(400))),
    trail = c(scale(rnorm(400)))
  )
  is_occupied <- runif(400) < plogis(0.2 + 0.8 * sites$forest)
  y <- matrix(rbinom(400 * 8, 1, is_occupied * plogis(-0.7)), 400)
  y[col(y) > sites$weeks] <- NA
  list(sites = sites, y = y)
}

# The days out of 60 with a record, at sites whose use has a hump.
peer_counts <- function() {
  forest <- runif(200, -2, 2)
  rate <- 0.02 * exp(1.5 * exp(-(forest - 0.3)^2 / 1.5))
  data.frame(site = 1:200, forest, days_seen = rbinom(200, 60, -expm1(-rate)))
}

peer_input <- function(name) {
  set.seed(1, "Mersenne-Twister", "Inversion", "Rejection")
  switch(name,
    half_normal = peer_distances(\(r) exp(-r^2 / 50)),
    hazard_rate = peer_distances(\(r) 1 - exp(-(r / 6)^-4)),
    uniform = peer_distances(\(r) (1 + 0.8 * cospi(r / 12) + 0.1 * cospi(r / 6)) / 1.9),
    passages = peer_passages(),
    histories = peer_histories(),
    counts = peer_counts(),
    hours = list(
      a = peer_hours(1000, dawn_and_dusk), b = peer_hours(150, \(t) exp(1.5 * cos(t)))
    )
  )
}
