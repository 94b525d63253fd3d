/* The pattern is looked at a few times during the span, and the square blocks that its cells touch are marked. Blocks
 * are wide enough that nothing crosses one between two looks, so each connected group of marked blocks is a part. */
#include "analysis/parts.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MAX_LOOKS = 8, FIRST_SLOTS = 256, MAPPED_BLOCKS_PER_CELL = 8 };

struct block {
    int64_t x, y;
    uint32_t parent; /* union-find */
    uint32_t part;
};

struct marks {
    int shift_x, shift_y;
    struct block *blocks;
    size_t count, capacity;
    uint32_t *slots; /* a block's index plus 1, or 0 */
    size_t slot_count;
    struct rect map;    /* if it is not empty, each block of it has a slot; otherwise they are hashed */
    float *populations; /* room for the map's */
};

static inline uint32_t *find_slot(const struct marks *marks, int64_t x, int64_t y)
{
    if (marks->map.left < marks->map.right)
        return &marks->slots[(y - marks->map.top) * rect_width(marks->map) + (x - marks->map.left)];
    uint64_t hash = ((uint64_t)x * 0x9e3779b97f4a7c15 + (uint64_t)y) * 0xd6e8feb86659fd93;
    for (size_t i = hash >> 32;; i++) {
        uint32_t *slot = &marks->slots[i & (marks->slot_count - 1)];
        if (!*slot || (marks->blocks[*slot - 1].x == x && marks->blocks[*slot - 1].y == y))
            return slot;
    }
}

static bool grow_marks(struct marks *marks, struct lifegen_error *error)
{
    free(marks->slots);
    marks->slot_count = marks->slot_count ? marks->slot_count * 4 : FIRST_SLOTS;
    marks->slots = allocate(marks->slot_count, sizeof *marks->slots, error);
    if (!marks->slots ||
        !reserve(&marks->blocks, &marks->capacity, marks->slot_count / 2, sizeof *marks->blocks, error))
        return false;
    for (size_t i = 0; i < marks->count; i++)
        *find_slot(marks, marks->blocks[i].x, marks->blocks[i].y) = (uint32_t)i + 1;
    return true;
}

/* A map is faster, where the cells are dense enough to afford one. It has room for every block's neighbours. */
static bool open_marks(struct marks *marks, struct universe *universe, int64_t reach, struct lifegen_error *error)
{
    struct rect area = grid_area(&universe->grid), bounds;
    cell_count population = 0;
    if (!universe_population(universe, &population, error))
        return false;
    if (universe->grid.edge == EDGE_OPEN) {
        if (!universe_bounds(universe, &bounds, error))
            return false;
        area = rect_padded(bounds, reach);
    }
    struct rect map = {(area.left >> marks->shift_x) - 1, (area.top >> marks->shift_y) - 1,
                       (area.right >> marks->shift_x) + 2, (area.bottom >> marks->shift_y) + 2};
    if (marks->shift_x != marks->shift_y || rect_cell_count(map) > MAPPED_BLOCKS_PER_CELL * population)
        return grow_marks(marks, error);
    marks->map = map;
    marks->slot_count = 2 * (size_t)rect_cell_count(map); /* never half full */
    marks->slots = allocate(marks->slot_count / 2, sizeof *marks->slots, error);
    marks->populations = allocate_unset(marks->slot_count / 2, sizeof *marks->populations, error);
    return marks->slots && marks->populations &&
           reserve(&marks->blocks, &marks->capacity, marks->slot_count / 2, sizeof *marks->blocks, error);
}

static inline bool mark(struct marks *marks, int64_t x, int64_t y, struct lifegen_error *error)
{
    uint32_t *slot = find_slot(marks, x, y);
    if (*slot)
        return true;
    marks->blocks[marks->count] = (struct block){.x = x, .y = y, .parent = (uint32_t)marks->count};
    *slot = (uint32_t)++marks->count;
    return marks->count < marks->slot_count / 2 || grow_marks(marks, error);
}

static bool mark_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct marks *marks = context;
    for (const struct run *run = runs; run < runs + count; run++)
        for (int64_t x = run->x >> marks->shift_x; x <= (run->x + run->length - 1) >> marks->shift_x; x++)
            if (!mark(marks, x, run->y >> marks->shift_y, error))
                return false;
    return true;
}

/* Counting a map's blocks is quicker than listing their cells. */
static bool mark_universe(struct marks *marks, struct universe *universe, struct lifegen_error *error)
{
    struct rect map = marks->map;
    if (rect_is_empty(map))
        return universe_visit(universe, RECT_EVERYWHERE, (struct run_visitor){mark_runs, marks}, error);
    const float *population = marks->populations;
    bool ok = universe_read_blocks(universe, map, marks->shift_x, marks->populations, error);
    for (int64_t y = map.top; ok && y < map.bottom; y++)
        for (int64_t x = map.left; ok && x < map.right; x++)
            ok = *population++ == 0 || mark(marks, x, y, error);
    return ok;
}

static bool collect_and_mark(struct cell_set *set, struct marks *marks, struct universe *universe,
                             struct lifegen_error *error)
{
    bool ok = cell_set_add_universe(set, universe, 0, 0, error);
    for (size_t i = 0; ok && i < set->count; i++)
        ok = mark(marks, set->cells[i].x >> marks->shift_x, set->cells[i].y >> marks->shift_y, error);
    return ok;
}

