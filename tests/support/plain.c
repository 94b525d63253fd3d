#include "support/plain.h"

#include <stdio.h>

#include "base/memory.h"
#include "support/check.h"
#include "universe/engine.h"

static void *zeroed(size_t count, size_t size)
{
    struct lifegen_error error;
    void *memory = allocate(count, size, &error);
    assert_succeeds(memory);
    return memory;
}

struct plain plain_create(const struct rule *rule, struct grid grid)
{
    return (struct plain){.rule = rule, .grid = grid, .cells = zeroed(grid.width, grid.height)};
}

static uint8_t state_at(const struct plain *plain, int64_t x, int64_t y)
{
    const struct grid *grid = &plain->grid;
    int64_t width = grid->width, height = grid->height;
    int64_t across = floor_divide(x, width), down = floor_divide(y, height);
    if (!across && !down)
        return plain->cells[y * width + x];
    if (grid->edge == EDGE_DEAD)
        return 0;
    x -= across * width;
    y -= down * height;
    if (grid->edge == EDGE_TORUS)
        return state_at(plain, floor_modulo(x + down * grid->shift_x, width),
                        floor_modulo(y + across * grid->shift_y, height));
    if (grid->edge == EDGE_SPHERE) {
        x = across & 1 ? width - 1 - x : x;
        y = down & 1 ? height - 1 - y : y;
        return (across ^ down) & 1 ? state_at(plain, y, x) : state_at(plain, x, y);
    }
    if (down & 1 && (grid->edge == EDGE_CROSS || grid->mirrors_x))
        x = floor_modulo(width - 1 - x - grid->shift_x, width);
    if (across & 1 && (grid->edge == EDGE_CROSS || !grid->mirrors_x))
        y = floor_modulo(height - 1 - y - grid->shift_y, height);
    return state_at(plain, x, y);
}

static bool is_neighbour(const struct rule *rule, int dx, int dy)
{
    switch (rule->neighbourhood) {
    case NEIGHBOURHOOD_VON_NEUMANN:
        return abs(dx) + abs(dy) <= rule->range;
    case NEIGHBOURHOOD_HEXAGONAL:
        return dx * dy >= 0;
    case NEIGHBOURHOOD_CIRCULAR:
        return dx * dx + dy * dy < (rule->range + 0.5) * (rule->range + 0.5);
    default:
        return true;
    }
}

/* The cell itself counts too. */
static int count_near(const struct rule *rule, const uint8_t *cell, ptrdiff_t stride, int state)
{
    int count = 0;
    for (int dy = -rule->range; dy <= rule->range; dy++)
        for (int dx = -rule->range; dx <= rule->range; dx++)
            count += cell[dy * stride + dx] == state && is_neighbour(rule, dx, dy);
    return count;
}

static bool lives(const struct rule *rule, int64_t generation, const uint8_t *cell, ptrdiff_t stride)
{
    if (rule->family == RULE_LARGER)
        return (*cell ? rule->survives : rule->born)[count_near(rule, cell, stride, 1)];
    const struct rule_phase *phase = &rule->phases[floor_modulo(generation, rule->phase_count)];
    if (rule->family == RULE_TOTALISTIC)
        return (*cell ? phase->survival << 1 : phase->birth) >> count_near(rule, cell, stride, 1) & 1;
    int block = 0;
    for (int i = 0; i < 9; i++)
        block = 2 * block + (cell[(i / 3 - 1) * stride + i % 3 - 1] == 1);
    return phase->next[block];
}

static uint8_t next_state(const struct rule *rule, int64_t generation, const uint8_t *cell, ptrdiff_t stride)
{
    int successor = (*cell + 1) % rule->states;
    if (rule->family == RULE_CYCLIC)
        return count_near(rule, cell, stride, successor) >= rule->threshold ? successor : *cell;
    if (rule->family == RULE_TREE) {
        const ptrdiff_t inputs[] = {-stride - 1, -stride + 1, stride - 1, stride + 1, -stride, -1, 1, stride, 0};
        uint32_t node = rule->tree.root;
        for (size_t i = rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN ? 4 : 0; i < COUNT_OF(inputs); i++)
            node = rule->tree.branches[node + cell[inputs[i]]];
        return node;
    }
    if (*cell < 2 && lives(rule, generation, cell, stride))
        return 1;
    return *cell ? successor : 0;
}

