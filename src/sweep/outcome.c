#include "sweep/outcome.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/class.h"
#include "analysis/entropy.h"
#include "base/output_series.h"
#include "base/text.h"
#include "job/inputs.h"
#include "job/plan.h"
#include "sweep/files.h"
#include "sweep/snapshot.h"

static bool as_record(struct outcome *outcome, struct record *record, struct lifegen_error *error)
{
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!(record->fields[field] = buffer_text(&outcome->fields[field], error)))
            return false;
    return true;
}

static void clear_fields(struct outcome *outcome, enum field first)
{
    for (int field = first; field < FIELD_COUNT; field++)
        outcome->fields[field].size = 0;
}

static bool identify(struct outcome *outcome, struct trial *trial, const struct host *host, struct lifegen_error *error)
{
    bool is_open = trial_open(trial, host, error);
    trial_append_portable_command(&outcome->fields[FIELD_COMMAND], trial);
    for (size_t i = 0; i < trial->variation.file_count; i++) {
        buffer_append_text(&outcome->fields[FIELD_NAMES], i ? " " : "");
        text_append_shell_word(&outcome->fields[FIELD_NAMES], trial->variation.names[i]);
    }
    return is_open &&
           inputs_append_hashes(&outcome->fields[FIELD_INPUTS], &trial->settings, &trial->start, NULL, error);
}

static bool take_fingerprint(const struct job *job, int64_t frames, struct fingerprint *fingerprint,
                             struct lifegen_error *error)
{
    *fingerprint = (struct fingerprint){0};
    for (const struct job_output *output = job->outputs; output < job->outputs + job->output_count; output++) {
        if (!output->type->is_sequence && !fingerprint_add_file(fingerprint, output->path, error))
            return false;
        for (int64_t frame = 0; output->type->is_sequence && frame < frames; frame++) {
            char path[PATH_MAX];
            if (!series_path(output->path, frame, path, error) || !fingerprint_add_file(fingerprint, path, error))
                return false;
        }
    }
    return true;
}

/* Another sweep may have saved other content under the same names since, so it is not enough that the files exist. */
static bool still_holds(const struct record *record, const struct job *job, bool wants_thumbnail)
{
    struct fingerprint fingerprint;
    struct lifegen_error ignored;
    return (!wants_thumbnail || *record->fields[FIELD_THUMBNAIL]) &&
           take_fingerprint(job, strtoll(record->fields[FIELD_FRAMES], NULL, 10), &fingerprint, &ignored) &&
           strcmp(fingerprint_to_text(fingerprint).text, record->fields[FIELD_FINGERPRINT]) == 0;
}

static bool find_earlier(struct outcome *outcome, const struct job *job, bool wants_thumbnail,
                         const struct journal *journal, struct lifegen_error *error)
{
    struct record wanted;
    struct table_search search = {0};
    if (!as_record(outcome, &wanted, error))
        return false;
    do {
        if (!journal_find(journal, &wanted, &search, &outcome->earlier, error))
            return false;
    } while (search.is_found && !still_holds(&outcome->earlier.record, job, wants_thumbnail));
    outcome->is_reused = search.is_found;
    return true;
}

static bool record_files(struct job *job, struct lifegen_error *error)
{
    for (size_t i = 0; i < job->output_count; i++)
        if (!files_make_parents(job->outputs[i].path, error))
            return false;
    return job_record(job, error);
}

/* With nothing to save, the run that found the fate is carried on, and a board need not go round its cycle again. */
static bool skip_to_end(struct job *job, const struct fate *fate, struct lifegen_error *error)
{
    int64_t last = job->plan.first_generation + job->plan.timeline.generations;
    /* A pattern that explodes would fill the memory long before a cap that nobody asked for. */
    const bool *given = job->settings->given;
    if (fate->kind == FATE_UNSETTLED && given[OPTION_UNTIL] && !given[OPTION_GENERATIONS] && !given[OPTION_FRAMES])
        last = min_int64(last, fate->followed_to);
    bool repeats = fate->kind != FATE_UNSETTLED && grid_is_bounded(&job->start->grid) && !fate->dx && !fate->dy;
    if (repeats && job->ending) {
        /* An emulated B0 rule alternates, whatever the period of its cells. */
        int64_t cycle = fate->period * max_int(1, job->start->rule->phase_count);
        last = job->ending->generation + floor_modulo(last - job->ending->generation, cycle);
    }
    return plan_step_to(job, last, "running", error);
}

