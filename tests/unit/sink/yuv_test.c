#include "sink/yuv.h"
#include "support/check.h"
#include "support/plain.h"

enum { SIDE_PX = 24, AREA_PX = SIDE_PX * SIDE_PX };

struct film {
    struct canvas canvas;
    struct yuv_palette palette;
    uint8_t pixels[SIDE_PX][SIDE_PX];
};

static struct film *film_of(int width_px, int height_px)
{
    struct film *film = test_calloc(1, sizeof *film);
    film->canvas = (struct canvas){
        width_px, height_px, .colors = {{255, 0, 0}, {255, 255, 0}, {0, 0, 255}, {255, 255, 255}}, .color_count = 4};
    yuv_palette_init(&film->palette, &film->canvas, YUV_BT709);
    return film;
}

/* Rows that are equal share a pointer, as a painter's do. */
static void convert(const struct film *film, struct rect changed, uint8_t planes[3][AREA_PX])
{
    const uint8_t *rows[SIDE_PX];
    for (int y = 0; y < film->canvas.height_px; y++)
        rows[y] = y && memcmp(film->pixels[y], film->pixels[y - 1], SIDE_PX) == 0 ? rows[y - 1] : film->pixels[y];
    struct frame frame = {
        .canvas = &film->canvas, .rows = rows, .bands[BAND_BOARD] = {.run_px = 1, .changed = changed}};
    struct yuv_picture picture = {{planes[0], planes[1], planes[2]}, {SIDE_PX, SIDE_PX, SIDE_PX}};
    yuv_update(&picture, &frame, &film->palette);
}

TEST(one_pixel_becomes_a_square_of_the_standard_values)
{
    static const uint8_t bt709_bars[][3] = {{63, 102, 240}, {219, 16, 138}, {32, 240, 118}, {235, 128, 128}};
    struct film *film = film_of(1, 1);
    for (int index = 0; index < film->canvas.color_count; index++) {
        uint8_t planes[3][AREA_PX] = {0};
        film->pixels[0][0] = index;
        convert(film, (struct rect){0, 0, 1, 1}, planes);
        for (int plane = 0; plane < 3; plane++)
            assert_int_equal(planes[plane][0], bt709_bars[index][plane]);
        assert_int_equal(planes[0][SIDE_PX + 1], bt709_bars[index][0]);
    }
    test_free(film);
}

static struct rect paint_somewhere(struct film *film, uint64_t *seed)
{
    int left = random_below(seed, film->canvas.width_px), top = random_below(seed, film->canvas.height_px);
    struct rect area = {left, top, left + 1 + random_below(seed, film->canvas.width_px - left),
                        top + 1 + random_below(seed, film->canvas.height_px - top)};
    int index = random_below(seed, film->canvas.color_count);
    for (int y = top; y < area.bottom; y++)
        memset(&film->pixels[y][left], index, rect_width(area));
    return area;
}

TEST(converting_changes_equals_converting_everything)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        int width_px = 1 + random_below(&seed, SIDE_PX), height_px = 1 + random_below(&seed, SIDE_PX);
        struct film *film = film_of(width_px, height_px);
        struct rect whole = {0, 0, width_px, height_px};
        uint8_t updated[3][AREA_PX] = {0};
        convert(film, whole, updated);
        for (int frame = 0; frame < 10; frame++) {
            uint8_t fresh[3][AREA_PX] = {0};
            convert(film, paint_somewhere(film, &seed), updated);
            convert(film, whole, fresh);
            assert_memory_equal(updated, fresh, sizeof fresh);
        }
        test_free(film);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pixel_becomes_a_square_of_the_standard_values),
        cmocka_unit_test(converting_changes_equals_converting_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