static uint32_t find_root(struct block *blocks, uint32_t index)
{
    while (blocks[index].parent != index)
        index = blocks[index].parent = blocks[blocks[index].parent].parent;
    return index;
}

/* Numbers each block's part, and returns how many parts there are. */
static size_t join_neighbours(struct marks *marks)
{
    static const int offsets[][2] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};
    struct block *blocks = marks->blocks;
    for (uint32_t i = 0; i < marks->count; i++) {
        for (size_t k = 0; k < COUNT_OF(offsets); k++) {
            uint32_t slot = *find_slot(marks, blocks[i].x + offsets[k][0], blocks[i].y + offsets[k][1]);
            if (slot) {
                uint32_t root = find_root(blocks, i);
                blocks[find_root(blocks, slot - 1)].parent = root;
            }
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < marks->count; i++)
        if (blocks[i].parent == i)
            blocks[i].part = count++;
    for (uint32_t i = 0; i < marks->count; i++)
        blocks[i].part = blocks[find_root(blocks, i)].part;
    return count;
}

static bool sort_by_part(struct cell_set *set, const struct marks *marks, struct lifegen_error *error)
{
    for (size_t i = 0; i < set->count; i++) {
        struct cell *cell = &set->cells[i];
        cell->part = marks->blocks[*find_slot(marks, cell->x >> marks->shift_x, cell->y >> marks->shift_y) - 1].part;
    }
    return cell_set_sort(set, error);
}

/* The cells of one part, which start at *next. */
static struct cell_set take_slice(const struct cell_set *set, size_t *next, size_t part)
{
    size_t first = *next;
    while (*next < set->count && set->cells[*next].part == part)
        ++*next;
    return *next == first ? (struct cell_set){0}
                          : (struct cell_set){.cells = set->cells + first, .count = *next - first};
}

static void classify(struct part *part, const struct grid *tube)
{
    const struct cell *before = part->before.cells, *after = part->after.cells;
    if (part->after.count > part->before.count && cell_set_includes(&part->after, &part->before))
        part->kind = PART_GROWS;
    if (part->after.count != part->before.count || !before)
        return;
    int64_t dx = tube->width ? 0 : after->x - before->x, dy = tube->height ? 0 : after->y - before->y;
    for (size_t i = 0; i < part->before.count; i++)
        if (after[i].x != before[i].x + dx || after[i].y != before[i].y + dy || after[i].state != before[i].state)
            return;
    part->kind = PART_REPEATS;
    part->dx = dx;
    part->dy = dy;
}

static struct rect block_cells(const struct marks *marks, const struct block *block)
{
    int64_t width = INT64_C(1) << marks->shift_x, height = INT64_C(1) << marks->shift_y;
    return (struct rect){block->x * width, block->y * height, (block->x + 1) * width, (block->y + 1) * height};
}

static bool gather_parts(struct parts *parts, struct marks *marks, const struct grid *tube, int64_t reach,
                         struct lifegen_error *error)
{
    size_t count = join_neighbours(marks);
    parts->items = allocate(count, sizeof *parts->items, error);
    if (!parts->items)
        return false;
    parts->count = count;
    for (const struct block *block = marks->blocks; block < marks->blocks + marks->count; block++) {
        struct part *part = &parts->items[block->part];
        part->box = rect_union(part->box, rect_padded(block_cells(marks, block), reach));
    }
    if (!sort_by_part(&parts->before, marks, error) || !sort_by_part(&parts->after, marks, error))
        return false;
    for (size_t i = 0, next_before = 0, next_after = 0; i < count; i++) {
        parts->items[i].before = take_slice(&parts->before, &next_before, i);
        parts->items[i].after = take_slice(&parts->after, &next_after, i);
        classify(&parts->items[i], tube);
    }
    return true;
}

static int shift_to_cover(int64_t side)
{
    int shift = 0;
    while (INT64_C(1) << shift < side)
        shift++;
    return shift;
}

bool parts_find(struct parts *parts, struct universe *universe, int64_t span, struct lifegen_error *error)
{
    *parts = (struct parts){0};
    int64_t stride = ceiling_divide(span, MAX_LOOKS), reach = stride * universe->rule->range;
    /* One block spans a tube or a strip, so its edges need no thought. */
    struct grid tube = grid_is_bounded(&universe->grid) ? (struct grid){0} : universe->grid;
    struct marks marks = {.shift_x = shift_to_cover(tube.width ? tube.width : 2 * reach),
                          .shift_y = shift_to_cover(tube.height ? tube.height : 2 * reach)};
    struct universe *runner = universe_clone(universe, error);
    bool ok = runner && open_marks(&marks, runner, span * universe->rule->range, error) &&
              collect_and_mark(&parts->before, &marks, runner, error);
    int64_t left = span;
    for (; ok && left > stride; left -= stride)
        ok = universe_step(runner, stride, error) && mark_universe(&marks, runner, error);
    ok = ok && universe_step(runner, left, error) && collect_and_mark(&parts->after, &marks, runner, error) &&
         gather_parts(parts, &marks, &tube, reach, error);
    universe_free(runner);
    free(marks.blocks);
    free(marks.slots);
    free(marks.populations);
    return ok;
}

void parts_free(struct parts *parts)
{
    free(parts->items);
    cell_set_free(&parts->before);
    cell_set_free(&parts->after);
    *parts = (struct parts){0};
}
