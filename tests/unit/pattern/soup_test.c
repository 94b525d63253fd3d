#include "base/memory.h"
#include "pattern/soup.h"
#include "support/check.h"

static struct lifegen_error error;

/* In pieces of `piece` cells. */
static uint8_t *drawn(struct soup_recipe recipe, enum cpu_level cpu, size_t count, size_t piece)
{
    struct soup *soup = soup_open(&recipe, cpu, &error);
    uint8_t *cells = allocate(count, 1, &error);
    assert_succeeds(soup && cells);
    for (size_t done = 0; done < count; done += piece)
        soup_draw(soup, cells + done, piece < count - done ? piece : count - done);
    soup_free(soup);
    return cells;
}

static size_t count_state(const uint8_t *cells, size_t count, int state)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += cells[i] == state;
    return found;
}

TEST(soups_equal_numpys)
{
    static const struct {
        struct soup_recipe recipe;
        size_t count, population;
        const char *start;
    } cases[] = {
        {{18, 0.5, 2}, 2500, 1250, "1110111100111000"}, {{420, 0.5, 2}, 2500, 1246, "0000110011000010"},
        {{7, 0.2, 2}, 1200, 242, "0000100000010001"},   {{1, 0, 2}, 9000, 0, "0000000000000000"},
        {{1, 1, 2}, 9000, 9000, "1111111111111111"},
    };
    for (enum cpu_level cpu = CPU_PORTABLE; cpu <= machine_cpu_level(); cpu++)
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            uint8_t *cells = drawn(cases[i].recipe, cpu, cases[i].count, 37);
            for (size_t cell = 0; cases[i].start[cell]; cell++)
                assert_int_equal(cells[cell], cases[i].start[cell] - '0');
            assert_int_equal(count_state(cells, cases[i].count, 1), cases[i].population);
            free(cells);
        }
}

/* numpy's first double for seed 0. Only the draw's second word can tell these densities apart. */
TEST(a_draw_at_the_threshold_is_exact)
{
    const double draw = 0.5488135039273248;
    for (int is_alive = 0; is_alive < 2; is_alive++) {
        uint8_t *cells =
            drawn((struct soup_recipe){0, 1 - draw - (is_alive ? 0 : 0x1p-53), 2}, machine_cpu_level(), 1, 1);
        assert_int_equal(cells[0], is_alive);
        free(cells);
    }
}

TEST(more_states_share_the_live_cells_evenly)
{
    enum { COUNT = 100000, STATES = 5 };
    uint8_t *plain = drawn((struct soup_recipe){3, 0.8, 2}, CPU_PORTABLE, COUNT, COUNT);
    uint8_t *cells = drawn((struct soup_recipe){3, 0.8, STATES}, machine_cpu_level(), COUNT, 999);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(cells[i] != 0, plain[i]);
    for (int state = 0; state < STATES; state++)
        assert_in_range(count_state(cells, COUNT, state), COUNT / STATES - 500, COUNT / STATES + 500);
    free(plain);
    free(cells);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_equal_numpys),
        cmocka_unit_test(a_draw_at_the_threshold_is_exact),
        cmocka_unit_test(more_states_share_the_live_cells_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
