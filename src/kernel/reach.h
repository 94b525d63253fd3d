/* The outline of a neighbourhood of any range. */
#pragma once

#include <math.h>
#include <stdlib.h>

#include "rule/rule.h"

/* How far the neighbourhood extends to each side, `dy` rows from its centre. */
static inline int neighbourhood_reach(const struct rule *rule, int dy)
{
    if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR)
        return (int)sqrt(rule->range * (rule->range + 1) - dy * dy);
    return rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN ? rule->range - abs(dy) : rule->range;
}
