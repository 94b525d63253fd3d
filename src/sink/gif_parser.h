/* Cuts runs of pixels into LZW codes. */
#pragma once

#include "base/buffer.h"
#include "sink/gif_runs.h"

struct parser;

/* Runs that follow on from the last call's. */
struct passage {
    const struct pixel_run *next; /* the first with pixels left; the parser moves it on */
    const struct pixel_run *stop; /* no code that reaches this run is written yet, since the run may grow */
    /* From `periodic` to `stop`, the runs repeat after period_runs, which are period_px long. */
    const struct pixel_run *periodic;
    int period_runs;
    uint32_t period_px;
};

/* The runs must end with one whose index is `index_count`. */
struct parser *parser_create(int index_count, int index_bits, struct lifegen_error *error);
void parser_free(struct parser *parser);

/* A rough count of the frame's runs is enough. A failure to grow `codes` shows in the buffer. */
void parser_begin(struct parser *parser, int cell_px, int64_t expected_runs, struct buffer *codes);
void parser_advance(struct parser *parser, struct passage *passage);
void parser_end(struct parser *parser, struct passage *passage);
