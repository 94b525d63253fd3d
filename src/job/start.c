#include "job/start.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "job/arrange.h"

/* --gosper and --glider mean the built-in patterns, whatever files lie about. */
static bool load_classic(const char *name, struct pattern *pattern, struct lifegen_error *error)
{
    const struct catalogue_entry *entry = pattern_catalogue;
    while (strcmp(entry->name, name) != 0)
        entry++;
    if (!pattern_parse(entry->rle, strlen(entry->rle), name, pattern, error))
        return false;
    free(pattern->name);
    pattern->name = copy_text(name, error);
    return pattern->name;
}

static bool load_placement(const struct placement *placement, struct pattern *pattern, struct lifegen_error *error)
{
    char *source = allocate(placement->source_length + 1, 1, error);
    if (!source)
        return false;
    memcpy(source, placement->source, placement->source_length);
    bool loaded = pattern_load(source, pattern, error) &&
                  pattern_place(pattern, placement->transform, placement->x, placement->y, error);
    free(source);
    return loaded;
}

static bool load_patterns(struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    const char *classic = settings->given[OPTION_GOSPER] ? "gosper" : settings->given[OPTION_GLIDER] ? "glider" : NULL;
    start->has_main_pattern = classic || settings->pattern;
    start->patterns = allocate(1 + settings->placements.count, sizeof *start->patterns, error);
    if (!start->patterns)
        return false;
    start->pattern_count = start->has_main_pattern + settings->placements.count;
    if ((classic && !load_classic(classic, start->patterns, error)) ||
        (settings->pattern && !pattern_load(settings->pattern, start->patterns, error)))
        return false;
    for (size_t i = 0; i < settings->placements.count; i++)
        if (!load_placement(&settings->placements.items[i], &start->patterns[start->has_main_pattern + i], error))
            return false;
    return true;
}

/* A pattern's own rule, or with `typed` the user's, looked for first beside the pattern. */
static struct rule *find_rule(const char *typed, const struct pattern *pattern, const struct settings *settings,
                              struct grid *grid, struct lifegen_error *error)
{
    const char *file = pattern->file ? pattern->file : "";
    char *folder = copy_text(text_base_name(file) == file ? "./" : file, error);
    if (!folder)
        return NULL;
    folder[text_base_name(folder) - folder] = '\0';
    struct rule_search search = {folder, settings->rule_folders.items, settings->rule_folders.count, typed != NULL};
    struct rule *rule =
        typed ? rule_parse(typed, &search, grid, error) : pattern_parse_rule(pattern, &search, grid, error);
    free(folder);
    return rule;
}

/* Without --rule, a placed file that is meant for another rule would silently do the wrong thing. */
static bool check_rules_agree(const struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    for (size_t i = start->has_main_pattern; i < start->pattern_count && !settings->rule; i++) {
        const struct pattern *pattern = &start->patterns[i];
        if (!pattern->file || !pattern->rule_text)
            continue;
        struct grid ignored;
        struct rule *rule = find_rule(NULL, pattern, settings, &ignored, error);
        bool agrees = rule && (strcmp(rule->text, start->rule->text) == 0 ||
                               fail_input(error, "%s is for the rule %s, but the run's is %s; choose with --rule",
                                          pattern->file, rule->text, start->rule->text));
        rule_free(rule);
        if (!agrees)
            return false;
    }
    return true;
}

static bool load_rule(struct start *start, const struct settings *settings, struct grid *typed_grid,
                      struct grid *file_grid, struct lifegen_error *error)
{
    /* Zeroed if there is none, which means Life. */
    const struct pattern *first = &start->patterns[0];
    struct grid suffix;
    start->rule = find_rule(settings->rule, first, settings, &suffix, error);
    if (!start->rule)
        return false;
    if (settings->rule) {
        *typed_grid = suffix;
        const char *colon = start->has_main_pattern && first->rule_text ? strchr(first->rule_text, ':') : NULL;
        if (colon && !grid_parse(colon + 1, file_grid, error))
            return fail_within(error, "%s: ", first->file ? first->file : "the pattern");
    } else if (start->has_main_pattern) {
        *file_grid = suffix;
    }
    for (size_t i = 0; i < start->pattern_count; i++)
        if (!pattern_check_states(&start->patterns[i], start->rule, error))
            return false;
    return check_rules_agree(start, settings, error);
}

static const char *choose_name(const struct start *start, const struct settings *settings)
{
    if (settings->name)
        return settings->name;
    if (start->has_soup)
        return "soup";
    if (!start->has_main_pattern && settings->placements.count == 0)
        return start->rule->text;
    return start->patterns[0].name ? start->patterns[0].name : "pattern";
}

bool start_open(struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    *start = (struct start){0};
    struct grid typed_grid = {0}, file_grid = {0};
    if (!settings_check(settings, error) || !load_patterns(start, settings, error) ||
        !load_rule(start, settings, &typed_grid, &file_grid, error) ||
        !arrange_start(start, settings, typed_grid, file_grid, error))
        return false;
    bool counts_on = start->has_main_pattern && !settings->given[OPTION_COUNT_FROM];
    start->generation = counts_on ? start->patterns[0].generation : settings->count_from;
    start->name = choose_name(start, settings);
    return true;
}

void start_close(struct start *start)
{
    for (size_t i = 0; i < start->pattern_count; i++)
        pattern_free(&start->patterns[i]);
    free(start->patterns);
    rule_free(start->rule);
    *start = (struct start){0};
}

struct universe *start_universe(const struct start *start, enum engine engine, const struct host *host,
                                struct lifegen_error *error)
{
    struct universe *universe = universe_create(engine, start->rule, &start->grid, start->generation, host, error);
    bool is_filled =
        universe && (!start->has_soup || universe_add_soup(universe, &start->soup, start->soup_area, error));
    for (size_t i = 0; is_filled && i < start->pattern_count; i++)
        is_filled = universe_add_pattern(universe, &start->patterns[i], error);
    if (is_filled)
        return universe;
    universe_free(universe);
    return NULL;
}
