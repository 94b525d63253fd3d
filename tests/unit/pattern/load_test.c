#include <stdio.h>

#include "base/memory.h"
#include "pattern/pattern.h"
#include "support/check.h"

static struct lifegen_error error;

/* Frees the pattern. */
static void assert_cells(struct pattern *pattern, const char *expected)
{
    struct buffer cells = {0};
    assert_succeeds(pattern_append_inline(&cells, pattern, &error));
    assert_string_equal(buffer_text(&cells, &error), expected);
    buffer_free(&cells);
    pattern_free(pattern);
}

static struct pattern parsed(const char *text)
{
    struct pattern pattern;
    assert_succeeds(pattern_parse(text, strlen(text), "f", &pattern, &error));
    return pattern;
}

TEST(saved_files_give_their_listed_cells)
{
    FILE *list = fopen("tests/cases/good.tsv", "r");
    assert_non_null(list);
    int count = 0;
    for (char line[256], path[512], name[256], cells[256]; fgets(line, sizeof line, list); count++) {
        assert_int_equal(sscanf(line, "%255[^\t]\t%255[^\t]", name, cells), 2);
        snprintf(path, sizeof path, "tests/cases/%s", name);
        if (!count)
            continue;
        struct pattern pattern;
        assert_succeeds(pattern_load(path, &pattern, &error));
        assert_cells(&pattern, cells);
    }
    assert_true(count > 20);
    fclose(list);
}

#define GLIDER "bo$2bo$3o!"

TEST(every_way_to_write_cells_is_read)
{
    static const char *const cases[][2] = {
        {"Code: Select all\nx = 3, y = 3\nbo$2bo$3o!", GLIDER},
        {"```\nx = 3, y = 3\nbo$2bo$3o!\n```", GLIDER},
        {"x\u00a0=\u00a03, y = 3, rule = B3/S23\u00a0\n\u00a0bo$2bo$\u00a03o!", GLIDER},
        {"X = 3, Y = 3, Rule = B3/S23,\nbo$\n#C between\n2bo$3o!", GLIDER},
        {"x = 3, y = 3, rule = B3/S23 bo$2bo $3o!", GLIDER},
        {"x = 3, y = 3 bo$2bo$3o!", GLIDER},
        {"#P 3 4\nx = 3, y = 3\nbo$2bo$3o!", GLIDER},
        {"#P 3 4\nbo$2bo$3o!", GLIDER},
        {"bx$2by$3p!", GLIDER},
        {"1 \n2o!", "12o!"},
        {"2pA.yO$p\nXB!", "2pA.yO$pXB!"},
        {"ooo\nooo!", "6o!"},
        {"123456789o1000000000000bo!", "123456789o1000000000000bo!"},
        {"o65535b255o65536b256obo300ob2000000000o2000000000o!", "o65535b255o65536b256ob301ob2000000000o2000000000o!"},
        {"A.2B3.H2I.A$BA!", "A.2B3.H2I.A$BA!"},
        {"[M2]\n********$$$$$$$.......*\n", "8o7$7bo!"},
        {"!", "!"},
        {"x = 0, y = 0\n!", "!"},
        {"!Name:\n", "!"},
        {" # \n  #\n###\n", GLIDER},
        {"#\n #\n#\n", "o$bo$o!"},
        {"# a comment\n.#.\n..#\n###\n", GLIDER},
        {"#####\n# title\n#\n.O\n..O\nOOO\n", GLIDER},
        {". O .\n. . O\nO O O\n", GLIDER},
        {"\t.o\n\t..o\n\tooo\n", GLIDER},
        {"\u2b1c\u2b1b\n\u2b1c\u2b1c\u2b1b\ufe0f\n\u2b1b\u2b1b\u2b1b\n", GLIDER},
        {"#Life 1.05\n#P 0 0\n.*\n..*\n**\n#P 1 2\n**\n", GLIDER},
        {"#P\n.*\n#P\n..*\n***\n", GLIDER},
        {"2 2\n1,0\n2\t1\n0 2\n1 2\n2 2\n", GLIDER},
        {"#MCell 4.20\n#L 2aA.b\n#L B$C\n", "2pA.qB$C!"},
        {"[M2]\n1 0 2 0 0\n1 0 0 0 255\n2 1 0 0 2\n", "B3$2.yO!"},
        {"[M2]\n4 0 0 0 0\n5 1 1 1 1\n", "!"},
        {"010\n001\n111\n", GLIDER},
        {"0,1,0\r\n0,0,1\r\n1,1,1\r\n", GLIDER},
        {"xs4_33", "2o$2o!"},
        {"xq4_153\n", "3o$2bo$bo!"},
        {"xp2_1w1x1y01yz1z1", "o2bo3bo4bo39bo5$o!"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = parsed(cases[i][0]);
        assert_cells(&pattern, cases[i][1]);
    }
}

TEST(what_cannot_be_read_for_certain_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"x = 3, y = 3\r\nbo$\r\n2bz$3o!", "f, line 3: unexpected \"z\""},
        {"x = 3, y = 3\rbo$2bo$\u20133o!", "line 2: unexpected \"\u2013\""},
        {"x = 3\nbo!", "line 1: the header"},
        {"1 2o!", "a space parts a count"},
        {"o0bo!", "the run length is 0"},
        {"bo$2bo$3", "cut short"},
        {"2000000001o!", "the run length is over the limit"},
        {"9000000000000000000bo!", "past the limit"},
        {"9000000000000000000$o!", "past the limit"},
        {"yP!", "state 256"},
        {"#CXRLE Pos=1\no!", "line 1: the position"},
        {"#CXRLE Pos=9000000000000000000,0\no!", "past the limit"},
        {"#CXRLE Gen=99999999999999999999\no!", "the generation is over"},
        {"#CXRLE Gen=-1\no!", "not a whole number"},
        {"o$\n#CXRLE Pos=1,1\no!", "line 2: #CXRLE must come before"},
        {"!\n.O\n.0\n", "line 3: unexpected \"0\""},
        {".O\n.?\n", "line 2: unexpected \"?\""},
        {"\t#\n###\n", "line 1: a tab"},
        {"0110\n1,,0,1\n", "line 2: rows of 0s and 1s"},
        {"#Life 1.06\n1 2 3\n", "line 2: expected a cell's x and y"},
        {"#Life 1.06\n99999999999999999999 0\n", "line 2: cells lie past"},
        {"#Life 1.05\n#P one two\n*\n", "line 2: a block must"},
        {"#Life 1.05\n.*\n2*\n", "line 3: unexpected \"2\""},
        {"#MCell\n#BOARD large\n", "line 2: the board"},
        {"#MCell\n#L A\nA\n", "line 3: unexpected"},
        {"[M2]\n*$\n5 1 0 0 0\n", "line 3: node 1 has level 3 where 4"},
        {"[M2]\n65 0 0 0 0\n", "level 65"},
        {"[M2]\n........*$\n", "larger than 8x8"},
        {"[M2]\n$$$$$$$$*\n", "larger than 8x8"},
        {"[M2]\n.*$.o$\n", "line 2: unexpected \"o\""},
        {"[M2]\n*$\n1 1 0 0 0\n", "mixed"},
        {"[M2]\n*$\n**$\n4 0 0 0 2\n", "cut short"},
        {"[M2]\n1 0 0 0 256\n", "state 256"},
        {"[M2]\n*$\n4 0 0 1\n", "line 3: expected a leaf"},
        {"xs5_33", "says 5 cells but holds 4"},
        {"xp2_7y", "must be followed"},
        {"xq4_33_11", "unexpected \"_\""},
        {"Dear reader,\n", "f: it is not a pattern"},
        {"#C only a comment\n", "f: it is not a pattern"},
        {" \n\n", "the file is empty"},
        {"{\\rtf1 x = 3", "rich text"},
        {"@RULE Foo\n", "--rule"},
        {"\x89PNG\r\n", "PNG image is damaged"},
        {"\x1f\x8bnonsense here", "compressed data is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern;
        assert_refused(pattern_parse(cases[i][0], strlen(cases[i][0]), "f", &pattern, &error), cases[i][1]);
        assert_int_equal(error.status, LIFEGEN_BAD_INPUT);
    }
}

