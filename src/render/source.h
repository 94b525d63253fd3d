/* Where the tones of cells come from. */
#pragma once

#include "analysis/history.h"

struct source {
    struct universe *universe;
    const struct history *history; /* NULL if tones are states */
};

/* Cells are read in strips of about this many bytes, which stay in the cache. */
enum { STRIP_BYTES = 1 << 18 };

static inline bool source_read(struct source source, struct rect cells, uint8_t *tones, size_t stride,
                               struct lifegen_error *error)
{
    if (!source.history)
        return universe_read(source.universe, cells, tones, stride, error);
    history_read(source.history, cells, tones, stride);
    return true;
}
