// The p and q functions that rest on the incomplete gamma and beta functions.
#pragma once

#include "../distribution.h"

#include <cudar/detail/counts.h>
#include <cudar/detail/probabilities.h>
#include <cudar/detail/quantiles.h>

namespace cudar::tails {

CUDAR_TAILS(gamma)
CUDAR_TAILS(gamma_scale)
CUDAR_TAILS(chisq)
CUDAR_TAILS(beta)
CUDAR_TAILS(f)
CUDAR_TAILS(t)
CUDAR_TAILS(pois)
CUDAR_TAILS(binom)
CUDAR_TAILS(nbinom)
CUDAR_TAILS(nbinom_mu)

} // namespace cudar::tails
