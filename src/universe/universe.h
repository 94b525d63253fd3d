/* Cells under a rule. A universe knows nothing of colours or files, and every engine gives the same answers.
 * Coordinates are those of grid_area. One thread at a time uses a universe, even to read it, and on an unbounded
 * grid that goes for a universe and its clones together. */
#pragma once

#include "base/host.h"
#include "pattern/pattern.h"
#include "pattern/soup.h"
#include "rule/rule.h"

enum engine { ENGINE_AUTO, ENGINE_BOARD, ENGINE_TILES, ENGINE_HASHLIFE };

/* The part that callers may read. The rule and the host outlive the universe and its clones. */
struct universe {
    const struct engine_type *type;
    const struct rule *rule;
    const struct host *host;
    struct grid grid;
    int64_t generation;
    int64_t planned_generation; /* a caller may set it to where the run will end, which helps to choose an engine */
};

struct census {
    int64_t generation;
    cell_count population; /* cells not in state 0 */
    cell_count births, deaths;
    struct rect bounds; /* all zero when nothing lives */
};

/* Empty. Refuses an engine that cannot run this rule or grid, and a board past the limits. */
struct universe *universe_create(enum engine engine, const struct rule *rule, const struct grid *grid,
                                 int64_t generation, const struct host *host, struct lifegen_error *error);
struct universe *universe_clone(struct universe *universe, struct lifegen_error *error);
void universe_free(struct universe *universe);

/* Both lay cells over what is there, inside the grid. A soup fills its area in row order. */
bool universe_add_pattern(struct universe *universe, const struct pattern *pattern, struct lifegen_error *error);
bool universe_add_soup(struct universe *universe, const struct soup_recipe *recipe, struct rect area,
                       struct lifegen_error *error);

/* After a failure the universe can only be freed. */
bool universe_step(struct universe *universe, int64_t generations, struct lifegen_error *error);

bool universe_population(struct universe *universe, cell_count *population, struct lifegen_error *error);
bool universe_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error);

/* Births and deaths are since the last census of this universe, and 0 in its first. */
bool universe_census(struct universe *universe, struct census *census, struct lifegen_error *error);

/* A state for each cell of the window, in row order, `stride` apart; 0 outside the grid. */
bool universe_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                   struct lifegen_error *error);

/* The population of each block of the window, as the nearest float, in row order. Block (x, y) is the square of side
 * 2^shift whose top-left cell is (x, y) times that side. HashLife's cost follows the blocks, not the cells. */
bool universe_read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                          struct lifegen_error *error);

/* The live cells inside the window, in no particular order. */
bool universe_visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                    struct lifegen_error *error);

/* Whether each cell (x, y) of the window in `a` equals (x + dx, y + dy) in `b`, a clone or a relative of one.
 * With RECT_EVERYWHERE and no shift it is as quick as the engine can make it. */
bool universe_equal(struct universe *a, struct universe *b, struct rect window, int64_t dx, int64_t dy, bool *equal,
                    struct lifegen_error *error);

/* Fills an empty pattern with the cells and the generation, measured: as a tree if asked, else as suits the engine. */
bool universe_export(struct universe *universe, bool as_tree, struct pattern *pattern, struct lifegen_error *error);