void plain_step(struct plain *plain, int generations)
{
    int64_t width = plain->grid.width, height = plain->grid.height, range = plain->rule->range;
    ptrdiff_t stride = width + 2 * range;
    uint8_t *padded = zeroed(height + 2 * range, stride), *origin = padded + range * stride + range;
    for (int i = 0; i < generations; i++, plain->generation++) {
        for (int64_t y = -range; y < height + range; y++)
            for (int64_t x = -range; x < width + range; x++)
                origin[y * stride + x] =
                    x >= 0 && x < width && y >= 0 && y < height ? plain->cells[y * width + x] : state_at(plain, x, y);
        for (int64_t y = 0; y < height; y++)
            for (int64_t x = 0; x < width; x++)
                plain->cells[y * width + x] =
                    next_state(plain->rule, plain->generation, origin + y * stride + x, stride);
    }
    free(padded);
}

int random_below(uint64_t *seed, int limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((*seed >> 32) * limit >> 32);
}

void plain_scatter(struct plain *plain, struct rect area, int percent, uint64_t *seed)
{
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++) {
            /* Under Generations, only state 1 keeps a soup going. */
            bool is_any = plain->rule->family == RULE_CYCLIC || random_below(seed, 2);
            int state = 1 + (is_any ? random_below(seed, plain->rule->states - 1) : 0);
            plain->cells[y * plain->grid.width + x] = random_below(seed, 100) < percent ? state : 0;
        }
}

struct census plain_census(const struct plain *plain, int64_t left, int64_t top)
{
    struct census census = {.generation = plain->generation};
    for (int64_t y = 0; y < plain->grid.height; y++)
        for (int64_t x = 0; x < plain->grid.width; x++)
            if (plain->cells[y * plain->grid.width + x]) {
                census.population++;
                census.bounds = rect_union(census.bounds, (struct rect){left + x, top + y, left + x + 1, top + y + 1});
            }
    return census;
}

void plain_copy_to(const struct plain *plain, struct universe *universe, int64_t left, int64_t top)
{
    struct lifegen_error error;
    struct rect bounds = plain_census(plain, 0, 0).bounds;
    const uint8_t *first = plain->cells + bounds.top * plain->grid.width + bounds.left;
    if (!rect_is_empty(bounds))
        assert_succeeds(
            universe->type->add_window(universe, rect_moved(bounds, left, top), first, plain->grid.width, &error));
}

void assert_matches_plain(struct universe *universe, const struct plain *plain, int64_t left, int64_t top)
{
    struct lifegen_error error;
    int width = (int)plain->grid.width, height = (int)plain->grid.height;
    uint8_t *cells = zeroed(width, height);
    assert_succeeds(
        universe_read(universe, (struct rect){left, top, left + width, top + height}, cells, width, &error));
    for (int i = 0; i < width * height; i++)
        if (cells[i] != plain->cells[i])
            fail_msg("%s on %dx%d, edge %d, CPU level %d, generation %lld: cell %d,%d is %d, not %d", plain->rule->text,
                     width, height, universe->grid.edge, universe->host->cpu, (long long)plain->generation, i % width,
                     i / width, cells[i], plain->cells[i]);
    free(cells);
    struct census expected = plain_census(plain, left, top), actual;
    assert_succeeds(universe_population(universe, &actual.population, &error));
    assert_succeeds(universe_bounds(universe, &actual.bounds, &error));
    assert_int_equal(actual.population, expected.population);
    assert_memory_equal(&actual.bounds, &expected.bounds, sizeof actual.bounds);
    assert_int_equal(universe->generation, plain->generation);
}

void assert_census_matches(struct universe *universe, const struct plain *plain, const uint8_t *before, int64_t left,
                           int64_t top)
{
    struct lifegen_error error;
    struct census actual, expected = plain_census(plain, left, top);
    for (int64_t i = 0; i < plain->grid.width * plain->grid.height; i++) {
        expected.births += !before[i] && plain->cells[i];
        expected.deaths += before[i] && !plain->cells[i];
    }
    assert_succeeds(universe_census(universe, &actual, &error));
    assert_int_equal(actual.generation, expected.generation);
    assert_int_equal(actual.population, expected.population);
    assert_int_equal(actual.births, expected.births);
    assert_int_equal(actual.deaths, expected.deaths);
    assert_true(rect_equal(actual.bounds, expected.bounds));
}

struct rule *rule_from(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct lifegen_error error;
    struct rule *rule = rule_parse(text, NULL, &(struct grid){0}, &error);
    assert_succeeds(rule);
    return rule;
}

static int random_states(uint64_t *seed)
{
    const int choices[] = {2, 2, 2, 2, 3, 4, 5, 6, 9, 10, 34, 256};
    return choices[random_below(seed, COUNT_OF(choices))];
}

