/* Tiles, HashLife and the adaptive engine against the plain stepper, on random rules of every family. */
#include "support/open.h"

#include "base/memory.h"
#include "universe/engine.h"

enum { GENERATIONS = 40, SOUP_SIDE = 45, SIDE = SOUP_SIDE + 2 * GENERATIONS + 2 };

static const enum rule_family families[] = {RULE_TOTALISTIC, RULE_MAP,  RULE_TOTALISTIC,
                                            RULE_CYCLIC,     RULE_TREE, RULE_ELEMENTARY};

/* The same cells in a plain board and in some universes. */
struct trial {
    uint64_t seed;
    struct plain plain;
    int64_t left, top;
    uint8_t *counted; /* the cells at the last census */
    struct universe *universes[3];
    int count;
};

static struct rect board_area(const struct trial *trial)
{
    return (struct rect){trial->left, trial->top, trial->left + trial->plain.grid.width,
                         trial->top + trial->plain.grid.height};
}

static uint8_t *cell_at(const struct trial *trial, uint8_t *cells, int64_t x, int64_t y)
{
    return &cells[(y - trial->top) * trial->plain.grid.width + (x - trial->left)];
}

static void check_census(struct trial *trial)
{
    struct lifegen_error error;
    struct census expected = plain_census(&trial->plain, trial->left, trial->top);
    size_t size = trial->plain.grid.width * trial->plain.grid.height;
    for (size_t i = 0; trial->counted && i < size; i++) {
        expected.births += !trial->counted[i] && trial->plain.cells[i];
        expected.deaths += trial->counted[i] && !trial->plain.cells[i];
    }
    for (int i = 0; i < trial->count; i++)
        assert_same_census(census_of(trial->universes[i]), expected);
    free(trial->counted);
    trial->counted = allocate(size, 1, &error);
    assert_succeeds(trial->counted);
    memcpy(trial->counted, trial->plain.cells, size);
}

static struct rect random_window(struct trial *trial)
{
    int width = trial->plain.grid.width, height = trial->plain.grid.height;
    int left = random_below(&trial->seed, width), top = random_below(&trial->seed, height);
    struct rect window = {left, top, left + 1 + random_below(&trial->seed, width - left),
                          top + 1 + random_below(&trial->seed, height - top)};
    return rect_moved(window, trial->left, trial->top);
}

struct visited {
    const struct trial *trial;
    struct rect window;
    uint8_t cells[SIDE * SIDE];
};

static bool note_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    (void)error;
    struct visited *visited = context;
    for (const struct run *run = runs; run < runs + count; run++) {
        assert_true(rect_contains(visited->window, (struct rect){run->x, run->y, run->x + run->length, run->y + 1}));
        for (uint32_t i = 0; i < run->length; i++)
            *cell_at(visited->trial, visited->cells, run->x + i, run->y) += run->state;
    }
    return true;
}

static void check_window(struct trial *trial, struct universe *universe)
{
    struct lifegen_error error;
    struct visited visited = {trial, random_window(trial), {0}};
    struct rect window = visited.window;
    uint8_t read[SIDE * SIDE];
    assert_succeeds(universe_visit(universe, window, (struct run_visitor){note_runs, &visited}, &error));
    assert_succeeds(universe_read(universe, window, cell_at(trial, read, window.left, window.top),
                                  trial->plain.grid.width, &error));
    for (int64_t y = window.top; y < window.bottom; y++) {
        const uint8_t *expected = cell_at(trial, trial->plain.cells, window.left, y);
        assert_memory_equal(cell_at(trial, visited.cells, window.left, y), expected, rect_width(window));
        assert_memory_equal(cell_at(trial, read, window.left, y), expected, rect_width(window));
    }
}

