/* lifegen [PATTERN] [options]: saves the run, or plays it in the terminal. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output_target.h"
#include "cli/commands.h"
#include "cli/player.h"
#include "cli/report.h"
#include "cli/watch.h"

static bool is_standard_output(const char *path)
{
    struct stat file, standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &file) == 0 && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&file, &standard) &&
            (!S_ISCHR(file.st_mode) || isatty(STDOUT_FILENO)));
}

static bool check_standard_output(const struct job *job, struct lifegen_error *error)
{
    int writers = job->settings->given[OPTION_JSON];
    for (size_t i = 0; i < job->output_count; i++) {
        const struct job_output *output = &job->outputs[i];
        if (!is_standard_output(output->path))
            continue;
        if (++writers > 1)
            return fail_input(error, "standard output can take one output, or --json; save %s to a file", output->path);
        if ((output->type->needs & NEEDS_PIXELS) && isatty(STDOUT_FILENO))
            return fail_input(error, "standard output is a terminal; send it to a file or a pipe");
    }
    return true;
}

static void report_loop(const struct job *job)
{
    const struct loop *loop = &job->plan.loop;
    if (job->settings->given[OPTION_LOOP] && !job->settings->given[OPTION_QUIET])
        report_line("the loop has period %" PRId64 " and starts at generation %" PRId64, loop->period,
                    loop->first_generation);
}

static void report_output(const struct job *job, const struct job_output *output)
{
    const struct plan *plan = &job->plan;
    int64_t last = plan->first_generation + plan->timeline.generations;
    char span[128], size[32];
    if ((output->type->needs & NEEDS_EVERY_FRAME) && plan->timeline.frames > 1)
        snprintf(span, sizeof span, "generations %" PRId64 " to %" PRId64 ", %" PRId64 " frames",
                 plan->first_generation, last, plan->timeline.frames);
    else
        snprintf(span, sizeof span, "generation %" PRId64, last);
    double bytes = (double)output->size_bytes;
    if (bytes < 1000)
        snprintf(size, sizeof size, "%.0f bytes", bytes);
    else
        snprintf(size, sizeof size, bytes < 1e6 ? "%.1f kB" : "%.1f MB", bytes < 1e6 ? bytes / 1e3 : bytes / 1e6);
    report_line("saved %s: %s, %s", strcmp(output->path, "-") == 0 ? "to standard output" : output->path, span, size);
}

static char *describe_run(struct job *job, double seconds, struct lifegen_error *error)
{
    const struct plan *plan = &job->plan;
    cell_count population;
    if (!universe_population(job->universe, &population, error))
        return NULL;
    json_t *outputs = json_array();
    bool is_listed = true;
    for (size_t i = 0; i < job->output_count; i++) {
        const struct job_output *output = &job->outputs[i];
        json_t *entry = json_pack("{so ss sI}", "path", report_json_text(output->path), "format",
                                  output->type->extension, "size", (json_int_t)output->size_bytes);
        is_listed &= json_array_append_new(outputs, entry) == 0;
    }
    if (!is_listed) {
        json_decref(outputs);
        fail_memory(error);
        return NULL;
    }
    bool has_frames = job->needs & NEEDS_EVERY_FRAME || job->output_count == 0;
    json_t *seed = job->start->has_soup ? json_integer(job->start->soup.seed) : json_null();
    return report_json_line(json_pack("{so sI sI sI sI so so sf}", "outputs", outputs, "frames",
                                      (json_int_t)(has_frames ? plan->timeline.frames : 1), "generations",
                                      (json_int_t)plan->timeline.generations, "first_generation",
                                      (json_int_t)plan->first_generation, "last_generation",
                                      (json_int_t)job->universe->generation, "final_population",
                                      report_json_count(population), "seed", seed, "time", seconds),
                            error);
}

static bool save(struct watch *watch, double start_seconds, struct lifegen_error *error)
{
    struct job *job = &watch->job;
    const bool *given = job->settings->given;
    /* The summary is made first, so that it cannot fail a run whose files are already in place. */
    char *summary = NULL;
    bool is_saved = check_standard_output(job, error) && job_plan(job, error) && job_prepare(job, error) &&
                    (!given[OPTION_JSON] || (summary = describe_run(job, clock_seconds() - start_seconds, error))) &&
                    job_commit(job, error);
    progress_erase(&watch->progress);
    if (is_saved) {
        report_loop(job);
        for (size_t i = 0; i < job->output_count && !given[OPTION_QUIET]; i++)
            report_output(job, &job->outputs[i]);
        if (summary)
            puts(summary);
    }
    free(summary);
    return is_saved;
}

static bool play(struct watch *watch, struct lifegen_error *error)
{
    const bool *given = watch->job.settings->given;
    if (!isatty(STDOUT_FILENO))
        return fail_input(error, "there is no terminal to play in; pass --save FILE, such as --save life.gif");
    if (!job_plan(&watch->job, error))
        return false;
    progress_erase(&watch->progress);
    watch->progress.is_enabled = false;
    report_loop(&watch->job);
    bool has_length =
        given[OPTION_GENERATIONS] || given[OPTION_FRAMES] || given[OPTION_DURATION] || given[OPTION_UNTIL];
    return player_run(&watch->job, has_length && !given[OPTION_LOOP], error);
}

bool render_command(const struct settings *settings, struct lifegen_error *error)
{
    double start_seconds = clock_seconds();
    bool plays = !settings->given[OPTION_SAVE] && !settings->given[OPTION_JSON];
    struct watch watch;
    bool is_done = watch_begin(&watch, settings, plays ? NEEDS_PIXELS | NEEDS_EVERY_FRAME : 0, error) &&
                   (plays ? play(&watch, error) : save(&watch, start_seconds, error));
    watch_end(&watch);
    return is_done;
}
