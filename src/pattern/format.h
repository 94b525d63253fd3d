/* A pattern format: one file that defines a struct reader, and one row in the table of load.c. */
#pragma once

#include "base/span.h"
#include "pattern/pattern.h"

struct reading {
    struct lines lines; /* an error is reported at `lines.blamed` */
    struct pattern *pattern;
    const char *rule_place, *highest_state_place;
};

struct reader {
    /* `first` is the first line that is not blank, trimmed. */
    bool (*recognises)(struct lines lines, struct span first);
    bool (*read)(struct reading *reading, struct lifegen_error *error);
};

extern const struct reader macrocell_reader, mcell_reader, rle_reader, life105_reader, life106_reader, apgcode_reader,
    digits_reader, plaintext_reader, bare_rle_reader;

bool image_recognises(struct span bytes);
bool image_read(struct span bytes, struct pattern *pattern, struct lifegen_error *error);

/* The first line that is neither blank nor a # comment. */
bool first_data_line(struct lines lines, struct span *line);

/* The first name stands, and the last rule. */
bool reading_set_name(struct reading *reading, struct span name, struct lifegen_error *error);
bool reading_set_rule(struct reading *reading, struct span rule, struct lifegen_error *error);
bool reading_set_generation(struct reading *reading, struct span number, struct lifegen_error *error);

/* Call it for every state above 1, with the place where that is written. */
void reading_note_state(struct reading *reading, int state, const char *place);

/* One cell in state 1. */
bool pattern_add_cell(struct pattern *pattern, int64_t x, int64_t y, struct lifegen_error *error);

/* For formats that may give a cell twice: keeps one of each. */
bool pattern_merge_runs(struct pattern *pattern, struct lifegen_error *error);

/* Quotes the whole character that `text` starts with. */
bool fail_unexpected(struct span text, const char *expected, struct lifegen_error *error);

/* Run-length cells, which MCell shares with RLE. They arrive as the ends of lines, and a count may
 * continue on the next. */
struct run_decoder {
    char first_prefix; /* the letter that adds 24 to a state: 'p' in RLE, 'a' in MCell */
    int64_t left, x, y;
    int64_t count;
    bool has_count;
    char prefix;
    bool has_ended; /* at a '!' */
};

bool run_decoder_feed(struct run_decoder *decoder, struct span cells, struct reading *reading,
                      struct lifegen_error *error);
bool run_decoder_finish(struct run_decoder *decoder, struct reading *reading, struct lifegen_error *error);
