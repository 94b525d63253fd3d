#include "analysis/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_POPULATIONS = 1 << 22, FIRST_POPULATIONS = 2048 };

static void forget(struct trace *trace, size_t count)
{
    trace->forgotten_peak = trace_peak(trace, trace->first_generation + (int64_t)count - 1);
    trace->count -= count;
    trace->first_generation += (int64_t)count;
    memmove(trace->populations, trace->populations + count, trace->count * sizeof *trace->populations);
}

bool trace_add(struct trace *trace, int64_t generation, cell_count population, struct lifegen_error *error)
{
    if (trace->count && generation != trace->first_generation + (int64_t)trace->count)
        forget(trace, trace->count);
    if (trace->count == MAX_POPULATIONS)
        forget(trace, MAX_POPULATIONS / 2);
    if (trace->count == trace->capacity &&
        !reserve(&trace->populations, &trace->capacity, trace->count + FIRST_POPULATIONS, sizeof(uint64_t), error))
        return false;
    if (!trace->count)
        trace->first_generation = generation;
    if (population > UINT64_MAX && population > trace->forgotten_peak)
        trace->forgotten_peak = population;
    trace->populations[trace->count++] = (uint64_t)population;
    return true;
}

cell_count trace_peak(const struct trace *trace, int64_t generation)
{
    uint64_t peak = 0;
    int64_t last = min_int64(generation - trace->first_generation, (int64_t)trace->count - 1);
    for (int64_t i = 0; i <= last; i++)
        peak = trace->populations[i] > peak ? trace->populations[i] : peak;
    return peak > trace->forgotten_peak ? peak : trace->forgotten_peak;
}

int64_t trace_agreement(const struct trace *trace, int64_t period, bool may_grow, int64_t most)
{
    const uint64_t *populations = trace->populations;
    int64_t last = (int64_t)trace->count - 1, i = last;
    for (; i >= (may_grow ? 2 : 1) * period && last - i < most; i--) {
        uint64_t gain = may_grow ? populations[i - period] - populations[i - 2 * period] : 0;
        if (populations[i] != populations[i - period] + gain)
            break;
    }
    return last - i;
}

int64_t trace_earliest_cycle(const struct trace *trace, int64_t period, bool may_grow)
{
    int64_t held = trace_agreement(trace, period, may_grow, INT64_MAX) + (may_grow ? 2 : 1) * period;
    return held < (int64_t)trace->count ? trace->first_generation + (int64_t)trace->count - held : 0;
}

int64_t trace_suggest_period(const struct trace *trace, int64_t least_agreement, int64_t *held)
{
    int64_t best = 0, longest = 0;
    *held = 0;
    for (int64_t period = 1; 2 * period < (int64_t)trace->count; period++) {
        /* A multiple of the best would only agree over the same generations again, at length. */
        if (best && period % best == 0 && 3 * period <= *held)
            continue;
        int64_t agreement = trace_agreement(trace, period, true, INT64_MAX);
        if (agreement >= max_int64(least_agreement, period / 4) && agreement > longest) {
            best = period;
            longest = agreement;
            *held = agreement + 2 * period;
        }
    }
    return best;
}

void trace_free(struct trace *trace)
{
    free(trace->populations);
    *trace = (struct trace){0};
}
