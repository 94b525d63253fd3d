/* For neighbourhoods of under 2^16 cells. */
#include <stdint.h>

typedef uint16_t count;
typedef int16_t signed_count;

#include "kernel/range_counts.h"

const struct range_kernel VARIANT_NAME(range16_kernel) = {.vector_bytes = LANES, .step = step_by_counts};
