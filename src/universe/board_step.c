/* Stepping a board in passes. board_bits.c and board_bytes.c say what a pass does. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/board_cycle.h"
#include "universe/board_stepper.h"

/* Roughly how many times as long as Life a byte of the board takes. */
static int cost_of(const struct rule *rule)
{
    if (rule->family == RULE_TOTALISTIC)
        return 1 + age_plane_count(rule->states);
    if (rule->family == RULE_MAP || rule->family == RULE_TREE)
        return rule->family == RULE_MAP ? 16 : 64;
    int passes = rule->family == RULE_CYCLIC ? min_int(rule->states, rule->range) : 1;
    return passes * (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR ? 6 + rule->range : 6);
}

int stepper_count_slabs(const struct stepper *stepper, int least_rows)
{
    int64_t threads = stepper->threads;
    int64_t rounds = ceiling_divide(stepper->work * stepper->max_depth, threads * MAX_SLAB_WORK);
    return (int)max_int64(1, min_int64(threads * rounds, stepper->board->planes.rows / least_rows));
}

bool stepper_share_out(struct stepper *stepper, crew_task *task)
{
    int workers = min_int(stepper->threads, stepper->max_slabs);
    if (workers > 1 && stepper->slab_count > 1)
        return (stepper->crew || (stepper->crew = crew_create(workers, stepper->error))) &&
               crew_run(stepper->crew, task, stepper, stepper->slab_count);
    for (int slab = 0; slab < stepper->slab_count; slab++)
        if (!task(stepper, slab, 0))
            return false;
    return true;
}

bool stepper_poll(const struct stepper *stepper, int worker)
{
    const struct universe *universe = &stepper->board->universe;
    return worker || stepper->work * stepper->depth < POLL_WORK ||
           host_poll(universe->host, universe->generation, stepper->error);
}

static bool prepare_stepper(struct board *board, struct lifegen_error *error)
{
    const struct host *host = board->universe.host;
    const struct planes *planes = &board->planes;
    struct stepper *stepper = board->stepper = allocate(1, sizeof *stepper, error);
    if (!stepper || !halo_prepare(&stepper->halo, &board->universe.grid, planes, board->halo, host->cpu, error))
        return false;
    stepper->board = board;
    stepper->buffers[0] = stepper->buffers[1] = *planes;
    stepper->work = (int64_t)planes->rows * planes->stride * cost_of(board->universe.rule);
    stepper->threads = (int)max_int64(1, min_int64(host->threads, stepper->work / THREAD_WORK));
    if (!planes->is_banded)
        return bytes_prepare(stepper, error);
    bits_prepare(stepper);
    return true;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    crew_free(stepper->crew);
    free(stepper->halo.links);
    free(stepper->scratch);
    free(stepper);
}

static bool run_pass(struct stepper *stepper, int depth)
{
    struct board *board = stepper->board;
    stepper->depth = depth;
    stepper->buffers[0].cells = board->planes.cells;
    stepper->buffers[1].cells = board->spare;
    if (!stepper->advance(stepper))
        return false;
    board->planes.cells = stepper->buffers[depth & 1].cells;
    board->spare = stepper->buffers[~depth & 1].cells;
    board->universe.generation += depth;
    board->has_stepped = true;
    return true;
}

bool board_run(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    if (!board->stepper && !prepare_stepper(board, error))
        return false;
    struct stepper *stepper = board->stepper;
    stepper->error = error;
    if (!board->has_stepped)
        halo_fill_sides(&stepper->halo, &board->planes, 0, board->planes.rows);
    for (; generations > 0; generations -= stepper->depth) {
        if (!run_pass(stepper, (int)min_int64(generations, stepper->max_depth)))
            return false;
        stepper->unpolled_work += stepper->work * stepper->depth;
        if (stepper->unpolled_work < POLL_WORK)
            continue;
        stepper->unpolled_work = 0;
        if (!host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

bool board_step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return cycle_step(universe, generations, board_run, CYCLE_CHECK_GENERATIONS, error);
}
