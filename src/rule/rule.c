/* From what a user or a file calls a rule to the rule itself. */
#include "rule/rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "rule/spelling.h"
#include "rule/tree.h"

static bool is_letter_or_digit(char letter)
{
    return is_digit(letter) || (lower_case(letter) >= 'a' && lower_case(letter) <= 'z');
}

/* "Brian's Brain" is briansbrain. */
static bool is_name(struct span text, const char *name)
{
    for (; !span_is_empty(text); text.start++)
        if (is_letter_or_digit(*text.start) && span_peek(text) != *name++)
            return false;
    return !*name;
}

static const struct spelling *spelling_of(struct span text)
{
    static const struct spelling *const spellings[] = {&map_spelling, &elementary_spelling, &cyclic_spelling,
                                                       &larger_spelling, &lifelike_spelling};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i]->resembles(text))
            return spellings[i];
    return NULL;
}

static struct span without_name(struct span text)
{
    for (const struct rule_name *known = rule_names; known->name; known++)
        if (is_name(text, known->name))
            return span_of(known->text);
    return text;
}

static bool read_text(struct span text, struct rule *rule, struct lifegen_error *error)
{
    text = without_name(text);
    if (span_is(text, "wireworld"))
        return tree_make_wireworld(rule, error);
    bool has_history = span_take_suffix(&text, "history");
    text = without_name(text);
    const struct spelling *spelling = spelling_of(text);
    if (!spelling)
        return fail_input(error, "unknown rule %.*s", SPAN_QUOTE(text));
    return spelling->read(text, rule, error) && (!has_history || tree_add_history(rule, error));
}

struct rule *rule_parse(const char *text, const struct rule_search *search, struct grid *grid,
                        struct lifegen_error *error)
{
    (void)search;
    *grid = (struct grid){0};
    struct span body = span_of(text);
    const char *colon = strrchr(text, ':');
    if (colon && !grid_parse(colon + 1, grid, error))
        return NULL;
    body.end = colon ? colon : body.end;
    struct rule *rule = allocate(1, sizeof *rule, error);
    if (rule && read_text(span_trimmed(body), rule, error))
        return rule;
    rule_free(rule);
    return NULL;
}

void rule_free(struct rule *rule)
{
    if (!rule)
        return;
    free(rule->text);
    free(rule->born);
    free(rule->survives);
    free(rule->tree.branches);
    free(rule->file);
    free(rule);
}

bool rule_keeps_space_empty(const struct rule *rule)
{
    if (rule->family == RULE_LARGER)
        return !rule->born[0];
    if (rule->family == RULE_ELEMENTARY)
        return rule->number % 2 == 0;
    if (rule->family != RULE_TREE)
        return true;
    uint32_t node = rule->tree.root;
    for (int input = 0; input < tree_input_count(rule); input++)
        node = rule->tree.branches[node];
    return node == 0;
}
