/* Every kernel, at every level that this CPU has, against the plain stepper. */
#include "base/memory.h"
#include "kernel/circuit.h"
#include "support/check.h"
#include "support/plain.h"

/* Round each vector's width, and each way that rows fall into bands. */
static const int WIDTHS[] = {1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 62, 63, 64, 65, 95, 96, 97, 127, 128, 129, 193};

static struct grid random_grid(int width, int height, uint64_t *seed)
{
    struct grid grid = {.edge = EDGE_DEAD + random_below(seed, 5), .width = width, .height = height};
    bool along_x = random_below(seed, 2);
    int64_t *shift = along_x ? &grid.shift_x : &grid.shift_y, side = along_x ? width : height;
    if (grid.edge == EDGE_SPHERE)
        grid.width = grid.height = min_int(width, 70);
    if (grid.edge == EDGE_TORUS && !random_below(seed, 3))
        *shift = random_below(seed, (int)(2 * side - 1)) - (side - 1);
    if (grid.edge == EDGE_KLEIN) {
        grid.mirrors_x = along_x;
        *shift = side % 2 ? 0 : random_below(seed, 2);
    }
    return grid;
}

/* Steps of each length in turn, up to a 0. Frees the rule. */
static void check_steps(struct rule *rule, struct grid grid, int threads, const int *steps, uint64_t *seed)
{
    struct lifegen_error error;
    struct host hosts[CPU_AVX512 + 1];
    struct universe *boards[CPU_AVX512 + 1];
    int levels = machine_cpu_level() + 1;
    struct plain plain = plain_create(rule, grid);
    plain.generation = random_below(seed, 4);
    plain_scatter(&plain, grid_area(&grid), 20 + random_below(seed, 60), seed);
    for (int level = 0; level < levels; level++) {
        hosts[level] = (struct host){.threads = threads, .cpu = level, .max_memory_bytes = 1 << 30};
        boards[level] = universe_create(ENGINE_BOARD, rule, &grid, plain.generation, &hosts[level], &error);
        assert_succeeds(boards[level]);
        plain_copy_to(&plain, boards[level], 0, 0);
    }
    for (; *steps; steps++) {
        plain_step(&plain, *steps);
        for (int level = 0; level < levels; level++) {
            assert_succeeds(universe_step(boards[level], *steps, &error));
            assert_matches_plain(boards[level], &plain, 0, 0);
        }
    }
    for (int level = 0; level < levels; level++)
        universe_free(boards[level]);
    free(plain.cells);
    rule_free(rule);
}

static void check_family(enum rule_family family, int max_range, int rounds)
{
    uint64_t seed = 100 * family + max_range;
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
            struct grid grid = random_grid(WIDTHS[i], 1 + random_below(&seed, round % 2 ? 10 : 66), &seed);
            check_steps(random_rule(family, max_range, &seed), grid, 1, (int[]){1, 3, 0}, &seed);
        }
}

TEST(random_totalistic_rules)
{
    check_family(RULE_TOTALISTIC, 1, 40);
}

TEST(random_map_rules)
{
    check_family(RULE_MAP, 1, 16);
}

/* The circuit is fitted to each rule, so every arrangement must be within its reach. */
TEST(each_isotropic_arrangement_alone)
{
    const char *const letters[] = {"", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""};
    uint64_t seed = 5;
    for (int count = 1; count < 8; count++)
        for (const char *letter = letters[count]; *letter; letter++)
            check_steps(rule_from("B%d%c/S0%d-%c8", count, *letter, count, *letter),
                        (struct grid){.edge = EDGE_TORUS, .width = 90, .height = 90}, 1, (int[]){1, 0}, &seed);
}

TEST(random_trees)
{
    check_family(RULE_TREE, 1, 16);
}

TEST(random_larger_rules)
{
    check_family(RULE_LARGER, 3, 10);
    check_family(RULE_LARGER, 12, 2);
}

TEST(random_cyclic_rules)
{
    check_family(RULE_CYCLIC, 2, 10);
    check_family(RULE_CYCLIC, 12, 2);
}

TEST(counts_past_16_bits)
{
    uint64_t seed = 1;
    for (const char *shape = "MNC"; *shape; shape++)
        for (int low = 20000; low < 100000; low += 30000)
            check_steps(rule_from("R230,C0,M1,S%d..105000,B9..%d,N%c", low, low, *shape),
                        (struct grid){.edge = EDGE_TORUS, .width = 7, .height = 5}, 1, (int[]){1, 0}, &seed);
}

