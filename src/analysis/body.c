#include "analysis/body.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/parts.h"
#include "base/memory.h"

enum {
    SHIP_SPAN = 4,       /* the period of nearly every ship that a pattern throws off by itself */
    MAX_SHIP_CELLS = 40, /* a larger one is a sight in its own right */
    NEARBY_CELLS = 24,
    PROFILE_BLOCKS = 128,
    MAX_TRIMS = 4,
};

/* The share of the cells that may be strays on each side. */
static const double stray_share = 0.08;

static int64_t moved_within_limits(int64_t coordinate, double distance)
{
    wide_int moved = coordinate + (wide_int)distance;
    return moved < -COORDINATE_LIMIT ? -COORDINATE_LIMIT : moved > COORDINATE_LIMIT ? COORDINATE_LIMIT : (int64_t)moved;
}

struct rect rect_grown(struct rect rect, double pad_x, double pad_y)
{
    return (struct rect){moved_within_limits(rect.left, -pad_x), moved_within_limits(rect.top, -pad_y),
                         moved_within_limits(rect.right, pad_x), moved_within_limits(rect.bottom, pad_y)};
}

/* What someone drew or loaded is meant to be seen, so the start is given much more room. */
static struct rect vicinity(struct rect box, const struct universe *universe)
{
    double distance = NEARBY_CELLS + rect_longer_side(box) * (universe->generation ? 0.25 : 3);
    return rect_grown(box, distance, distance);
}

static struct rect cells_box(const struct cell_set *set)
{
    struct rect box = {0};
    for (size_t i = 0; i < set->count; i++)
        box = rect_union(box, cell_rect(set->cells[i]));
    return box;
}

static bool is_small_ship(const struct part *part)
{
    return part_is_ship(part) && part->before.count <= MAX_SHIP_CELLS;
}

static bool is_leaving(const struct part *ship, struct rect box, struct rect core)
{
    return (box.left >= core.right && ship->dx > 0) || (box.right <= core.left && ship->dx < 0) ||
           (box.top >= core.bottom && ship->dy > 0) || (box.bottom <= core.top && ship->dy < 0);
}

static void set_ships_aside(const struct parts *parts, const struct universe *universe, struct body *body)
{
    const struct part *items = parts->items;
    struct rect core = {0};
    body->one_pace = true;
    for (const struct part *part = items; part < items + parts->count; part++) {
        body->one_pace &= part_is_ship(part) && part->dx == items->dx && part->dy == items->dy;
        if (!is_small_ship(part))
            core = rect_union(core, cells_box(&part->before));
    }
    body->only_ships = body->one_pace || rect_is_empty(core);
    if (body->only_ships)
        return;
    struct rect near = vicinity(core, universe);
    body->box = body->outskirts = core;
    for (const struct part *part = items; part < items + parts->count; part++) {
        struct rect box = cells_box(&part->before);
        if (!is_leaving(part, box, core))
            body->box = rect_union(body->box, box);
        if (rect_contains(near, box))
            body->outskirts = rect_union(body->outskirts, box);
    }
    body->outskirts = rect_union(body->outskirts, body->box);
}

/* The population of a box, in blocks. */
struct profile {
    int shift;
    struct rect blocks;
    float *populations;
    double columns[PROFILE_BLOCKS + 2], rows[PROFILE_BLOCKS + 2], total;
};

static bool read_profile(struct profile *profile, struct universe *universe, struct rect box,
                         struct lifegen_error *error)
{
    int shift = 0;
    while (ldexp(PROFILE_BLOCKS, shift) < rect_longer_side(box))
        shift++;
    struct rect blocks = {box.left >> shift, box.top >> shift, ((box.right - 1) >> shift) + 1,
                          ((box.bottom - 1) >> shift) + 1};
    size_t width = rect_width(blocks), height = rect_height(blocks);
    *profile = (struct profile){shift, blocks, .populations = allocate(height, width * sizeof(float), error)};
    if (!profile->populations || !universe_read_blocks(universe, blocks, shift, profile->populations, error))
        return false;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            profile->columns[x] += profile->populations[y * width + x];
            profile->rows[y] += profile->populations[y * width + x];
        }
        profile->total += profile->rows[y];
    }
    return true;
}

/* How many sums, from one end, hold no more than the strays. */
static int count_strays(const double *sums, ptrdiff_t direction, double total)
{
    int count = 0;
    double dropped = *sums;
    while (dropped < stray_share * total)
        dropped += sums[++count * direction];
    return count;
}

/* Narrows a range to where the bulk of the sums is. */
static void find_bulk(const double *sums, double total, int64_t *first, int64_t *end)
{
    *end -= count_strays(sums + (*end - *first) - 1, -1, total);
    *first += count_strays(sums, 1, total);
}

static struct rect cells_of(const struct profile *profile, struct rect blocks)
{
    int64_t side = INT64_C(1) << profile->shift;
    return (struct rect){blocks.left * side, blocks.top * side, blocks.right * side, blocks.bottom * side};
}

/* The live blocks that are near the bulk of the cells. */
static struct rect without_strays(const struct profile *profile, const struct universe *universe)
{
    struct rect bulk = profile->blocks, kept = {0};
    find_bulk(profile->columns, profile->total, &bulk.left, &bulk.right);
    find_bulk(profile->rows, profile->total, &bulk.top, &bulk.bottom);
    bulk = cells_of(profile, bulk);
    double distance = rect_longer_side(bulk) / 4;
    struct rect near = vicinity(rect_grown(bulk, distance, distance), universe);
    const float *population = profile->populations;
    for (int64_t y = profile->blocks.top; y < profile->blocks.bottom; y++) {
        for (int64_t x = profile->blocks.left; x < profile->blocks.right; x++) {
            if (*population++ > 0)
                kept = rect_union(kept, rect_intersection(near, cells_of(profile, (struct rect){x, y, x + 1, y + 1})));
        }
    }
    return kept;
}

/* Each trim that pays lets the next look with smaller blocks. */
static bool trim_strays(struct universe *universe, struct body *body, struct lifegen_error *error)
{
    for (int trims = 0; trims < MAX_TRIMS && rect_longer_side(body->box) > 4 * NEARBY_CELLS; trims++) {
        struct profile profile;
        bool ok = read_profile(&profile, universe, body->box, error);
        struct rect kept = ok ? rect_intersection(body->box, without_strays(&profile, universe)) : body->box;
        free(profile.populations);
        if (rect_is_empty(kept) || 1.5 * rect_longer_side(kept) > rect_longer_side(body->box))
            return ok;
        body->box = body->outskirts = kept;
    }
    return true;
}

bool body_find(struct universe *universe, cell_count max_cells, struct body *body, struct lifegen_error *error)
{
    *body = (struct body){0};
    cell_count population = 0;
    if (!universe_population(universe, &population, error) || !universe_bounds(universe, &body->box, error))
        return false;
    body->outskirts = body->box;
    if (population && population <= max_cells && universe->generation <= COORDINATE_LIMIT - SHIP_SPAN) {
        struct parts parts;
        bool ok = parts_find(&parts, universe, SHIP_SPAN, error);
        if (ok)
            set_ships_aside(&parts, universe, body);
        parts_free(&parts);
        if (!ok)
            return false;
    }
    return body->only_ships || trim_strays(universe, body, error);
}
