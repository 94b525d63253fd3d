/* lifegen info: what a pattern is, or how a saved file was made. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/watch.h"
#include "job/options.h"

struct facts {
    const char *name, *rule;
    struct rect bounds;
    cell_count population;
    struct fate fate;
};

static json_t *json_if(bool is_known, int64_t value)
{
    return is_known ? json_integer(value) : json_null();
}

static bool print_facts_as_json(const struct facts *facts, struct lifegen_error *error)
{
    const struct fate *fate = &facts->fate;
    bool is_known = fate->kind != FATE_UNSETTLED;
    bool repeats = is_known && fate->kind != FATE_DIES;
    json_t *final_population = is_known ? report_json_count(fate->final_population) : json_null();
    // clang-format off
    return report_json(json_pack("{so so so so so ss so so so so so}",
        "name", report_json_text(facts->name),
        "rule", report_json_text(facts->rule),
        "width", report_json_count(rect_width(facts->bounds)),
        "height", report_json_count(rect_height(facts->bounds)),
        "population", report_json_count(facts->population),
        "kind", fate_kind_name(fate->kind),
        "period", json_if(repeats, fate->period),
        "dx", json_if(repeats, fate->dx),
        "dy", json_if(repeats, fate->dy),
        "settled_at", json_if(is_known, fate->settled_at),
        "final_population", final_population), error);
    // clang-format on
}

static void print_fate(const struct facts *facts)
{
    const struct fate *fate = &facts->fate;
    printf("kind:       %s", fate->kind == FATE_STILL ? "still life" : fate_kind_name(fate->kind));
    if (fate->kind == FATE_UNSETTLED)
        printf(" by generation %" PRId64 "; --generations looks further", fate->followed_to);
    else if (fate->kind == FATE_DIES || fate->kind == FATE_SETTLES)
        printf(" at generation %" PRId64, fate->settled_at);
    if (fate->kind == FATE_SETTLES)
        printf(" with %s cells", count_to_text(fate->final_population).digits);
    putchar('\n');
    if (fate->kind == FATE_UNSETTLED || fate->kind == FATE_DIES)
        return;
    printf("period:     %" PRId64 "\n", fate->period);
    if (fate->dx || fate->dy)
        printf("moves:      %" PRId64 ",%" PRId64 " each period\n", fate->dx, fate->dy);
}

static void print_facts(const struct facts *facts)
{
    char name[256];
    snprintf(name, sizeof name, "%s", facts->name);
    text_make_printable(name);
    printf("name:       %s\nrule:       %s\n", name, facts->rule);
    printf("size:       %" PRIu64 "x%" PRIu64 "\n", rect_width(facts->bounds), rect_height(facts->bounds));
    printf("population: %s\n", count_to_text(facts->population).digits);
    print_fate(facts);
}

static bool find_facts(struct watch *watch, struct facts *facts, struct lifegen_error *error)
{
    struct job *job = &watch->job;
    const struct settings *settings = job->settings;
    int64_t cap = settings->given[OPTION_GENERATIONS] ? settings->generations : DEFAULT_CAP;
    cap = min_int64(cap, COORDINATE_LIMIT - watch->start.generation);
    job->universe = start_universe(&watch->start, (enum engine)settings->engine, &watch->host, error);
    job->stage = (struct job_stage){"settling", watch->start.generation, cap, 0, 0};
    facts->name = watch->start.name;
    return job->universe && universe_bounds(job->universe, &facts->bounds, error) &&
           universe_population(job->universe, &facts->population, error) &&
           fate_find(job->universe, cap, &facts->fate, error);
}

static bool describe_pattern(const struct settings *settings, struct lifegen_error *error)
{
    struct watch watch;
    struct facts facts = {0};
    struct buffer rule = {0};
    bool is_done = watch_begin(&watch, settings, 0, error) && find_facts(&watch, &facts, error);
    progress_erase(&watch.progress);
    if (is_done) {
        buffer_append_text(&rule, watch.start.rule->text);
        grid_append_suffix(&rule, &watch.start.grid);
        facts.rule = buffer_text(&rule, error);
        is_done = facts.rule && (!settings->given[OPTION_JSON] || print_facts_as_json(&facts, error));
    }
    if (is_done && !settings->given[OPTION_JSON])
        print_facts(&facts);
    buffer_free(&rule);
    watch_end(&watch);
    return is_done;
}

static bool describe_media(const struct provenance *provenance, bool as_json, struct lifegen_error *error)
{
    if (as_json)
        return report_json(json_pack("{so so}", "command", report_json_text(provenance->command), "inputs",
                                     report_json_text(provenance->inputs)),
                           error);
    puts(provenance->command);
    if (provenance->inputs)
        printf("# inputs: %s\n", provenance->inputs);
    return true;
}

/* A PNG can be a pattern too. An option that shapes a start says that it is meant as one. */
static bool may_be_media(const struct settings *settings)
{
    for (enum option_id id = OPTION_PATTERN + 1; id < OPTION_TOTAL; id++)
        if (settings->given[id] && option_specs[id].group != GROUP_PROGRAM)
            return false;
    return settings->pattern != NULL;
}

/* Looking for a command would use up a piped pattern, so standard input becomes a file in memory. */
static bool make_input_a_file(struct lifegen_error *error)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    struct buffer content = {0};
    bool is_made = input_read("-", PATTERN_MAX_BYTES, &content, error);
    int copy = is_made ? memfd_create("standard input", MFD_CLOEXEC) : -1;
    is_made = is_made && ((copy >= 0 && pwrite(copy, content.bytes, content.size, 0) == (ssize_t)content.size &&
                           dup2(copy, STDIN_FILENO) >= 0) ||
                          fail_memory(error));
    if (copy >= 0)
        close(copy);
    buffer_free(&content);
    return is_made;
}

/* Otherwise a damaged or foreign video would be refused as a pattern that is not text. */
static bool check_could_be_pattern(const char *path, struct lifegen_error *error)
{
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const struct sink_type *type = is_file ? sink_type_for(path, NULL, false, error) : NULL;
    return !type || !(type->uses & USES_TIMING) ||
           fail_input(error, "%s carries no command: lifegen did not save it, it is damaged, or its type has no room",
                      path);
}

bool info_command(const struct settings *settings, struct lifegen_error *error)
{
    if (!may_be_media(settings))
        return describe_pattern(settings, error);
    struct provenance provenance;
    bool is_input = strcmp(settings->pattern, "-") == 0;
    if ((is_input && !make_input_a_file(error)) ||
        !sink_read_provenance(is_input ? "/dev/stdin" : settings->pattern, &provenance, error))
        return false;
    if (!provenance.command)
        return check_could_be_pattern(settings->pattern, error) && describe_pattern(settings, error);
    bool is_done = describe_media(&provenance, settings->given[OPTION_JSON], error);
    provenance_free(&provenance);
    return is_done;
}
