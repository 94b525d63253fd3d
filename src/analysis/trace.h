/* The populations of the latest generations, one after another. They rule repeats out, and suggest periods. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/number.h"

/* A zeroed trace is empty. */
struct trace {
    int64_t first_generation;
    uint64_t *populations;
    size_t count, capacity;
    cell_count forgotten_peak;
};

/* A generation that does not follow the last one starts the trace afresh. */
bool trace_add(struct trace *trace, int64_t generation, cell_count population, struct lifegen_error *error);

/* The greatest population up to a generation, or up to the trace's start if that is later. */
cell_count trace_peak(const struct trace *trace, int64_t generation);

/* How many of the last populations, up to `most`, equal the one a period before. If `may_grow`, it is the gain over a
 * period that must be the same. */
int64_t trace_agreement(const struct trace *trace, int64_t period, bool may_grow, int64_t most);

/* The first generation at which a cycle of this period could have begun, or 0 if nothing in the trace is against it. */
int64_t trace_earliest_cycle(const struct trace *trace, int64_t period, bool may_grow);

/* The period, with or without steady growth, that has held for longest, or 0; and for how many generations. */
int64_t trace_suggest_period(const struct trace *trace, int64_t least_agreement, int64_t *held);

void trace_free(struct trace *trace);
