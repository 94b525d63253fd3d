/* What the files that step a board share. Generations alternate between two buffers, and a pass, of one or more of
 * them, is cut into slabs of rows for the threads. */
#pragma once

#include "base/crew.h"
#include "universe/board.h"
#include "universe/board_halo.h"

/* In bytes of Life, of which a core does ten to fifty million in a millisecond. */
enum { THREAD_WORK = 96 << 10, POLL_WORK = 1 << 24, MAX_SLAB_WORK = INT32_MAX };

struct stepper {
    struct board *board;
    struct halo halo;
    int threads;
    struct crew *crew;           /* hired by the first pass that has work for it */
    int64_t work, unpolled_work; /* the first is of a generation of the whole board */
    int max_depth;               /* generations a pass */
    int max_slabs;
    bool (*advance)(struct stepper *stepper); /* runs the pass */

    /* On bits. */
    struct circuit circuits[2];
    struct narrow_rows narrow;
    int block_rows;

    /* On bytes, for the range kernel. */
    struct range_rule range;
    const struct range_kernel *range_kernel;
    uint8_t *scratch;
    size_t scratch_bytes_each;
    struct rect spare_bounds; /* of the cells in the board's `spare` */

    /* The pass under way. Its generation g is in buffers[g % 2]. */
    struct planes buffers[2];
    struct rect window;       /* on bytes: the cells to be written */
    struct row_span occupied; /* likewise: the rows, the halo's among them, that may hold cells */
    int depth, slab_count;
    struct lifegen_error *error;
};

/* Each sets `advance`, `max_depth` and `max_slabs`. */
void bits_prepare(struct stepper *stepper);
bool bytes_prepare(struct stepper *stepper, struct lifegen_error *error);

/* As many slabs as keep each thread busy and each slab brief, but none under `least_rows`. */
int stepper_count_slabs(const struct stepper *stepper, int least_rows);

/* Runs the task for each slab of the pass. It should end with stepper_poll. */
bool stepper_share_out(struct stepper *stepper, crew_task *task);
bool stepper_poll(const struct stepper *stepper, int worker);
