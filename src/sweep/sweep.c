#include "sweep/sweep.h"

#include <string.h>

#include "base/span.h"
#include "job/options.h"

static bool check_may_vary(const struct sweep *sweep, enum option_id id, struct lifegen_error *error)
{
    const struct option_spec *spec = &option_specs[id];
    if (id == OPTION_SAVE || id == OPTION_FORMAT)
        return fail_input(error, "outputs cannot vary; give --save once for each");
    if (id != OPTION_ENGINE && (spec->group >= GROUP_SWEEP || (spec->flags & FOR_TERMINAL)))
        return fail_input(error, "--%s changes no result, so it cannot vary", spec->name);
    if (id != OPTION_PLACE && id != OPTION_CAMERA && sweep->common.given[id])
        return fail_input(error, "%s is also given a fixed value; keep one", spec->name);
    for (size_t i = 0; i < sweep->axis_count; i++)
        if (sweep->axes[i].option == id)
            return fail_input(error, "%s is varied twice; join the values with commas", spec->name);
    return sweep->axis_count < MAX_AXES || fail_input(error, "at most %d options can vary", MAX_AXES);
}

static bool add_axis(struct sweep *sweep, const char *text, struct lifegen_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail_input(error, "expected NAME=VALUES, such as seed=1..100");
    text += strspn(text, "-");
    struct span typed = {text, equals};
    char name[64];
    snprintf(name, sizeof name, "%.*s", SPAN_QUOTE(typed));
    for (char *letter = name; *letter; letter++)
        *letter = lower_case(*letter);
    enum option_id id = OPTION_PATTERN;
    if ((strcmp(name, option_specs[id].name) != 0 && !option_find(name, &id, error)) ||
        !check_may_vary(sweep, id, error))
        return false;

    struct axis *axis = &sweep->axes[sweep->axis_count++];
    *axis = (struct axis){.option = id, .name = option_specs[id].name, .stride = 1};
    if (!value_list_parse(&axis->values, equals + 1, id == OPTION_PATTERN, error))
        return false;
    for (struct axis *outer = sweep->axes; outer < axis; outer++)
        outer->stride *= axis->values.count;
    sweep->job_count *= axis->values.count;
    return sweep->job_count <= MAX_JOBS || fail_input(error, "that makes more than %d jobs; split the sweep", MAX_JOBS);
}

bool sweep_open(struct sweep *sweep, const struct settings *settings, struct lifegen_error *error)
{
    const bool *given = settings->given;
    *sweep = (struct sweep){
        .settings = settings,
        .common = *settings,
        .folder = settings->out_folder,
        .job_count = 1,
        .shard = given[OPTION_SHARD] ? settings->shard : (struct shard){0, 1},
        .writes_reports = !given[OPTION_SHARD] && !given[OPTION_NO_REPORTS],
    };
    if (!settings->varied.count)
        return fail_input(error, "a sweep needs something to vary, such as --vary seed=1..100");
    if (!sweep->folder || !*sweep->folder)
        return fail_input(error, "a sweep needs a folder for its results; add --out DIR");
    if (given[OPTION_FORMAT])
        return fail_input(error, "a sweep takes each output's type from its name; drop --format");

    for (enum option_id id = 0; id < OPTION_TOTAL; id++)
        if (id == OPTION_SAVE || id == OPTION_COLUMNS || (option_specs[id].group >= GROUP_SWEEP && id != OPTION_ENGINE))
            settings_unset(&sweep->common, id);
    for (size_t i = 0; i < settings->varied.count; i++)
        if (!add_axis(sweep, settings->varied.items[i], error))
            return fail_within(error, "--vary %.80s: ", settings->varied.items[i]);
    return true;
}

void sweep_close(struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        value_list_free(&sweep->axes[i].values);
    sweep->axis_count = 0;
}

int64_t sweep_shard_size(const struct sweep *sweep)
{
    return ceiling_divide(sweep->job_count - sweep->shard.index, sweep->shard.count);
}

bool sweep_poll(const struct host *host, struct sweep_status *status, const char *stage, int64_t done, int64_t total,
                struct lifegen_error *error)
{
    status->stage = stage;
    status->fraction = (double)done / (double)total;
    return host_poll(host, 0, error);
}
