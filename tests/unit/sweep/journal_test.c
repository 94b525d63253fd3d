/* The pieces that a journal is made of. */
#include "support/check.h"

#include "sweep/record.h"
#include "sweep/table.h"
#include "sweep/thumbnail.h"

TEST(a_table_keeps_every_value_of_a_key_even_when_overfull)
{
    enum { KEYS = 50, VALUES = 4 };
    struct lifegen_error error;
    struct table table = table_for(10);
    for (uint64_t i = 0; i < KEYS * VALUES; i++)
        assert_succeeds(table_add(&table, i % KEYS, i, &error));
    for (uint64_t key = 0; key <= KEYS; key++) {
        struct table_search search = {.key = key};
        for (uint64_t i = 0; key < KEYS && i < VALUES; i++) {
            assert_succeeds(table_find(&table, &search, &error));
            assert_true(search.is_found);
            assert_int_equal(search.value, key + i * KEYS);
        }
        assert_succeeds(table_find(&table, &search, &error));
        assert_false(search.is_found);
    }
    table_free(&table);
}

TEST(a_record_comes_back_whole_or_not_at_all)
{
    struct record record = record_empty(), parsed;
    record.fields[FIELD_COMMAND] = "lifegen --title 'é'";
    record.fields[FIELD_ENTROPY] = "0.5000";
    struct buffer line = {0};
    record_append_line(&line, &record);
    char copy[128];
    for (size_t i = 0; i < line.size; i++) {
        memcpy(copy, line.bytes, line.size);
        assert_false(record_parse(copy, i, &parsed));
        copy[i] ^= 1;
        assert_false(record_parse(copy, line.size, &parsed));
    }
    assert_true(record_parse((char *)line.bytes, line.size, &parsed));
    for (int field = 0; field < FIELD_COUNT; field++)
        assert_string_equal(parsed.fields[field], record.fields[field]);
    buffer_free(&line);
}

static void assert_thumbnail_comes_back(int color_count, uint32_t sparseness)
{
    enum { WIDTH = 67, HEIGHT = 45 };
    struct canvas canvas = {.width_px = WIDTH, .height_px = HEIGHT, .color_count = color_count};
    for (int i = 0; i < color_count; i++)
        canvas.colors[i] = (struct color){(uint8_t)i, 1, (uint8_t)~i};
    uint8_t pixels[HEIGHT][WIDTH], indexes[HEIGHT][WIDTH];
    const uint8_t *rows[HEIGHT];
    uint32_t random = 1;
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = pixels[y];
        for (int x = 0; x < WIDTH; x++) {
            random = random * 1664525 + 1013904223;
            pixels[y][x] = (random >> 20) % sparseness ? 0 : (random >> 8) % color_count;
        }
    }
    struct lifegen_error error;
    struct buffer text = {0};
    struct thumbnail thumbnail;
    thumbnail_append(&text, &(struct frame){.canvas = &canvas, .rows = rows});
    assert_true(thumbnail_parse(buffer_text(&text, &error), &thumbnail));
    thumbnail_unpack(&thumbnail, indexes[0]);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_memory_equal(&thumbnail.colors[indexes[y][x]], &canvas.colors[pixels[y][x]], sizeof(struct color));
    buffer_free(&text);
}

TEST(thumbnails_come_back_at_every_depth)
{
    for (int color_count = 1; color_count <= PALETTE_MAX_COLORS; color_count += 1 + color_count / 4)
        for (uint32_t sparseness = 1; sparseness < 1000; sparseness *= 8)
            assert_thumbnail_comes_back(color_count, sparseness);
}

TEST(a_damaged_thumbnail_stays_within_its_size_and_colours)
{
    struct thumbnail thumbnail;
    assert_false(thumbnail_parse("", &thumbnail));
    assert_false(thumbnail_parse("513,1,000000,", &thumbnail));
    assert_false(thumbnail_parse("1,1,,", &thumbnail));
    assert_true(thumbnail_parse("2,1,000000111111222222,////./?/.", &thumbnail));
    uint8_t indexes[] = {9, 9, 9};
    thumbnail_unpack(&thumbnail, indexes);
    assert_memory_equal(indexes, ((uint8_t[]){2, 2, 9}), sizeof indexes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_keeps_every_value_of_a_key_even_when_overfull),
        cmocka_unit_test(a_record_comes_back_whole_or_not_at_all),
        cmocka_unit_test(thumbnails_come_back_at_every_depth),
        cmocka_unit_test(a_damaged_thumbnail_stays_within_its_size_and_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
