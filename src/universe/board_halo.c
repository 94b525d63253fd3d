#include "universe/board_halo.h"

#include <string.h>

#include "base/memory.h"

/* A halo up to this deep is filled to this depth, since a copy of a fixed size is one instruction. */
enum { SHALLOW = 16 };

/* Of the cells in a band and its halo, those that are outside the board and not as on a plain torus. */
static void link_band(struct halo *halo, const struct grid *grid, const struct planes *shape, int band)
{
    int depth = halo->depth, rows = band < shape->last_band ? shape->rows : shape->last_row + 1;
    for (int row = -depth; row < rows + depth; row++) {
        int y = band * shape->rows + row;
        for (int x = -depth; x < shape->width + depth; x++) {
            if (x == 0 && y >= 0 && y < shape->height)
                x = shape->width;
            struct point from = grid_source_of(grid, (struct point){x, y});
            if (from.x == floor_modulo(x, shape->width) && from.y == floor_modulo(y, shape->height))
                continue;
            halo->links[halo->link_count++] = (struct halo_link){
                row * shape->stride + x, band, from.y % shape->rows * shape->stride + from.x, from.y / shape->rows};
        }
    }
}

size_t halo_link_count(const struct grid *grid, int depth)
{
    return grid_joins_plainly(grid) ? 0 : 2 * depth * (grid->width + grid->height + 2 * depth + 2 * BANDS);
}

bool halo_prepare(struct halo *halo, const struct grid *grid, const struct planes *shape, int depth, enum cpu_level cpu,
                  struct lifegen_error *error)
{
    size_t count = halo_link_count(grid, depth);
    *halo = (struct halo){.depth = depth, .wraps = grid->edge != EDGE_DEAD, .kernel = PICK_VARIANT(band_kernel, cpu)};
    if (!count)
        return true;
    halo->links = allocate(count, sizeof *halo->links, error);
    if (!halo->links)
        return false;
    for (int band = 0; band <= shape->last_band; band++)
        link_band(halo, grid, shape, band);
    return true;
}

static void follow_links(const struct halo *halo, const struct planes *planes)
{
    uint8_t *cells = planes->cells;
    unsigned mask = planes->is_banded ? 1 : UINT8_MAX;
    for (const struct halo_link *link = halo->links, *end = link + halo->link_count; link < end; link++) {
        const struct halo_link at = *link;
        cells[at.to] = (cells[at.to] & ~(mask << at.to_band)) | (cells[at.from] >> at.from_band & mask) << at.to_band;
    }
}

/* Outwards, so that a halo deeper than the board is wide goes round more than once. */
static void fill_deep_sides(uint8_t *row, int width, int depth, bool wraps)
{
    if (!wraps)
        memset(row + width, 0, depth);
    for (int done = 0; wraps && done < depth; done += width) {
        int count = min_int(width, depth - done);
        memcpy(row + width + done, row, count);
        memcpy(row - done - count, row + width - count, count);
    }
}

static inline void fill_sides(const struct halo *halo, const struct planes *planes, int first_row, int end_row)
{
    const int width = planes->width, depth = halo->depth;
    const ptrdiff_t stride = planes->stride;
    uint8_t *row = planes_row(planes, first_row), *end = planes_row(planes, end_row);
    /* Kernels write whole vectors, and so spoil only the right side of a board with dead edges. */
    if (depth == 1 && halo->wraps)
        for (; row < end; row += stride) {
            row[-1] = row[width - 1];
            row[width] = row[0];
        }
    else if (depth == 1)
        for (; row < end; row += stride)
            row[width] = 0;
    else if (depth <= SHALLOW && width >= SHALLOW && halo->wraps)
        for (; row < end; row += stride) {
            memcpy(row - SHALLOW, row + width - SHALLOW, SHALLOW);
            memcpy(row + width, row, SHALLOW);
        }
    else
        for (; row < end; row += stride)
            fill_deep_sides(row, width, depth, halo->wraps);
}

void halo_fill_sides(const struct halo *halo, const struct planes *planes, int first_row, int end_row)
{
    fill_sides(halo, planes, first_row, end_row);
}

void halo_fill_rest(const struct halo *halo, const struct planes *planes)
{
    if (planes->is_banded) {
        halo->kernel->join(planes, halo->wraps);
        fill_sides(halo, planes, -1, 0);
        fill_sides(halo, planes, planes->last_row + 1, planes->rows + 1);
    } else if (halo->wraps) {
        for (int i = 0, depth = halo->depth, height = planes->height; i < depth; i++) {
            size_t bytes = planes->width + 2 * depth;
            memcpy(planes_row(planes, height + i) - depth, planes_row(planes, i) - depth, bytes);
            memcpy(planes_row(planes, -1 - i) - depth, planes_row(planes, height - 1 - i) - depth, bytes);
        }
    }
    if (halo->links)
        follow_links(halo, planes);
}
