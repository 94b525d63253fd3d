#include <stdio.h>

#include "base/input.h"
#include "base/memory.h"
#include "rule/file.h"
#include "rule/tree.h"
#include "support/check.h"
#include "support/plain.h"

#define GOLLY_RULES "/usr/share/golly/Rules/"
#define TABLE(states, shape, symmetries) \
    "@RULE Test\n@TABLE\nn_states:" #states "\nneighborhood:" #shape "\nsymmetries:" #symmetries "\n"

static struct lifegen_error error;

static struct rule *parse(const char *text)
{
    struct rule *rule = allocate(1, sizeof *rule, &error);
    if (rule && rule_file_parse(span_of(text), "f", rule, &error))
        return rule;
    rule_free(rule);
    return NULL;
}

static struct rule *parsed(const char *text)
{
    struct rule *rule = parse(text);
    assert_succeeds(rule != NULL);
    return rule;
}

/* A digit for each input, in the tree's order. */
static uint32_t next_state(const struct rule *rule, const char *inputs)
{
    uint32_t node = rule->tree.root;
    for (; *inputs; inputs++)
        node = rule->tree.branches[node + (uint32_t)(*inputs - '0')];
    return node;
}

/* Equal subtrees are one node, so each node of `a` can have only one partner in `b`. */
static void assert_same_subtree(const struct rule *a, const struct rule *b, uint32_t node_a, uint32_t node_b,
                                int inputs, uint32_t *partners)
{
    if (!inputs || partners[node_a]) {
        assert_int_equal(inputs ? partners[node_a] - 1 : node_a, node_b);
        return;
    }
    partners[node_a] = node_b + 1;
    for (int state = 0; state < a->states; state++)
        assert_same_subtree(a, b, a->tree.branches[node_a + state], b->tree.branches[node_b + state], inputs - 1,
                            partners);
}

/* Frees both. */
static void assert_same_rule(struct rule *a, struct rule *b)
{
    uint32_t *partners = calloc(a->tree.branch_count, sizeof *partners);
    assert_succeeds(partners != NULL);
    assert_int_equal(a->states, b->states);
    assert_same_subtree(a, b, a->tree.root, b->tree.root, tree_input_count(a), partners);
    free(partners);
    rule_free(a);
    rule_free(b);
}

static char *golly_file(const char *name)
{
    char path[PATH_MAX];
    struct buffer content = {0};
    snprintf(path, sizeof path, GOLLY_RULES "%s.rule", name);
    assert_succeeds(input_read(path, RULE_MAX_FILE_BYTES, &content, &error));
    return buffer_take_text(&content, &error);
}

TEST(a_table_compiles_to_the_tree_that_golly_ships_beside_it)
{
    static const char *const names[] = {"Byl-Loop", "Chou-Reggia-1", "Evoloop", "Langtons-Loops", "SDSR-Loop"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *text = golly_file(names[i]);
        struct rule *table = parsed(text);
        strstr(text, "\n@TABLE")[2] = 'X';
        assert_same_rule(table, parsed(text));
        free(text);
    }
}

TEST(built_in_rules_equal_gollys_files)
{
    static const char *const names[] = {"WireWorld", "LifeHistory"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *text = golly_file(names[i]);
        struct rule *built_in = rule_from("%s", names[i]), *file = parsed(text);
        assert_true(built_in->has_colors && !built_in->file);
        assert_memory_equal(built_in->colors, file->colors, sizeof file->colors);
        assert_same_rule(built_in, file);
        free(text);
    }
}

TEST(permute_counts_neighbours)
{
    char *text = golly_file("Life");
    assert_same_rule(parsed(text), parsed(TABLE(2, Moore, permute) "var a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\n"
                                                                   "var e={a}\nvar f={a}\nvar g={a}\nvar h={a}\n"
                                                                   "0111000001\n1,1,1,a,0,0,0,0,0,1\n"
                                                                   "1 a b c d e f g h 0 # all else dies\n"));
    free(text);
}

TEST(a_repeated_variable_has_one_state)
{
    struct rule *rule = parsed(TABLE(4, vonNeumann, none) "var a={1,2}\nvar b={1,2}\n0,a,a,b,0,a\n");
    assert_int_equal(next_state(rule, "20210"), 2);
    assert_int_equal(next_state(rule, "10120"), 1);
    assert_int_equal(next_state(rule, "10210"), 0);
    assert_int_equal(next_state(rule, "20213"), 3);
    assert_true(rule_keeps_space_empty(rule));
    rule_free(rule);
}

TEST(a_table_without_transitions_changes_nothing)
{
    struct rule *rule = parsed(TABLE(3, vonNeumann, permute) "var a={0,1}\n");
    assert_int_equal(next_state(rule, "01212"), 2);
    rule_free(rule);
}

TEST(colours_change_a_default_scheme)
{
    struct rule *rule = parsed(TABLE(4, Moore, none) "@COLORS\n0 0 200 200 0 0 blue to red\n3 1 2 3 # last\n9 9 9 9\n");
    static const struct color expected[] = {{48, 48, 48}, {0, 0, 200}, {100, 0, 100}, {1, 2, 3}};
    assert_true(rule->has_colors);
    assert_memory_equal(rule->colors, expected, sizeof expected);
    rule_free(rule);
}

#define TREE "@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n"

TEST(a_bad_file_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "f: the file is empty"},
        {"x = 3, y = 3\n", "f, line 1: it is not a rule file"},
        {"@RULE ../up\n", "must be followed by a name"},
        {"@RULE Test\n@COLORS\n", "f: it has no @TABLE or @TREE"},
        {"@RULE Test\n@TABLE\n000000\n", "line 3: a table must start with"},
        {TABLE(257, Moore, none), "line 3: the number of states"},
        {TABLE(2, Margolus, none), "line 4: the neighborhood must be"},
        {TABLE(2, vonNeumann, rotate8), "line 5: the symmetries of vonNeumann"},
        {TABLE(2, vonNeumann, none) "00001\n", "line 6: a transition must have 6 entries, not 5"},
        {TABLE(2, vonNeumann, none) "0,0,0,0,1,1,1\n", "not more"},
        {TABLE(2, vonNeumann, none) "000012\n", "state 2 is not"},
        {TABLE(2, vonNeumann, none) "0,a,0,0,0,1\n", "the variable a is not defined"},
        {TABLE(2, vonNeumann, none) "var a={0,1}\n0,0,0,0,1,a\n", "line 7: the output a must also be an input"},
        {TABLE(2, vonNeumann, none) "var a={}\n", "a variable must read like"},
        {TABLE(2, vonNeumann, none) "000011\nn_states:3\n", "cannot come after"},
        {TREE "1 0 2\n", "line 6: state 2"},
        {TREE "1 0\n", "2 more numbers"},
        {TREE "1 0 1\n3 0 0\n", "line 7: node 0 is not an earlier node of depth 2"},
        {TREE "1 0 1\n", "num_nodes is 2, but the tree has 1"},
        {TREE "1 0 1\n2 0 0\n", "must end with its root"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(parse(cases[i][0]) != NULL, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_compiles_to_the_tree_that_golly_ships_beside_it),
        cmocka_unit_test(built_in_rules_equal_gollys_files),
        cmocka_unit_test(permute_counts_neighbours),
        cmocka_unit_test(a_repeated_variable_has_one_state),
        cmocka_unit_test(a_table_without_transitions_changes_nothing),
        cmocka_unit_test(colours_change_a_default_scheme),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
