/* From what a user or a file calls a rule to the rule itself. */
#include "rule/rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rule/file.h"
#include "rule/spelling.h"
#include "rule/tree.h"

/* "Brian's Brain" is briansbrain. */
static bool is_name(struct span text, const char *name)
{
    for (; !span_is_empty(text); text.start++)
        if (!strchr(" '&-_", *text.start) && span_peek(text) != *name++)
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

static const char *text_of_name(struct span name)
{
    if (is_name(name, "conwayslife") || is_name(name, "conway"))
        name = span_of("life");
    for (const struct rule_name *known = rule_names; known->name; known++)
        if (is_name(name, known->name))
            return known->text;
    return NULL;
}

static void release_content(struct rule *rule)
{
    free(rule->text);
    free(rule->born);
    free(rule->survives);
    free(rule->tree.branches);
    free(rule->file);
    *rule = (struct rule){0};
}

static bool is_built_in(struct span text)
{
    span_take_suffix(&text, "history");
    return text_of_name(text) || spelling_of(text);
}

static bool read_built_in(struct span text, struct rule *rule, struct lifegen_error *error)
{
    bool has_history = span_take_suffix(&text, "history");
    const char *named = text_of_name(text);
    text = named ? span_of(named) : span_trimmed(text);
    const struct spelling *spelling = spelling_of(text);
    if (span_is(text, "lifehistory"))
        return fail_input(error, "History can be added only once");
    return (spelling ? spelling->read(text, rule, error) : tree_make_wireworld(rule, error)) &&
           (!has_history || tree_add_history(rule, error));
}

/* Golly runs these in code of their own, with no rule file. */
static bool fail_unknown(struct span name, struct suggestion *suggestion, struct lifegen_error *error)
{
    if (span_is(name, "JvN29") || span_is(name, "JvN-29") || span_is(name, "Nobili32") || span_is(name, "Nobili-32") ||
        span_is(name, "Hutton32") || span_is(name, "Hutton-32"))
        return fail_input(error, "the rule %.*s is not supported: von Neumann's rules need Golly, or a %.*s.rule file",
                          SPAN_QUOTE(name), SPAN_QUOTE(name));
    for (const struct rule_name *known = rule_names; known->name; known++)
        suggestion_offer(suggestion, known->name);
    return fail_input(error, "unknown rule %.*s%s", SPAN_QUOTE(name),
                      *suggestion->hint ? suggestion->hint
                                        : "; see lifegen list rules, or give its folder with --rule-path");
}

static bool fail_unsupported_suffix(struct span text, struct lifegen_error *error)
{
    return fail_input(error, "the rule %.*s is not supported: of Golly's suffixes, only History is built in",
                      SPAN_QUOTE(text));
}

/* A rule string comes first, then the user's own file of that name, a built-in name, and any other file. */
static bool read_text(const char *name, const struct rule_search *search, struct rule *rule,
                      struct lifegen_error *error)
{
    struct span text = span_of(name), base = text;
    char path[PATH_MAX];
    bool is_string = spelling_of(text) != NULL;
    if (!is_string && rule_file_find_own(name, search, path))
        return rule_file_read(path, rule, error);
    bool is_known = is_built_in(text);
    if (is_known && read_built_in(text, rule, error))
        return true;
    if (is_known && error->status != LIFEGEN_BAD_INPUT)
        return false;
    release_content(rule);
    struct suggestion suggestion = suggestion_for(name);
    if (rule_file_find(name, search, path, &suggestion))
        return rule_file_read(path, rule, error);
    if ((span_take_suffix(&base, "super") || span_take_suffix(&base, "investigator")) && is_built_in(base))
        return fail_unsupported_suffix(text, error);
    if (search->allows_path && text_ends_with(name, ".rule"))
        return fail_input(error, "%.200s: no such file%s", name, suggestion.hint);
    if (is_known)
        return fail_within(error, "the rule %.*s is not valid: ", SPAN_QUOTE(text));
    return fail_unknown(text, &suggestion, error);
}

/* Golly widens a grid that a neighbourhood would wrap around. */
static void widen_grid(struct grid *grid, int range)
{
    if (grid->width)
        grid->width = max_int64(grid->width, 2 * range);
    if (grid->height)
        grid->height = max_int64(grid->height, 2 * range);
}

static bool read_with_grid(const char *text, const struct rule_search *search, struct rule *rule, struct grid *grid,
                           struct lifegen_error *error)
{
    struct span body = span_of(text);
    const char *colon = search->allows_path && text_ends_with(text, ".rule") ? NULL : strrchr(text, ':');
    if (colon && !grid_parse(colon + 1, grid, error))
        return false;
    body = span_trimmed((struct span){text, colon ? colon : body.end});
    if (span_is_empty(body))
        return fail_input(error, "the rule is empty; see lifegen list rules");
    char *name = span_copy(body, error);
    bool succeeded = name && read_text(name, search, rule, error);
    free(name);
    if (succeeded && rule->family == RULE_LARGER)
        widen_grid(grid, rule->range);
    return succeeded;
}

struct rule *rule_parse(const char *text, const struct rule_search *search, struct grid *grid,
                        struct lifegen_error *error)
{
    *grid = (struct grid){0};
    struct rule *rule = allocate(1, sizeof *rule, error);
    if (rule && read_with_grid(text, search ? search : &(struct rule_search){0}, rule, grid, error))
        return rule;
    rule_free(rule);
    return NULL;
}

void rule_free(struct rule *rule)
{
    if (rule)
        release_content(rule);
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
