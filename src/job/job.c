#include "job/job.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "job/inputs.h"
#include "job/plan.h"
#include "job/take.h"

static bool find_type(struct job_output *output, const struct settings *settings, struct lifegen_error *error)
{
    bool has_columns = settings->given[OPTION_COLUMNS];
    if (strcmp(output->path, "-") != 0)
        output->type = sink_type_for(output->path, NULL, has_columns, error);
    else if (!settings->format)
        return fail_input(error, "--save - needs a type; add --format, such as --format gif");
    output->uses_format = !output->type && settings->format;
    if (output->uses_format)
        output->type = sink_type_for(output->path, settings->format, has_columns, error);
    return output->type;
}

static bool check_format_is_used(const struct job *job, struct lifegen_error *error)
{
    const char *format = job->settings->format;
    for (size_t i = 0; format && i < job->output_count; i++) {
        const struct job_output *output = &job->outputs[i];
        if (sink_type_for(output->path, format, job->settings->given[OPTION_COLUMNS], error) == output->type)
            return true;
    }
    return !format || fail_input(error, "--format %s contradicts the name %s; drop one", format, job->outputs[0].path);
}

bool job_open(struct job *job, const struct settings *settings, const struct start *start, const struct host *host,
              unsigned needs, struct lifegen_error *error)
{
    *job = (struct job){.settings = settings, .start = start, .host = host, .needs = needs, .stage.name = "starting"};
    job->look = settings_look(settings);
    if (start->has_soup)
        snprintf(job->seed_text, sizeof job->seed_text, "%" PRIu32, start->soup.seed);
    for (; job->output_count < settings->saves.count; job->output_count++) {
        struct job_output *output = &job->outputs[job->output_count];
        output->path = settings->saves.items[job->output_count];
        if (!find_type(output, settings, error) ||
            !inputs_check_spared(settings, start, output->type, output->path, error))
            return false;
        job->needs |= output->type->needs;
    }
    return check_format_is_used(job, error) && plan_length(job, error);
}

static bool resolve_folder(const char *path, char resolved[PATH_MAX])
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(text_base_name(path) - path), path);
    return realpath(folder, resolved);
}

static bool name_one_file(const struct job_output *a, const struct job_output *b)
{
    char a_folder[PATH_MAX], b_folder[PATH_MAX];
    if (strcmp(text_base_name(a->path), text_base_name(b->path)) != 0)
        return sink_would_write(a->type, a->path, b->path) || sink_would_write(b->type, b->path, a->path);
    return resolve_folder(a->path, a_folder) && resolve_folder(b->path, b_folder) && strcmp(a_folder, b_folder) == 0;
}

bool job_check_formats(const struct job *job, struct lifegen_error *error)
{
    /* The picture is not known yet, so the smallest stands in for it. */
    static const struct canvas smallest = {.width_px = 2, .height_px = 2, .color_count = 2, .max_distinct_rows = 2};
    struct recording recording = take_recording(job, &smallest);
    if (job->settings->given[OPTION_UNTIL] || job->settings->given[OPTION_LOOP])
        recording.frames = 1;
    for (size_t i = 0; i < job->output_count; i++) {
        const struct sink_type *type = job->outputs[i].type;
        if (type->check && !type->check(&recording, error))
            return false;
    }
    return true;
}

bool job_check_outputs(const struct job *job, struct lifegen_error *error)
{
    for (size_t i = 0; i < job->output_count; i++) {
        const struct job_output *output = &job->outputs[i];
        if (!output_check(output->path, error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (name_one_file(&job->outputs[earlier], output))
                return fail_input(error, "two outputs would be written to %s; give each its own name", output->path);
    }
    return job_check_formats(job, error);
}

double job_progress(const struct job *job, int64_t generation)
{
    const struct job_stage *stage = &job->stage;
    double done = stage->frames        ? (double)stage->frame / (double)stage->frames
                  : stage->generations ? (double)(generation - stage->first_generation) / (double)stage->generations
                                       : 0;
    return done < 0 ? 0 : done > 1 ? 1 : done;
}

void job_close(struct job *job)
{
    for (size_t i = 0; i < job->take_count; i++)
        take_close(&job->takes[i]);
    free(job->takes);
    camera_free(&job->still_camera);
    camera_free(&job->plan.camera);
    universe_free(job->universe);
    universe_free(job->ending);
    *job = (struct job){0};
}
