#include "sweep/trial.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

struct trial *trial_create(const struct sweep *sweep, struct lifegen_error *error)
{
    struct trial *trial = allocate(1, sizeof *trial, error);
    if (trial)
        trial->variation.sweep = sweep;
    return trial;
}

static void close_job(struct trial *trial)
{
    job_close(&trial->job);
    start_close(&trial->start);
    trial->start = (struct start){0};
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    close_job(trial);
    variation_free(&trial->variation);
    free(trial);
}

/* An elementary rule has a length of its own: the height of its board. */
static bool runs_until_settled(const struct trial *trial)
{
    static const enum option_id lengths[] = {OPTION_GENERATIONS, OPTION_FRAMES, OPTION_DURATION, OPTION_UNTIL,
                                             OPTION_LOOP};
    const struct settings *settings = &trial->settings;
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (settings->given[lengths[i]])
            return false;
    return !settings->saves.count && settings->step.first == settings->step.last &&
           trial->start.rule->family != RULE_ELEMENTARY;
}

bool trial_open(struct trial *trial, const struct host *host, struct lifegen_error *error)
{
    close_job(trial);
    struct settings *settings = &trial->settings;
    return variation_apply(&trial->variation, settings, error) && start_open(&trial->start, settings, error) &&
           (!runs_until_settled(trial) || settings_set(settings, OPTION_UNTIL, "settled", error)) &&
           job_open(&trial->job, settings, &trial->start, host, 0, error);
}

void trial_append_portable_command(struct buffer *buffer, struct trial *trial)
{
    struct text_list *saves = &trial->settings.saves;
    for (size_t i = 0; i < saves->count; i++)
        saves->items[i] = text_base_name(trial->variation.paths[i]);
    settings_append_command(buffer, &trial->settings);
    for (size_t i = 0; i < saves->count; i++)
        saves->items[i] = trial->variation.paths[i];
}