static void check_blocks(struct trial *trial, struct universe *universe)
{
    struct lifegen_error error;
    int shift = random_below(&trial->seed, 8) ? random_below(&trial->seed, 8) : random_below(&trial->seed, 63);
    struct rect window = random_window(trial), area = board_area(trial);
    struct rect blocks = {window.left >> shift, window.top >> shift, (window.right >> shift) + 1,
                          (window.bottom >> shift) + 1};
    static float expected[(SIDE + 1) * (SIDE + 1)], actual[COUNT_OF(expected)];
    size_t width = rect_width(blocks), bytes = width * rect_height(blocks) * sizeof(float);
    memset(expected, 0, bytes);
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++)
            if (*cell_at(trial, trial->plain.cells, x, y) &&
                rect_contains(blocks, rect_moved((struct rect){0, 0, 1, 1}, x >> shift, y >> shift)))
                expected[((y >> shift) - blocks.top) * width + ((x >> shift) - blocks.left)]++;
    assert_succeeds(universe_read_blocks(universe, blocks, shift, actual, &error));
    assert_memory_equal(actual, expected, bytes);
}

/* Lays a few cells over what is there, as a window in some universes and as runs in others. */
static void add_cells(struct trial *trial, struct rect area)
{
    struct lifegen_error error;
    struct plain extra = plain_create(trial->plain.rule, trial->plain.grid);
    plain_scatter(&extra, area, 5 + random_below(&trial->seed, 60), &trial->seed);
    static struct run runs[SIDE * SIDE];
    size_t count = 0;
    for (int64_t i = 0, width = extra.grid.width; i < width * extra.grid.height; i++) {
        if (!extra.cells[i])
            continue;
        trial->plain.cells[i] = extra.cells[i];
        if (i % width && extra.cells[i - 1] == extra.cells[i])
            runs[count - 1].length++;
        else
            runs[count++] = (struct run){trial->left + i % width, trial->top + i / width, 1, extra.cells[i]};
    }
    for (struct universe **universe = trial->universes; universe < trial->universes + trial->count; universe++)
        if (random_below(&trial->seed, 2))
            plain_copy_to(&extra, *universe, trial->left, trial->top);
        else
            assert_succeeds((*universe)->type->add_runs(*universe, runs, count, &error));
    free(extra.cells);
}

static void replace_with_clones(struct trial *trial)
{
    for (int i = 0; i < trial->count; i++) {
        struct universe *clone = clone_of(trial->universes[i]);
        assert_true(are_identical(clone, trial->universes[i]));
        step_by(trial->universes[i], 3);
        universe_free(trial->universes[i]);
        trial->universes[i] = clone;
    }
    free(trial->counted);
    trial->counted = NULL;
}

static void run_trial(struct trial *trial, struct rect soup)
{
    add_cells(trial, soup);
    for (int left = GENERATIONS, step; left; left -= step) {
        step = 1 + random_below(&trial->seed, min_int(left, 1 << 2 * random_below(&trial->seed, 4)));
        plain_step(&trial->plain, step);
        for (int i = 0; i < trial->count; i++) {
            step_by(trial->universes[i], step);
            assert_matches_plain(trial->universes[i], &trial->plain, trial->left, trial->top);
            check_window(trial, trial->universes[i]);
            check_blocks(trial, trial->universes[i]);
        }
        int choice = random_below(&trial->seed, 10);
        if (choice < 6)
            check_census(trial);
        else if (choice == 6)
            add_cells(trial, soup);
        else if (choice == 7)
            replace_with_clones(trial);
    }
    for (int i = 0; i < trial->count; i++)
        universe_free(trial->universes[i]);
    free(trial->plain.cells);
    free(trial->counted);
}

static struct host host_for(int number)
{
    struct host host = host_default();
    host.cpu = number / COUNT_OF(families) % (host.cpu + 1);
    return host;
}

static int64_t random_place(uint64_t *seed)
{
    const int64_t centres[] = {0, 0, 1000, -(INT64_C(1) << 40), COORDINATE_LIMIT - SIDE, SIDE - COORDINATE_LIMIT};
    return centres[random_below(seed, COUNT_OF(centres))] - random_below(seed, SIDE);
}

static void run_open_trial(const struct rule *rule, int number)
{
    struct lifegen_error error;
    struct host host = host_for(number);
    struct trial trial = {.seed = number, .plain = plain_create(rule, (struct grid){EDGE_DEAD, SIDE, SIDE, 0, 0, 0})};
    trial.left = random_place(&trial.seed);
    trial.top = random_place(&trial.seed);
    trial.plain.generation = random_below(&trial.seed, 4);
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        trial.universes[trial.count] =
            universe_create(engine, rule, &(struct grid){0}, trial.plain.generation, &host, &error);
        assert_succeeds(trial.universes[trial.count++]);
    }
    run_trial(&trial, rect_moved((struct rect){0, 0, SOUP_SIDE, SOUP_SIDE}, GENERATIONS + 1, GENERATIONS + 1));
}

