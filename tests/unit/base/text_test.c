#include "support/check.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/span.h"
#include "base/suggest.h"
#include "base/text.h"

static void assert_appends(void (*append)(struct buffer *, const char *), const char *text, const char *expected)
{
    struct lifegen_error error;
    struct buffer buffer = {0};
    append(&buffer, text);
    assert_string_equal(buffer_text(&buffer, &error), expected);
    buffer_free(&buffer);
}

TEST(shell_words_stay_one_inert_word)
{
    assert_appends(text_append_shell_word, "B3/S23:T8,8", "B3/S23:T8,8");
    assert_appends(text_append_shell_word, "", "''");
    assert_appends(text_append_shell_word, "it's $(x) 滑", "'it'\\''s $(x) 滑'");
    assert_appends(text_append_shell_word, "a\n\033'", "$'a\\012\\033\\047'");
}

TEST(html_stays_text)
{
    assert_appends(text_append_html, "</b>&\"'é\x01", "&#60;/b&#62;&#38;&#34;&#39;é?");
}

TEST(controls_and_broken_characters_are_replaced)
{
    char text[] = "é\033[2J\xc2\x9b \xff \xc0\xaf \xed\xa0\x80 \xe6\xbb";
    text_make_printable(text);
    assert_string_equal(text, "é?[2J?? ? ?? ??? ??");
}

TEST(a_long_prefix_keeps_the_cause)
{
    struct lifegen_error error;
    fail_input(&error, "the cause");
    assert_refused(fail_within(&error, "%1000s: ", "name"), "the cause");
}

TEST(only_close_names_are_suggested)
{
    struct suggestion close = suggestion_for("VIRDIIS"), far = suggestion_for("zzz");
    static const char *const names[] = {"hot", "viridis", "cividis"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&close, names[i]);
        suggestion_offer(&far, names[i]);
    }
    assert_string_equal(close.hint, "; did you mean viridis?");
    assert_string_equal(far.hint, "");
}

TEST(counts_print_exactly_past_64_bits)
{
    assert_string_equal(count_to_text(0).digits, "0");
    assert_string_equal(count_to_text(~(cell_count)0).digits, "340282366920938463463374607431768211455");
}

TEST(only_plain_lines_of_numbers_are_taken_quickly)
{
#define MORE "and enough text after it"
    int64_t numbers[3];
    struct lines lines = lines_of(span_of("0 1234567 89\r\n7654321 05 3000\n" MORE "."));
    assert_true(lines_next_numbers(&lines, numbers, 3));
    assert_memory_equal(numbers, ((int64_t[]){0, 1234567, 89}), sizeof numbers);
    assert_true(lines_next_numbers(&lines, numbers, 3));
    assert_memory_equal(numbers, ((int64_t[]){7654321, 5, 3000}), sizeof numbers);
    assert_int_equal(lines_number_at(&lines, lines.blamed), 2);
    const char *const others[] = {"1 2\n3\n" MORE, "1 2 3 4\n" MORE,      "1  2 3\n" MORE,
                                  "1 -2 3\n" MORE, "1 2 12345678\n" MORE, "12345678 2\n" MORE,
                                  "1 2 3:\n" MORE, "1 2 3\r4" MORE,       "1 2 3\n"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        lines = lines_of(span_of(others[i]));
        assert_false(lines_next_numbers(&lines, numbers, 3));
        assert_ptr_equal(lines.next, others[i]);
    }
}

TEST(sizes_that_overflow_are_out_of_memory)
{
    struct lifegen_error error;
    assert_refused(allocate(SIZE_MAX / 2, 4, &error), "out of memory");
    assert_refused(allocate_aligned(SIZE_MAX / 2, 4, &error), "out of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shell_words_stay_one_inert_word),
        cmocka_unit_test(html_stays_text),
        cmocka_unit_test(controls_and_broken_characters_are_replaced),
        cmocka_unit_test(a_long_prefix_keeps_the_cause),
        cmocka_unit_test(only_close_names_are_suggested),
        cmocka_unit_test(counts_print_exactly_past_64_bits),
        cmocka_unit_test(only_plain_lines_of_numbers_are_taken_quickly),
        cmocka_unit_test(sizes_that_overflow_are_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
