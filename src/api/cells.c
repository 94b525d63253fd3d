/* Stepping and reading cells. */
#include "api/handle.h"

bool lifegen_step(struct lifegen *life, int64_t generations, struct lifegen_error *error)
{
    if (!handle_check_loaded(life, error))
        return false;
    int64_t generation = life->universe->generation;
    if (generations < 0 || generations > COORDINATE_LIMIT - generation)
        return fail_input(error, "cannot step back, or past the last generation that can be counted");
    life->job.stage = (struct job_stage){"running", generation, generations, 0, 0};
    bool has_stepped = host_poll(&life->host, generation, error) && universe_step(life->universe, generations, error);
    if (!has_stepped) {
        universe_free(life->universe);
        life->universe = NULL;
    }
    return handle_end_work(life, has_stepped, error);
}

int64_t lifegen_generation(const struct lifegen *life)
{
    return life->universe ? life->universe->generation : -1;
}

bool lifegen_population(struct lifegen *life, uint64_t *population, struct lifegen_error *error)
{
    cell_count count;
    if (!handle_check_loaded(life, error) || !universe_population(life->universe, &count, error))
        return false;
    *population = (uint64_t)count;
    return count <= UINT64_MAX || fail_run(error, "the population, %s, is past 64 bits", count_to_text(count).digits);
}

bool lifegen_bounds(struct lifegen *life, struct lifegen_area *bounds, struct lifegen_error *error)
{
    struct rect rect;
    if (!handle_check_loaded(life, error) || !universe_bounds(life->universe, &rect, error))
        return false;
    *bounds = (struct lifegen_area){rect.left, rect.top, rect_width(rect), rect_height(rect)};
    return true;
}

static bool span_is_valid(int64_t first, uint64_t length)
{
    return first >= -COORDINATE_LIMIT && length <= INT32_MAX && first <= COORDINATE_LIMIT - (int64_t)length;
}

bool lifegen_read_cells(struct lifegen *life, struct lifegen_area area, uint8_t *states, struct lifegen_error *error)
{
    if (!span_is_valid(area.x, area.width) || !span_is_valid(area.y, area.height))
        return fail_input(error, "the area is too large or too far out to read");
    struct rect window = {area.x, area.y, area.x + (int64_t)area.width, area.y + (int64_t)area.height};
    return handle_check_loaded(life, error) &&
           (rect_is_empty(window) || universe_read(life->universe, window, states, area.width, error));
}