TEST(a_file_keeps_its_name_rule_position_and_generation)
{
    struct pattern pattern =
        parsed("#C first\n#N Gl\x1bider\n#CXRLE Pos=-7,5 Gen=3,480,106,827,776\n#r 23/36\n" GLIDER);
    assert_string_equal(pattern.name, "Gl?ider");
    assert_string_equal(pattern.rule_text, "23/36");
    assert_int_equal(pattern.rule_line, 4);
    assert_int_equal(pattern.generation, 3480106827776);
    assert_true(pattern.has_position && rect_equal(pattern.bounds, (struct rect){-7, 5, -4, 8}));
    pattern_free(&pattern);
}

TEST(an_argument_is_a_file_a_name_a_code_or_rle)
{
    static const char *const cases[][3] = {
        {"GLIDER", "glider", "2bo$obo$b2o!"},
        {"xp2_7", "xp2_7", "o$o$o!"},
        {"tests/cases/good/plain.rle.gz", "plain", GLIDER},
        {"tests/cases/good/glider.cells", "Glider", GLIDER},
        {"#N Inline\n3o!", "Inline", "3o!"},
    };
    struct pattern pattern;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_succeeds(pattern_load(cases[i][0], &pattern, &error));
        assert_string_equal(pattern.name, cases[i][1]);
        assert_cells(&pattern, cases[i][2]);
    }
    assert_refused(pattern_load("glidr", &pattern, &error), "did you mean glider?");
    assert_refused(pattern_load("bo$2bo$3o", &pattern, &error), "must end in !");
    assert_refused(pattern_load("tests/missing.rle", &pattern, &error), "tests/missing.rle: no such file");
    assert_refused(pattern_load("tests/fuzz/seeds/pattern/long-chunk.png", &pattern, &error), "damaged or cut short");
    assert_refused(pattern_load("tests", &pattern, &error), "tests: cannot read it: Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_files_give_their_listed_cells),
        cmocka_unit_test(every_way_to_write_cells_is_read),
        cmocka_unit_test(what_cannot_be_read_for_certain_is_refused_with_its_line),
        cmocka_unit_test(a_file_keeps_its_name_rule_position_and_generation),
        cmocka_unit_test(an_argument_is_a_file_a_name_a_code_or_rle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
