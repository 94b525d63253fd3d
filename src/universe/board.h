/* A bounded grid, stored whole. The space-time engine keeps its picture in one too. */
#pragma once

#include "kernel/bands.h"
#include "kernel/range.h"
#include "universe/engine.h"

enum { BOARD_MAX_SIDE = 1 << 24 };

struct board {
    struct universe universe;
    const struct plane_kernel *kernel;
    int halo; /* its depth in cells */

    struct planes planes;
    uint8_t *spare; /* where the next generation goes: the same shape */
    uint8_t *memory;
    uint8_t *columns; /* scratch, a byte a column */

    uint8_t *seen; /* which cells the last census found, or NULL */
    struct census last_census;

    struct stepper *stepper; /* made by the first step */
    bool has_stepped; /* since cells were added, so the side halos are filled and `spare` is the generation before */

    bool knows_bounds; /* a long range finds them as it steps */
    struct rect bounds;

    int newest_row, last_given_row; /* space-time only */
    int unseen_rows;                /* likewise: how many, up to the newest, may have changed since the last census */
};

static inline struct board *as_board(struct universe *universe)
{
    return (struct board *)universe;
}

/* Refuses a board past the limits, without making it. */
bool board_check_size(const struct universe *model, struct lifegen_error *error);

/* The engine's functions, shared with the space-time engine. */
struct universe *board_create(const struct universe *model, struct lifegen_error *error);
struct universe *board_clone(struct universe *universe, struct lifegen_error *error);
void board_free(struct universe *universe);
bool board_add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error);
bool board_add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                      struct lifegen_error *error);
bool board_step(struct universe *universe, int64_t generations, struct lifegen_error *error);
bool board_population(struct universe *universe, cell_count *population, struct lifegen_error *error);
bool board_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error);
bool board_census(struct universe *universe, struct census *census, struct lifegen_error *error);
bool board_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                struct lifegen_error *error);
bool board_read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                       struct lifegen_error *error);
bool board_visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                 struct lifegen_error *error);
bool board_identical(struct universe *a, struct universe *b, bool *identical, struct lifegen_error *error);

/* The same for a board that covers `frame` of some larger grid, in that grid's coordinates. */
void board_add_runs_at(struct board *board, struct rect frame, const struct run *runs, size_t count);
void board_read_at(struct board *board, struct rect frame, struct rect window, uint8_t *states, size_t stride);
bool board_read_blocks_at(struct board *board, struct rect frame, struct rect blocks, int shift, float *populations,
                          struct lifegen_error *error);
bool board_visit_at(struct board *board, struct rect frame, struct rect window, struct run_visitor visitor,
                    struct lifegen_error *error);

/* board_step without its search for a cycle. */
bool board_run(struct universe *universe, int64_t generations, struct lifegen_error *error);

/* On bytes: surveys the rows that the area lies in, and brings them up to date in `seen`. */
struct survey board_survey_rows(struct board *board, struct rect area);

/* Makes `seen`, empty. */
bool board_start_census(struct board *board, struct lifegen_error *error);

void stepper_free(struct stepper *stepper);
