/* A frame in two colours as the few places that are not empty ground, both now and in the frame before. */
#pragma once

#include "render/frame.h"

enum mark_kind {
    MARK_DIED = 1,
    MARK_LIVE,     /* a whole run of live pixels, of which some are new */
    MARK_SURVIVED, /* one of which none is */
    MARK_END,      /* it starts after the last pixel, and never ends */
};

/* Pixels count on from row to row. */
struct mark {
    int64_t start, end;
    enum mark_kind kind;
};

/* Zeroed at first, and reusable. */
struct marks {
    struct mark *items; /* in order, and then a MARK_END */
    size_t count, capacity;

    struct mark *of_rows; /* those of each distinct row, from its own start */
    size_t row_mark_count, row_mark_capacity;
    struct row_marks *rows;
    size_t row_capacity;
};

/* The rows go in GIF's interlaced order, which puts half of a pattern's rows last, when LZW's strings are longest.
 * The area starts at a cell's edge, in both frames. Past `most` marks it stops, and only `count` is set. */
bool marks_find(struct marks *marks, const struct frame *frame, const struct frame *previous, struct rect area,
                size_t most, struct lifegen_error *error);

void marks_free(struct marks *marks);
