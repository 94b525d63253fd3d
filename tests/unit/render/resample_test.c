#include "render/resample.h"
#include "support/check.h"

enum { SETS = 20, PIXELS = SETS * SET_PX, BLOCKS = 300, MAX_OFFSET = 16 - TAP_COUNT };

TEST(a_pixel_is_the_rounded_mean_of_its_taps)
{
    unsigned seed = 1;
    uint8_t blocks[BLOCKS + 64], pixels[PIXELS], expected[PIXELS];
    struct tap_set taps[SETS];
    for (size_t i = 0; i < sizeof blocks; i++)
        blocks[i] = rand_r(&seed) % 2 ? UINT8_MAX : (uint8_t)rand_r(&seed);
    for (int x = 0; x < PIXELS; x++) {
        struct tap_set *set = &taps[x / SET_PX];
        int lane = x % SET_PX, left = TAP_TOTAL, sum = 0;
        if (x % SPAN_PX == 0)
            set->firsts[lane / SPAN_PX] = (uint32_t)rand_r(&seed) % BLOCKS;
        set->offsets[lane] = (uint16_t)(rand_r(&seed) % (MAX_OFFSET + 1));
        for (int tap = 0; tap < TAP_COUNT; tap++) {
            int weight = tap == TAP_COUNT - 1 ? left : rand_r(&seed) % (left + 1);
            set->weights[tap][lane] = (uint16_t)weight;
            sum += weight * blocks[set->firsts[lane / SPAN_PX] + set->offsets[lane] + tap];
            left -= weight;
        }
        expected[x] = (uint8_t)((2 * sum + TAP_TOTAL) / (2 * TAP_TOTAL));
    }
    for (enum cpu_level cpu = CPU_PORTABLE; cpu <= machine_cpu_level(); cpu++) {
        PICK_VARIANT(resample_ops, cpu)->mix_across(blocks, taps, memset(pixels, 0, PIXELS), PIXELS);
        assert_memory_equal(pixels, expected, PIXELS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pixel_is_the_rounded_mean_of_its_taps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