static struct rule *random_totalistic(uint64_t *seed)
{
    const char *const suffixes[] = {"V", "H", "", ""};
    int shape = random_below(seed, 4), neighbours = min_int(4 + 2 * shape, 8), states = random_states(seed);
    char birth[10] = "", survival[10] = "";
    for (int count = 0; count <= neighbours; count++) {
        if (!random_below(seed, 3) && (count || states == 2))
            birth[strlen(birth)] = (char)('0' + count);
        if (random_below(seed, 2))
            survival[strlen(survival)] = (char)('0' + count);
    }
    return states == 2 ? rule_from("B%s/S%s%s", birth, survival, suffixes[shape])
                       : rule_from("%s/%s/%d%s", survival, birth, states, suffixes[shape]);
}

static struct rule *random_map(uint64_t *seed)
{
    const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[87] = "";
    int states = random_states(seed);
    /* A first digit under 32 leaves out B0, which Generations cannot have. */
    for (int i = 0; i < 86; i++)
        text[i] = digits[random_below(seed, !i && states > 2 ? 32 : 64) & (i == 85 ? 48 : 63)];
    return states == 2 ? rule_from("MAP%s", text) : rule_from("MAP%s/%d", text, states);
}

static struct rule *random_hensel(uint64_t *seed)
{
    const char *const letters[] = {"ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz"};
    char parts[2][80] = {"", ""};
    for (int i = 0; i < 2 * 7; i++) {
        int count = 1 + i / 2;
        char *part = parts[i % 2];
        part[strlen(part)] = (char)('0' + count);
        for (const char *letter = letters[min_int(count, 8 - count) - 1]; *letter; letter++)
            if (random_below(seed, 2))
                part[strlen(part)] = *letter;
    }
    const char *eight = random_below(seed, 2) ? "8" : "", *zero = random_below(seed, 2) ? "0" : "";
    int states = random_states(seed);
    return states == 2 ? rule_from("B%s%s/S%s%s", zero, parts[0], parts[1], eight)
                       : rule_from("%s%s/%s%s/%d", zero, parts[1], parts[0], eight, states);
}

static struct rule *random_counting(enum rule_family family, int max_range, uint64_t *seed)
{
    int range = 1 + random_below(seed, max_range), least_size = 2 * range * (range + 1), states = random_states(seed);
    char shape = "MNC"[random_below(seed, 3)];
    if (family == RULE_CYCLIC)
        return rule_from("R%d/T%d/C%d/N%c", range, 1 + random_below(seed, least_size * 3 / 2 / states + 1), states,
                         shape);
    struct rule *rule = rule_from("R%d,C%d,M1,S1..1,B1..1,N%c", range, states, shape);
    int changes = 2 << random_below(seed, 6);
    for (int count = 1; count <= rule->max_count; count++) {
        rule->born[count] = rule->born[count - 1] ^ (random_below(seed, rule->max_count) < changes);
        rule->survives[count] = rule->survives[count - 1] ^ (random_below(seed, rule->max_count) < changes);
    }
    return rule;
}

/* Layers of nodes with random branches. The first branch of each first node keeps empty space empty. */
static struct rule *random_tree(uint64_t *seed)
{
    enum { LAYER_NODES = 7 };
    struct rule *rule = rule_from("WireWorld");
    int states = rule->states = 2 + random_below(seed, random_below(seed, 2) ? 7 : 255), layer = LAYER_NODES * states;
    int inputs = random_below(seed, 2) ? 9 : 5;
    rule->neighbourhood = inputs == 9 ? NEIGHBOURHOOD_MOORE : NEIGHBOURHOOD_VON_NEUMANN;
    free(rule->tree.branches);
    rule->tree = (struct rule_tree){zeroed(inputs * layer, sizeof(uint32_t)), inputs * layer, (inputs - 1) * layer};
    for (int i = 0; i < inputs * layer; i++) {
        int choice = i % layer ? random_below(seed, i < layer ? states : LAYER_NODES) : 0;
        rule->tree.branches[i] = i < layer ? choice : (i / layer - 1) * layer + choice * states;
    }
    return rule;
}

struct rule *random_rule(enum rule_family family, int max_range, uint64_t *seed)
{
    switch (family) {
    case RULE_TOTALISTIC:
        return random_totalistic(seed);
    case RULE_MAP:
        return random_below(seed, 2) ? random_map(seed) : random_hensel(seed);
    case RULE_ELEMENTARY:
        return rule_from("W%d", 2 * random_below(seed, 128));
    case RULE_TREE:
        return random_tree(seed);
    default:
        return random_counting(family, max_range, seed);
    }
}
