/* What an engine provides; universe.h says what each function means. An engine's struct starts with a
 * struct universe, and its step keeps `generation` up to date. */
#pragma once

#include "universe/universe.h"

struct engine_type {
    /* `model` is the common part, to be copied. */
    struct universe *(*create)(const struct universe *model, struct lifegen_error *error);
    struct universe *(*clone)(struct universe *universe, struct lifegen_error *error);
    void (*free)(struct universe *universe);

    bool (*add_runs)(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error);
    /* The reverse of `read`; cells of state 0 leave what is there. */
    bool (*add_window)(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error);

    bool (*step)(struct universe *universe, int64_t generations, struct lifegen_error *error);

    /* An engine that keeps its cells in another universe may name that one here, in place of the next six. */
    struct universe *(*holder)(struct universe *universe);
    bool (*population)(struct universe *universe, cell_count *population, struct lifegen_error *error);
    bool (*bounds)(struct universe *universe, struct rect *bounds, struct lifegen_error *error);
    bool (*census)(struct universe *universe, struct census *census, struct lifegen_error *error);
    bool (*read)(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                 struct lifegen_error *error);
    bool (*read_blocks)(struct universe *universe, struct rect blocks, int shift, float *populations,
                        struct lifegen_error *error);
    bool (*visit)(struct universe *universe, struct rect window, struct run_visitor visitor,
                  struct lifegen_error *error);

    /* Shortcuts, which may be NULL: universe.c then does the same through the functions above. */
    /* About this many cells are about to be added, all over this area. */
    bool (*expect)(struct universe *universe, struct rect area, cell_count population, struct lifegen_error *error);
    bool (*add_tree)(struct universe *universe, const struct quadtree *tree, struct lifegen_error *error);
    bool (*export_tree)(struct universe *universe, struct quadtree *tree, struct lifegen_error *error);
    /* Every cell, with no shift, for two universes of this engine. */
    bool (*identical)(struct universe *a, struct universe *b, bool *identical, struct lifegen_error *error);
};

extern const struct engine_type board_engine;        /* a bounded grid */
extern const struct engine_type spacetime_engine;    /* an elementary rule on a bounded grid: a row a generation */
extern const struct engine_type growing_engine;      /* a board that follows its pattern, for long ranges */
extern const struct engine_type sparse_start_engine; /* a large bounded grid: tiles, then a board once it is busy */
extern const struct engine_type tiles_engine;
extern const struct engine_type hashlife_engine;
extern const struct engine_type adaptive_engine; /* tiles or HashLife, whichever is faster at the time */

/* universe_equal without the engine's shortcut. */
bool universe_compare_cells(struct universe *a, struct universe *b, struct rect window, int64_t dx, int64_t dy,
                            bool *equal, struct lifegen_error *error);
