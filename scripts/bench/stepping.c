/* Prints the seconds that stepping a soup takes, without making or reading it.
 *
 *     stepping RULE:GRID GENERATIONS THREADS [GENERATIONS_A_CALL]
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "universe/board_cycle.h"

static bool time_steps(struct universe *universe, int64_t generations, int64_t step, struct lifegen_error *error)
{
    int states = universe->rule->family >= RULE_CYCLIC ? universe->rule->states : 2;
    struct soup_recipe recipe = {.seed = 7, .density = 1 - 1.0 / states, .states = states};
    if (!universe_add_soup(universe, &recipe, grid_area(&universe->grid), error))
        return false;
    /* A longer step would skip generations once the soup had settled. */
    step = min_int64(step, CYCLE_LEAST_CHECKS * CYCLE_CHECK_GENERATIONS);
    double start = clock_seconds();
    while (universe->generation < generations)
        if (!universe_step(universe, min_int64(step, generations - universe->generation), error))
            return false;
    printf("%.6f\n", clock_seconds() - start);
    return true;
}

int main(int count, char **arguments)
{
    if (count < 4) {
        fputs("usage: stepping RULE:GRID GENERATIONS THREADS [GENERATIONS_A_CALL]\n", stderr);
        return 2;
    }
    struct host host = host_default();
    host.threads = (int)strtol(arguments[3], NULL, 10);
    int64_t generations = strtoll(arguments[2], NULL, 10),
            step = count > 4 ? strtoll(arguments[4], NULL, 10) : generations;
    struct lifegen_error error;
    struct grid grid;
    struct rule *rule = rule_parse(arguments[1], NULL, &grid, &error);
    struct universe *universe = rule ? universe_create(ENGINE_AUTO, rule, &grid, 0, &host, &error) : NULL;
    bool succeeded = universe && time_steps(universe, generations, step, &error);
    if (!succeeded)
        fprintf(stderr, "stepping: %s\n", error.message);
    universe_free(universe);
    rule_free(rule);
    return !succeeded;
}