TEST(named_rules_have_circuits_of_their_own)
{
    uint64_t seed = 2;
    for (const struct rule_name *name = rule_names; name->name; name++) {
        struct rule *rule = rule_from("%s", name->name);
        if (rule->family == RULE_TOTALISTIC) {
            struct circuit circuit;
            circuit_prepare(&circuit, rule, 0);
            assert_true(circuit.kind < CIRCUIT_MOORE);
        }
        /* The narrower board has steppers of its own. */
        for (int width = 31; rule->family != RULE_ELEMENTARY && width < 200; width += 100)
            check_steps(rule_from("%s", name->name), (struct grid){.edge = EDGE_TORUS, .width = width, .height = 77}, 1,
                        (int[]){1, 4, 0}, &seed);
        rule_free(rule);
    }
}

TEST(passes_of_many_generations)
{
    uint64_t seed = 3;
    for (int i = 0; i < 16; i++) {
        struct grid grid = {.edge = i % 4 ? EDGE_TORUS : EDGE_DEAD, .width = 3 + i, .height = 1500 + 9 * i};
        check_steps(random_rule(i % 3 ? RULE_TOTALISTIC : RULE_MAP, 1, &seed), grid, 1 + i % 3, (int[]){2, 37, 0},
                    &seed);
    }
}

/* Too large for the plain stepper, so single generations, which it has judged, stand in for it. */
TEST(wide_passes_equal_single_generations)
{
    struct lifegen_error error;
    struct host host = host_default();
    const char *const texts[] = {"life", "B013/S25", "starwars", "life"};
    for (int i = 0; i < 4; i++) {
        struct rule *rule = rule_from("%s", texts[i]);
        struct grid grid = {.edge = i < 3 ? EDGE_TORUS : EDGE_DEAD, .width = 6144 + 2111 * i, .height = 1203 + 301 * i};
        host.threads = 1 + i;
        struct universe *deep = universe_create(ENGINE_BOARD, rule, &grid, 0, &host, &error);
        assert_succeeds(deep && universe_add_soup(deep, &(struct soup_recipe){i, 0.4, 2}, grid_area(&grid), &error));
        struct universe *single = universe_clone(deep, &error);
        assert_succeeds(single);
        assert_succeeds(universe_step(deep, 69, &error));
        while (single->generation < deep->generation)
            assert_succeeds(universe_step(single, 1, &error));
        bool equal;
        assert_succeeds(universe_equal(deep, single, RECT_EVERYWHERE, 0, 0, &equal, &error));
        assert_true(equal);
        universe_free(deep);
        universe_free(single);
        rule_free(rule);
    }
}

TEST(slabs_on_threads)
{
    uint64_t seed = 4;
    const enum rule_family families[] = {RULE_TOTALISTIC, RULE_MAP, RULE_LARGER, RULE_CYCLIC, RULE_TREE};
    for (int i = 0; i < 15; i++) {
        enum rule_family family = families[i % COUNT_OF(families)];
        struct grid grid = random_grid(1 + i, family == RULE_TOTALISTIC ? 13001 : 2003, &seed);
        check_steps(random_rule(family, 4, &seed), grid, 2 + i % 3, (int[]){1, family > RULE_MAP ? 2 : 19, 0}, &seed);
    }
}

/* Compiled variants that this CPU cannot run are reported as skipped, since every other test passes without them. */
TEST(every_instruction_set_is_tested)
{
#ifdef __x86_64__
    if (machine_cpu_level() < CPU_AVX512) {
        print_message("this CPU lacks %s, so those kernels are not tested\n",
                      machine_cpu_level() < CPU_AVX2 ? "AVX2 and AVX-512" : "AVX-512");
        skip();
    }
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_is_tested),
        cmocka_unit_test(random_totalistic_rules),
        cmocka_unit_test(random_map_rules),
        cmocka_unit_test(each_isotropic_arrangement_alone),
        cmocka_unit_test(random_trees),
        cmocka_unit_test(random_larger_rules),
        cmocka_unit_test(random_cyclic_rules),
        cmocka_unit_test(counts_past_16_bits),
        cmocka_unit_test(named_rules_have_circuits_of_their_own),
        cmocka_unit_test(passes_of_many_generations),
        cmocka_unit_test(wide_passes_equal_single_generations),
        cmocka_unit_test(slabs_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