static bool run(struct job *job, struct fate *fate, struct buffer *thumbnail, struct lifegen_error *error)
{
    if (!job_plan(job, error))
        return false;
    *fate = job->plan.fate;
    bool needs_run = snapshot_needs_run(job);
    return (job->plan.has_fate || fate_find_ending(job->universe, job->plan.timeline.generations, fate,
                                                   job->output_count ? NULL : &job->ending, error)) &&
           (!thumbnail || !needs_run || snapshot_append(thumbnail, job, error)) &&
           (job->output_count ? record_files(job, error) : skip_to_end(job, fate, error)) &&
           (!thumbnail || needs_run || snapshot_append(thumbnail, job, error));
}

static bool classify_elementary(const struct job *job, enum wolfram_class *class, struct lifegen_error *error)
{
    struct universe *start = start_universe(job->start, (enum engine)job->settings->engine, job->host, error);
    bool ok = start && class_of_elementary(start, class, error);
    universe_free(start);
    return ok;
}

static bool describe(struct buffer *fields, const struct job *job, const struct fate *fate, struct lifegen_error *error)
{
    cell_count population;
    double entropy;
    struct fingerprint fingerprint;
    if (!universe_population(job->universe, &population, error) || !entropy_find(job->universe, &entropy, error) ||
        !take_fingerprint(job, job->plan.timeline.frames, &fingerprint, error))
        return false;
    enum wolfram_class class = class_of_run(fate, job->start->generation, population, entropy);
    if (job->start->rule->family == RULE_ELEMENTARY && !classify_elementary(job, &class, error))
        return false;
    buffer_append_text(&fields[FIELD_KIND], fate_kind_name(fate->kind));
    if (fate->kind != FATE_UNSETTLED) {
        buffer_printf(&fields[FIELD_PERIOD], "%" PRId64, fate->period);
        buffer_printf(&fields[FIELD_SETTLED_AT], "%" PRId64, fate->settled_at);
    }
    cell_count peak = population > fate->peak_population ? population : fate->peak_population;
    buffer_append_text(&fields[FIELD_FINAL_POPULATION], count_to_text(population).digits);
    buffer_append_text(&fields[FIELD_PEAK_POPULATION], count_to_text(peak).digits);
    buffer_printf(&fields[FIELD_ENTROPY], "%.4f", entropy);
    buffer_append_text(&fields[FIELD_CLASS], class_name(class));
    buffer_printf(&fields[FIELD_FRAMES], "%" PRId64, job->plan.timeline.frames);
    buffer_append_text(&fields[FIELD_FINGERPRINT], fingerprint_to_text(fingerprint).text);
    return true;
}

bool outcome_get(struct outcome *outcome, struct trial *trial, int64_t job, const struct journal *journal,
                 const struct host *host, struct lifegen_error *error)
{
    struct buffer *thumbnail = job < GALLERY_MAX_JOBS ? &outcome->fields[FIELD_THUMBNAIL] : NULL;
    struct lifegen_error *failure = &outcome->failure;
    clear_fields(outcome, 0);
    outcome->is_reused = false;
    if (!variation_select(&trial->variation, job, error))
        return false;
    outcome->has_failed = !identify(outcome, trial, host, failure);
    if (!outcome->has_failed) {
        if (!find_earlier(outcome, &trial->job, thumbnail, journal, error))
            return false;
        if (outcome->is_reused)
            return true;
        struct fate fate;
        outcome->has_failed =
            !run(&trial->job, &fate, thumbnail, failure) || !describe(outcome->fields, &trial->job, &fate, failure);
    }
    if (outcome->has_failed) {
        if (failure->status == LIFEGEN_CANCELLED)
            return error_as_false(error_set(error, failure->status, "%s", failure->message));
        clear_fields(outcome, FIELD_STATUS);
        buffer_append_text(&outcome->fields[FIELD_REASON], failure->message);
    }
    buffer_append_text(&outcome->fields[FIELD_STATUS], outcome->has_failed ? "failed" : "ok");
    struct record record;
    if (!as_record(outcome, &record, error))
        return false;
    outcome->line.size = 0;
    record_append_line(&outcome->line, &record);
    return true;
}

void outcome_free(struct outcome *outcome)
{
    for (int field = 0; field < FIELD_COUNT; field++)
        buffer_free(&outcome->fields[field]);
    buffer_free(&outcome->earlier.line);
    buffer_free(&outcome->line);
}
