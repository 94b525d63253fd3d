/* lifegen list: the names that options take. */
#include <strings.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/commands.h"

static void print_row(const char *name, const char *description)
{
    printf("%-16s %s\n", name, description);
}

static void list_patterns(void)
{
    for (const struct catalogue_entry *entry = pattern_catalogue; entry->name; entry++)
        print_row(entry->name, entry->description);
}

static void list_rules(void)
{
    for (const struct rule_name *rule = rule_names; rule->name; rule++)
        printf("%-16s %-30s %s\n", rule->name, rule->text, rule->description);
}

static void list_cmaps(void)
{
    const char *name, *description;
    for (size_t i = 0; cmap_describe(i, &name, &description); i++)
        print_row(name, description);
}

static void list_formats(void)
{
    for (const struct sink_type *const *type = sink_types; *type; type++)
        print_row((*type)->extension, (*type)->description);
}

bool list_command(const struct settings *settings, struct lifegen_error *error)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } topics[] = {{"patterns", list_patterns}, {"rules", list_rules}, {"cmaps", list_cmaps}, {"formats", list_formats}};
    const char *topic = settings->pattern ? settings->pattern : "";
    struct suggestion suggestion = suggestion_for(topic);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (strcasecmp(topic, topics[i].name) == 0) {
            topics[i].print();
            return true;
        }
        suggestion_offer(&suggestion, topics[i].name);
    }
    return fail_input(error, "list takes one of patterns, rules, cmaps or formats%s", suggestion.hint);
}