static struct rule *random_open_rule(int number)
{
    for (uint64_t seed = number;;) {
        struct rule *rule = random_rule(families[number % COUNT_OF(families)], 1, &seed);
        if (rule_keeps_space_empty(rule))
            return rule;
        rule_free(rule);
    }
}

TEST(random_rules_match_the_plain_stepper)
{
    for (int number = 0; number < 120; number++) {
        struct rule *rule = random_open_rule(number);
        run_open_trial(rule, number);
        rule_free(rule);
    }
}

/* Most have circuits of their own, and unlike random rules they leave much of a soup at rest. */
TEST(named_rules_match_the_plain_stepper)
{
    for (int number = 0; rule_names[number].name; number++) {
        struct rule *rule = rule_from("%s", rule_names[number].name);
        for (int i = 0; i < 3 && rule->range == 1 && rule_keeps_space_empty(rule); i++)
            run_open_trial(rule, number + i * COUNT_OF(families));
        rule_free(rule);
    }
}

TEST(tubes_and_strips_match_the_plain_stepper)
{
    const int sizes[] = {1, 2, 3, 7, 8, 9, 16, 31, 32, 33, 34, 35, 37, 63, 64, 65, 70, 97, 100};
    for (int number = 0; number < 240; number++) {
        struct lifegen_error error;
        struct host host = host_for(number);
        struct rule *rule = number % 5 < 2 ? rule_from("Life") : random_open_rule(number);
        struct trial trial = {.seed = number, .count = 1};
        int size = sizes[number % COUNT_OF(sizes)];
        bool is_upright = random_below(&trial.seed, 2);
        enum edge edge = random_below(&trial.seed, 3) ? EDGE_TORUS : EDGE_DEAD;
        struct grid grid = {.edge = edge, .width = is_upright ? size : 0, .height = is_upright ? 0 : size};
        struct grid board = {.edge = edge, .width = is_upright ? size : SIDE, .height = is_upright ? SIDE : size};
        *(is_upright ? &trial.top : &trial.left) = random_place(&trial.seed);
        trial.plain = plain_create(rule, board);
        trial.universes[0] = universe_create(ENGINE_TILES, rule, &grid, 0, &host, &error);
        assert_succeeds(trial.universes[0]);
        /* Cells on one side alone must wake the tiles across the seam. */
        int from = number % 3 == 1 ? size / 2 : 0, to = number % 3 == 2 ? size / 2 + 1 : size;
        int start = GENERATIONS + 1, end = start + SOUP_SIDE;
        run_trial(&trial, is_upright ? (struct rect){from, start, to, end} : (struct rect){start, from, end, to});
        rule_free(rule);
    }
}

TEST(tiles_match_the_plain_stepper_on_a_bounded_grid)
{
    for (int number = 0; number < 300; number++) {
        struct lifegen_error error;
        struct host host = host_for(number);
        struct rule *rule = number % 6 == 5 ? rule_from("Life") : random_open_rule(number);
        struct trial trial = {.seed = number, .count = 1};
        struct grid grid = random_grid(1 + number % 100, 100, &trial.seed);
        trial.plain = plain_create(rule, grid);
        trial.universes[0] = tiles_engine.create(&(struct universe){.rule = rule, .host = &host, .grid = grid}, &error);
        assert_succeeds(trial.universes[0]);
        struct rect corner = rect_moved((struct rect){0, 0, 12, 12}, number % 5 < 2 ? 0 : grid.width - 12,
                                        number % 7 < 3 ? 0 : grid.height - 12);
        run_trial(&trial, rect_intersection(corner, grid_area(&grid)));
        rule_free(rule);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rules_match_the_plain_stepper),
        cmocka_unit_test(named_rules_match_the_plain_stepper),
        cmocka_unit_test(tubes_and_strips_match_the_plain_stepper),
        cmocka_unit_test(tiles_match_the_plain_stepper_on_a_bounded_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
