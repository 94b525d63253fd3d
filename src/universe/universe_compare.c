/* Comparing two universes of any engines, under a shift. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "universe/engine.h"

/* Reading costs the area and listing runs the population, at about this many cells of area for each live one. */
enum { PIECE_CELLS = 1 << 13, AREA_PER_LIVE_CELL = 512 };

struct comparison {
    struct universe *a, *b;
    int64_t dx, dy;
    struct rect window; /* in a's coordinates */
};

static bool compare_by_reading(const struct comparison *both, bool *equal, struct lifegen_error *error)
{
    uint8_t first[PIECE_CELLS], second[PIECE_CELLS];
    struct rect window = both->window;
    int64_t columns = rect_width(window) < 256 ? (int64_t)rect_width(window) : 256, rows = PIECE_CELLS / columns;
    for (int64_t y = window.top; y < window.bottom && *equal; y += rows)
        for (int64_t x = window.left; x < window.right && *equal; x += columns) {
            struct rect piece = rect_intersection(window, (struct rect){x, y, x + columns, y + rows});
            size_t width = rect_width(piece);
            if (!universe_read(both->a, piece, first, width, error) ||
                !universe_read(both->b, rect_moved(piece, both->dx, both->dy), second, width, error))
                return false;
            *equal = !memcmp(first, second, width * rect_height(piece));
        }
    return true;
}

struct run_list {
    struct run *runs;
    size_t count, capacity, limit;
};

static bool list_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct run_list *list = context;
    if (list->count + count > list->limit)
        return fail_run(error, "the pattern has too many cells to compare in memory; raise --max-memory");
    if (!reserve(&list->runs, &list->capacity, list->count + count, sizeof *runs, error))
        return false;
    for (size_t i = 0; i < count; i++)
        list->runs[list->count++] = runs[i];
    return true;
}

static int in_row_order(const void *first, const void *second)
{
    const struct run *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* Engines cut runs in different places, so the two lists are consumed cell for cell. */
static bool have_same_cells(struct run_list *first, struct run_list *second, int64_t dx, int64_t dy)
{
    if (!first->count || !second->count)
        return first->count == second->count;
    qsort(first->runs, first->count, sizeof *first->runs, in_row_order);
    qsort(second->runs, second->count, sizeof *second->runs, in_row_order);
    size_t i = 0, j = 0;
    while (i < first->count && j < second->count) {
        struct run *a = &first->runs[i], *b = &second->runs[j];
        if (a->x + dx != b->x || a->y + dy != b->y || a->state != b->state)
            return false;
        uint32_t shared = a->length < b->length ? a->length : b->length;
        a->x += shared, a->length -= shared;
        b->x += shared, b->length -= shared;
        i += !a->length;
        j += !b->length;
    }
    return i == first->count && j == second->count;
}

static bool compare_by_runs(const struct comparison *both, bool *equal, struct lifegen_error *error)
{
    struct run_list first = {.limit = both->a->host->max_memory_bytes / (4 * sizeof(struct run))}, second = first;
    bool listed = universe_visit(both->a, both->window, (struct run_visitor){list_runs, &first}, error) &&
                  universe_visit(both->b, rect_moved(both->window, both->dx, both->dy),
                                 (struct run_visitor){list_runs, &second}, error);
    *equal = listed && have_same_cells(&first, &second, both->dx, both->dy);
    free(first.runs);
    free(second.runs);
    return listed;
}

static int64_t clamped(wide_int coordinate)
{
    return coordinate > COORDINATE_LIMIT    ? COORDINATE_LIMIT
           : coordinate < -COORDINATE_LIMIT ? -COORDINATE_LIMIT
                                            : (int64_t)coordinate;
}

static struct rect moved_back(struct rect rect, wide_int dx, wide_int dy)
{
    return (struct rect){clamped(rect.left - dx), clamped(rect.top - dy), clamped(rect.right - dx),
                         clamped(rect.bottom - dy)};
}

static bool is_within(struct rect window, cell_count area)
{
    return (cell_count)rect_width(window) * rect_height(window) <= area;
}

bool universe_compare_cells(struct universe *a, struct universe *b, struct rect window, int64_t dx, int64_t dy,
                            bool *equal, struct lifegen_error *error)
{
    struct comparison both = {a, b, dx, dy, window};
    *equal = true;
    /* Finding bounds can cost far more than a small window does. */
    if (!rect_is_empty(window) && is_within(window, 8 * PIECE_CELLS))
        return compare_by_reading(&both, equal, error);
    struct rect first, second;
    cell_count populations[2];
    if (!universe_bounds(a, &first, error) || !universe_bounds(b, &second, error) ||
        !universe_population(a, &populations[0], error) || !universe_population(b, &populations[1], error))
        return false;
    second = populations[1] ? moved_back(second, dx, dy) : second;
    if (rect_contains(window, first) && rect_contains(window, second))
        *equal = populations[0] == populations[1] && rect_equal(first, second);
    both.window = rect_union(rect_intersection(window, first), rect_intersection(window, second));
    if (!*equal || rect_is_empty(both.window))
        return true;
    if (is_within(both.window, PIECE_CELLS + (cell_count)(uint32_t)populations[0] * AREA_PER_LIVE_CELL))
        return compare_by_reading(&both, equal, error);
    return compare_by_runs(&both, equal, error);
}
