#include "universe/blocks.h"

#include <string.h>

#include "base/memory.h"

static struct rect square_at(int64_t left, int64_t top, int side)
{
    return (struct rect){left, top, left + side, top + side};
}

/* Copies the part of one array of items that another, which lies elsewhere, has room for. */
static void copy_overlap(void *to, struct rect to_area, size_t to_stride, const void *from, struct rect from_area,
                         size_t item_bytes)
{
    struct rect both = rect_intersection(to_area, from_area);
    for (int64_t y = both.top; y < both.bottom; y++) {
        size_t to_index = (y - to_area.top) * to_stride + (both.left - to_area.left);
        size_t from_index = (y - from_area.top) * MAX_BLOCK_SIDE + (both.left - from_area.left);
        memcpy((char *)to + to_index * item_bytes, (const char *)from + from_index * item_bytes,
               rect_width(both) * item_bytes);
    }
}

struct reading {
    const struct block_format *format;
    struct rect window;
    uint8_t *states;
    size_t stride;
};

static bool read_block(void *context, int64_t left, int64_t top, const void *block, struct lifegen_error *error)
{
    (void)error;
    const struct reading *reading = context;
    struct rect area = square_at(left, top, reading->format->side), window = reading->window;
    if (rect_contains(window, area)) {
        uint8_t *corner = reading->states + (top - window.top) * reading->stride + (left - window.left);
        block_unpack(reading->format, block, corner, reading->stride);
    } else {
        uint8_t states[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
        block_unpack(reading->format, block, states, MAX_BLOCK_SIDE);
        copy_overlap(reading->states, window, reading->stride, states, area, 1);
    }
    return true;
}

bool blocks_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                 struct lifegen_error *error)
{
    const struct block_universe *self = (struct block_universe *)universe;
    for (size_t y = 0; y < rect_height(window); y++)
        memset(states + y * stride, 0, rect_width(window));
    struct reading reading = {self->format, window, states, stride};
    return self->walk(universe, window, (struct block_visitor){read_block, &reading}, error);
}

struct run_batch {
    const struct block_universe *source;
    struct rect window;
    struct run_visitor visitor;
    size_t count;
    struct run runs[2 * MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
};

static bool flush_runs(struct run_batch *batch, struct lifegen_error *error)
{
    const struct universe *universe = &batch->source->universe;
    size_t count = batch->count;
    batch->count = 0;
    return !count || (batch->visitor.visit(batch->visitor.context, batch->runs, count, error) &&
                      host_poll(universe->host, universe->generation, error));
}

/* `states` is NULL where all are 1. */
static void add_row_runs(struct run_batch *batch, int64_t left, int64_t y, uint64_t occupied, const uint8_t *states)
{
    while (occupied) {
        int x = __builtin_ctzll(occupied), length = __builtin_ctzll(~(occupied >> x));
        for (int i = 1; states && i < length; i++)
            if (states[x + i] != states[x])
                length = i;
        batch->runs[batch->count++] = (struct run){left + x, y, length, states ? states[x] : 1};
        occupied &= UINT64_MAX << (x + length);
    }
}

static bool add_block_runs(void *context, int64_t left, int64_t top, const void *block, struct lifegen_error *error)
{
    struct run_batch *batch = context;
    const struct block_format *format = batch->source->format;
    struct rect part = rect_moved(rect_intersection(batch->window, square_at(left, top, format->side)), -left, -top);
    uint32_t room[MAX_BLOCK_SIDE];
    const uint32_t *rows = block_occupied_rows(format, block, room);
    uint8_t states[MAX_BLOCK_SIDE][MAX_BLOCK_SIDE];
    if (format->planes != 1)
        block_unpack(format, block, &states[0][0], MAX_BLOCK_SIDE);
    uint64_t columns = (UINT64_C(1) << part.right) - (UINT64_C(1) << part.left);
    uint64_t live_rows = format->kernel->extent(format, block).rows;
    for (live_rows &= (UINT64_C(1) << part.bottom) - (UINT64_C(1) << part.top); live_rows; live_rows &= live_rows - 1) {
        int y = __builtin_ctzll(live_rows);
        add_row_runs(batch, left, top + y, rows[y] & columns, format->planes != 1 ? states[y] : NULL);
    }
    return batch->count <= COUNT_OF(batch->runs) / 2 || flush_runs(batch, error);
}

bool blocks_visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                  struct lifegen_error *error)
{
    struct run_batch batch; /* too large to zero for every call */
    batch.source = (struct block_universe *)universe;
    batch.window = window;
    batch.visitor = visitor;
    batch.count = 0;
    return batch.source->walk(universe, window, (struct block_visitor){add_block_runs, &batch}, error) &&
           flush_runs(&batch, error);
}

static int64_t first_cell(int64_t square, int shift)
{
    wide_int cell = (wide_int)square * ((wide_int)1 << shift);
    return cell < -COORDINATE_LIMIT ? -COORDINATE_LIMIT : cell > COORDINATE_LIMIT ? COORDINATE_LIMIT : (int64_t)cell;
}

struct rect square_counts_window(const struct square_counts *counts)
{
    struct rect squares = counts->squares;
    return (struct rect){first_cell(squares.left, counts->shift), first_cell(squares.top, counts->shift),
                         first_cell(squares.right, counts->shift), first_cell(squares.bottom, counts->shift)};
}

void square_counts_set_block(const struct square_counts *counts, int64_t left, int64_t top, const void *block)
{
    const struct block_format *format = counts->format;
    struct rect area = square_at(left >> counts->shift, top >> counts->shift, format->side >> counts->shift);
    size_t stride = rect_width(counts->squares);
    if (rect_contains(counts->squares, area)) {
        float *corner = &counts->populations[square_counts_index(counts, area.left, area.top)];
        format->kernel->count_squares(format, block, counts->shift, corner, stride);
    } else {
        float all[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
        format->kernel->count_squares(format, block, counts->shift, all, MAX_BLOCK_SIDE);
        copy_overlap(counts->populations, counts->squares, stride, all, area, sizeof(float));
    }
}

bool fail_outgrown_memory(const struct host *host, struct lifegen_error *error)
{
    return fail_run(error, "the pattern needs more than %.4g MB of memory; raise --max-memory or run fewer generations",
                    (double)host->max_memory_bytes / 1e6);
}

bool fail_outgrown_space(struct lifegen_error *error)
{
    return fail_run(error, "the pattern reaches past coordinate %lld, the limit; run fewer generations",
                    (long long)COORDINATE_LIMIT);
}
