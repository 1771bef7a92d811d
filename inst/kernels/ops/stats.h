// The d, p and q functions that have closed forms.
#pragma once

#include "../distribution.h"

#include <cudar/detail/elementary.h>
#include <cudar/detail/normal.h>

namespace cudar::stats {

CUDAR_FAMILY(norm)
CUDAR_FAMILY(lnorm)
CUDAR_FAMILY(unif)
CUDAR_FAMILY(logis)
CUDAR_FAMILY(cauchy)
CUDAR_FAMILY(exp)
CUDAR_FAMILY(weibull)
CUDAR_FAMILY(geom)

} // namespace cudar::stats
