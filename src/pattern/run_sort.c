#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "pattern/cells.h"

enum { DIGIT_BITS = 13, DIGIT_COUNT = 1 << DIGIT_BITS };

static bool in_order(const struct run *runs, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (runs[i].y < runs[i - 1].y || (runs[i].y == runs[i - 1].y && runs[i].x < runs[i - 1].x))
            return false;
    return true;
}

struct digit {
    bool is_of_y;
    int64_t least;
    int shift;
};

static size_t digit_of(const struct run *run, struct digit digit)
{
    return ((uint64_t)(digit.is_of_y ? run->y : run->x) - (uint64_t)digit.least) >> digit.shift & (DIGIT_COUNT - 1);
}

static void distribute(const struct run *from, struct run *to, size_t count, struct digit digit)
{
    size_t starts[DIGIT_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[digit_of(&from[i], digit) + 1]++;
    for (size_t i = 0; i < DIGIT_COUNT; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++)
        to[starts[digit_of(&from[i], digit)]++] = from[i];
}

/* A radix sort. Rows go first, alone: runs that came tile by tile are then in order already. */
bool runs_sort(struct run *runs, size_t count, struct lifegen_error *error)
{
    if (in_order(runs, count))
        return true;
    struct run *spare = allocate(count, sizeof *spare, error), *from = runs, *to = spare;
    if (!spare)
        return false;
    struct rect span = {0};
    for (size_t i = 0; i < count; i++)
        span = rect_union(span, (struct rect){runs[i].x, runs[i].y, runs[i].x + 1, runs[i].y + 1});
    for (int pass = 0; pass < 3 && (pass != 1 || !in_order(from, count)); pass++) {
        struct digit digit = {pass != 1, pass != 1 ? span.top : span.left, 0};
        for (uint64_t range = (digit.is_of_y ? rect_height(span) : rect_width(span)) - 1; range; range >>= DIGIT_BITS) {
            distribute(from, to, count, digit);
            digit.shift += DIGIT_BITS;
            struct run *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from != runs)
        memcpy(runs, from, count * sizeof *runs);
    free(spare);
    return true;
}
