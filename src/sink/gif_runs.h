/* A row of a GIF frame as runs of one index, with what did not change left transparent. */
#pragma once

#include "render/frame.h"

struct pixel_run {
    uint32_t end; /* in pixels from the start of the area, counting on from row to row */
    uint32_t index;
};

/* Part of one row, of a band whose cells lie on the same grid in both frames. */
struct row_span {
    const uint8_t *now, *before; /* at the span's first pixel; `before` may be NULL */
    int width_px;
    int cell_px, first_cell_px; /* the first cell may be cut short, and so may the last */
};

/* The scratch space that spans of this width need. */
size_t gif_runs_scratch_bytes(int width_px);

/* Writes at least one run, no two neighbours alike, with `start` added to their ends, and returns how many. */
int gif_find_runs(const struct row_span *span, uint32_t transparent_index, uint32_t start, uint8_t *scratch,
                  struct pixel_run *runs);
