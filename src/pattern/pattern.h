/* A pattern: cells, and what its file said about them. A zeroed pattern is empty. */
#pragma once

#include "base/output.h"
#include "pattern/packed_runs.h"
#include "rule/rule.h"

enum {
    PATTERN_MAX_BYTES = 256 << 20, /* of a file, before and after decompression */
    PATTERN_MAX_RUN = 2000000000,  /* live cells under one count in RLE */
    PATTERN_MAX_PIXELS = 1 << 26,
    PATTERN_MAX_LISTED_CELLS = 1 << 30, /* of a tree that is written as rows */
    PATTERN_MAX_TURNED_CELLS = 1 << 26, /* of runs that are given a quarter turn */
};

struct pattern {
    /* The cells are in `tree` if that has nodes, else in `runs`, which never overlap. */
    struct packed_runs runs;
    struct quadtree tree;

    /* Set by pattern_measure. */
    struct rect bounds;
    cell_count population;
    int highest_state;

    char *name;      /* printable: the file's own name for it, else the base name without extension; may be NULL */
    char *rule_text; /* with its grid suffix, if any; NULL if the file names no rule */
    int64_t generation;
    bool has_position;                       /* the coordinates are Golly's own, not just counted from a corner */
    int64_t declared_width, declared_height; /* from a header, for centring; 0 if there is none */

    char *file;          /* the path it was read from, or NULL */
    uint32_t source_crc; /* of the bytes read */

    /* For errors found after reading. A line is 0 where there is none. */
    char *label;
    int rule_line, highest_state_line;
};

enum transform {
    TRANSFORM_NONE,
    TRANSFORM_ROT90,
    TRANSFORM_ROT180,
    TRANSFORM_ROT270,
    TRANSFORM_FLIPX,
    TRANSFORM_FLIPY
};

/* `source` is a file, "-" for standard input, a built-in name, an apgcode or RLE text. The result is measured. */
bool pattern_load(const char *source, struct pattern *pattern, struct lifegen_error *error);

/* Reads a file's bytes, in any format, gzipped or not. `label` names them in errors. */
bool pattern_parse(const void *bytes, size_t size, const char *label, struct pattern *pattern,
                   struct lifegen_error *error);

/* The pattern's own rule (Life if it names none) and grid. Errors name the file and line. */
struct rule *pattern_parse_rule(const struct pattern *pattern, const struct rule_search *search, struct grid *grid,
                                struct lifegen_error *error);

/* Refuses a state that the rule does not have, naming the file and line. */
bool pattern_check_states(const struct pattern *pattern, const struct rule *rule, struct lifegen_error *error);

bool pattern_add_runs(struct pattern *pattern, const struct run *runs, size_t count, struct lifegen_error *error);
bool pattern_measure(struct pattern *pattern, struct lifegen_error *error);
bool pattern_visit(const struct pattern *pattern, struct run_visitor visitor, struct lifegen_error *error);

/* In row order. The pattern must be measured. */
bool pattern_visit_rows(const struct pattern *pattern, struct run_visitor visitor, struct lifegen_error *error);

/* Turns the pattern, then puts the top-left corner of its bounds at (left, top). */
bool pattern_place(struct pattern *pattern, enum transform transform, int64_t left, int64_t top,
                   struct lifegen_error *error);

/* Moves it to where Golly puts it, in the grid's coordinates. One that does not fit is an error naming both sizes. */
bool pattern_place_on_grid(struct pattern *pattern, const struct grid *grid, struct lifegen_error *error);

/* Leaves it zeroed. */
void pattern_free(struct pattern *pattern);

enum pattern_format { PATTERN_RLE, PATTERN_CELLS, PATTERN_MACROCELL };

/* Writes a pattern that is in the grid's coordinates. Macrocell needs a tree, and may add nodes to it. */
bool pattern_write(struct pattern *pattern, const struct rule *rule, const struct grid *grid,
                   enum pattern_format format, bool gzipped, struct output *output, struct lifegen_error *error);

/* The cells alone, cropped, as one line of RLE that ends in '!'. */
bool pattern_append_inline(struct buffer *buffer, const struct pattern *pattern, struct lifegen_error *error);

struct catalogue_entry {
    const char *name;
    const char *description;
    const char *rle;
};

/* The built-in patterns. Ends with a NULL name. */
extern const struct catalogue_entry pattern_catalogue[];
