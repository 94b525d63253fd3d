/* The last generation as a pattern file. */
#include "base/text.h"
#include "sink/sink.h"

static bool save(struct sink *sink, struct universe *last, enum pattern_format format, struct lifegen_error *error)
{
    bool gzipped = text_ends_with(sink->destination->type->extension, ".gz");
    struct pattern pattern = {0};
    bool saved = universe_export(last, format == PATTERN_MACROCELL, &pattern, error) &&
                 pattern_write(&pattern, last->rule, &last->grid, format, gzipped, sink->output, error);
    pattern_free(&pattern);
    return saved;
}

static bool save_rle(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    return save(sink, last, PATTERN_RLE, error);
}

static bool save_cells(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    return save(sink, last, PATTERN_CELLS, error);
}

static bool save_macrocell(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    return save(sink, last, PATTERN_MACROCELL, error);
}

const struct sink_type rle_sink = {
    .extension = "rle",
    .description = "the last generation as RLE, with its rule, grid and position",
    .finish = save_rle,
};

const struct sink_type cells_sink = {
    .extension = "cells",
    .description = "the last generation as plain text, cells only",
    .finish = save_cells,
};

const struct sink_type macrocell_sink = {
    .extension = "mc",
    .description = "the last generation as a macrocell tree, for huge patterns",
    .finish = save_macrocell,
};

const struct sink_type gzipped_rle_sink = {
    .extension = "rle.gz",
    .description = "RLE, gzipped",
    .finish = save_rle,
};

const struct sink_type gzipped_cells_sink = {
    .extension = "cells.gz",
    .description = "plain text, gzipped",
    .finish = save_cells,
};

const struct sink_type gzipped_macrocell_sink = {
    .extension = "mc.gz",
    .description = "macrocell, gzipped",
    .finish = save_macrocell,
};
