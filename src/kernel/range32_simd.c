/* For neighbourhoods of any size. */
#include <stdint.h>

typedef uint32_t count;
typedef int32_t signed_count;

#include "kernel/range_counts.h"

const struct range_kernel VARIANT_NAME(range32_kernel) = {.vector_bytes = LANES, .step = step_by_counts};
