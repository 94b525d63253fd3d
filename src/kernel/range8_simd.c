/* For neighbourhoods of under 2^8 cells. */
#include <stdint.h>

typedef uint8_t count;
typedef int8_t signed_count;

#include "kernel/range_counts.h"

const struct range_kernel VARIANT_NAME(range8_kernel) = {.vector_bytes = LANES, .step = step_by_counts};
