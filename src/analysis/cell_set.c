#include "analysis/cell_set.h"

#include <stdlib.h>

#include "base/inline.h"
#include "base/memory.h"

bool cell_set_add(struct cell_set *set, struct cell cell, struct lifegen_error *error)
{
    if (set->count == set->capacity && !reserve(&set->cells, &set->capacity, set->count + 1, sizeof cell, error))
        return false;
    set->cells[set->count++] = cell;
    return true;
}

struct collector {
    struct cell_set *set;
    int64_t dx, dy;
};

static bool collect_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    const struct collector collector = *(const struct collector *)context;
    struct cell_set *set = collector.set;
    size_t total = set->count;
    for (size_t i = 0; i < count; i++)
        total += runs[i].length;
    if (!reserve(&set->cells, &set->capacity, total, sizeof *set->cells, error))
        return false;
    struct cell *next = set->cells + set->count;
    for (const struct run *run = runs; run < runs + count; run++)
        for (uint32_t i = 0; i < run->length; i++)
            *next++ = (struct cell){.x = run->x + collector.dx + i, .y = run->y + collector.dy, .state = run->state};
    set->count = total;
    return true;
}

bool cell_set_add_universe(struct cell_set *set, struct universe *universe, int64_t dx, int64_t dy,
                           struct lifegen_error *error)
{
    struct collector collector = {set, dx, dy};
    /* Growing in steps would touch twice the memory. */
    cell_count population = 0;
    return universe_population(universe, &population, error) &&
           reserve(&set->cells, &set->capacity, set->count + (size_t)population, sizeof *set->cells, error) &&
           universe_visit(universe, RECT_EVERYWHERE, (struct run_visitor){collect_runs, &collector}, error);
}

static int compare_cells(const void *first, const void *second)
{
    const struct cell *a = first, *b = second;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    return a->state - b->state;
}

enum field { FIELD_X, FIELD_Y, FIELD_PART };
enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static inline uint64_t field_of(const struct cell *cell, enum field field)
{
    return field == FIELD_X ? cell->x : field == FIELD_Y ? cell->y : cell->part;
}

/* Stably, and leaves the other array in `spare`. */
ALWAYS_INLINE void sort_by_field(struct cell_set *set, struct cell **spare, enum field field)
{
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < set->count; i++) {
        least = min_int64(least, (int64_t)field_of(&set->cells[i], field));
        most = max_int64(most, (int64_t)field_of(&set->cells[i], field));
    }
    uint64_t range = (uint64_t)most - (uint64_t)least;
    for (int shift = 0; shift < 64 && range >> shift; shift += DIGIT_BITS) {
        struct cell *from = set->cells, *end = from + set->count, *to = *spare;
        size_t starts[DIGITS + 1] = {0};
        for (const struct cell *cell = from; cell < end; cell++)
            starts[((field_of(cell, field) - least) >> shift) % DIGITS + 1]++;
        for (size_t i = 1; i < DIGITS && i <= range >> shift; i++)
            starts[i] += starts[i - 1];
        for (const struct cell *cell = from; cell < end; cell++)
            to[starts[((field_of(cell, field) - least) >> shift) % DIGITS]++] = *cell;
        *set = (struct cell_set){to, set->count, set->count};
        *spare = from;
    }
}

/* By radix, since qsort took most of a proof's time. */
bool cell_set_sort(struct cell_set *set, struct lifegen_error *error)
{
    if (!set->count)
        return true;
    struct cell *spare = allocate_unset(set->count, sizeof *spare, error);
    if (!spare)
        return false;
    sort_by_field(set, &spare, FIELD_X);
    sort_by_field(set, &spare, FIELD_Y);
    sort_by_field(set, &spare, FIELD_PART);
    free(spare);
    return true;
}

const struct cell *cell_set_find(const struct cell_set *set, struct cell cell)
{
    return set->count ? bsearch(&cell, set->cells, set->count, sizeof cell, compare_cells) : NULL;
}

bool cell_set_includes(const struct cell_set *whole, const struct cell_set *some)
{
    size_t found = 0;
    for (size_t i = 0; i < whole->count && found < some->count; i++)
        found += compare_cells(&whole->cells[i], &some->cells[found]) == 0;
    return found == some->count;
}

struct universe *cell_set_to_universe(const struct cell_set *set, const struct universe *relative,
                                      const struct grid *grid, int64_t generation, struct lifegen_error *error)
{
    struct universe *universe = universe_create(ENGINE_AUTO, relative->rule, grid, generation, relative->host, error);
    struct pattern pattern = {0};
    bool ok = universe != NULL;
    for (size_t i = 0; ok && i < set->count; i++) {
        struct run run = {set->cells[i].x, set->cells[i].y, 1, set->cells[i].state};
        ok = pattern_add_runs(&pattern, &run, 1, error);
    }
    ok = ok && pattern_measure(&pattern, error) && universe_add_pattern(universe, &pattern, error);
    pattern_free(&pattern);
    if (ok)
        return universe;
    universe_free(universe);
    return NULL;
}

void cell_set_free(struct cell_set *set)
{
    free(set->cells);
    *set = (struct cell_set){0};
}
