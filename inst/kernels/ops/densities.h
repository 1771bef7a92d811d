// The densities of the gamma, the beta and their kin.
#pragma once

#include "../distribution.h"

#include <cudar/detail/densities.h>

namespace cudar::densities {

CUDAR_DISTRIBUTION(dgamma)
CUDAR_DISTRIBUTION(dgamma_scale)
CUDAR_DISTRIBUTION(dchisq)
CUDAR_DISTRIBUTION(dbeta)
CUDAR_DISTRIBUTION(df)
CUDAR_DISTRIBUTION(dt)
CUDAR_DISTRIBUTION(dpois)
CUDAR_DISTRIBUTION(dbinom)
CUDAR_DISTRIBUTION(dnbinom)
CUDAR_DISTRIBUTION(dnbinom_mu)

} // namespace cudar::densities
