/* lifegen sweep. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "sweep/check.h"
#include "sweep/files.h"
#include "sweep/runner.h"
#include "sweep/trial.h"

struct session {
    struct sweep sweep;
    struct host host;
    struct sweep_status status;
    struct progress progress;
    uint64_t report_bytes[REPORT_COUNT];
    double start_seconds;
};

static bool keep_going(void *context, int64_t generation)
{
    (void)generation;
    struct session *session = context;
    progress_update(&session->progress, session->status.stage, session->status.fraction);
    return !interrupt_is_pending();
}

static void notice(void *context, const char *message)
{
    progress_erase(&((struct session *)context)->progress);
    report_line("%s", message);
}

static bool print_commands(struct session *session, struct lifegen_error *error)
{
    const struct sweep *sweep = &session->sweep;
    struct trial *trial = trial_create(sweep, error);
    struct buffer line = {0};
    bool ok = trial;
    progress_erase(&session->progress);
    session->progress = progress_begin(true);
    for (int64_t job = sweep->shard.index; ok && job < sweep->job_count && !ferror(stdout); job += sweep->shard.count) {
        ok = host_poll(&session->host, 0, error) && variation_select(&trial->variation, job, error) &&
             trial_open(trial, &session->host, error);
        line.size = 0;
        if (ok)
            settings_append_command(&line, &trial->settings);
        ok = ok && buffer_text(&line, error);
        if (ok)
            puts((const char *)line.bytes);
    }
    buffer_free(&line);
    trial_free(trial);
    return ok && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                  fail_run(error, "cannot write to standard output: %s", strerror(errno)));
}

static bool print_json(const struct session *session, struct lifegen_error *error)
{
    const struct sweep *sweep = &session->sweep;
    const struct sweep_status *status = &session->status;
    struct buffer path = {0};
    json_t *outputs = json_array();
    bool ok = true;
    for (size_t i = 0; ok && sweep->writes_reports && i < REPORT_COUNT; i++)
        ok = files_join(&path, sweep->folder, report_types[i].name, error) &&
             json_array_append_new(outputs, json_pack("{so sI}", "path", report_json_text((const char *)path.bytes),
                                                      "size", (json_int_t)session->report_bytes[i])) == 0;
    buffer_free(&path);
    if (!ok) {
        json_decref(outputs);
        return fail_memory(error);
    }
    return report_json(json_pack("{so sI sI sI sI so sf}", "out", report_json_text(sweep->folder), "jobs",
                                 (json_int_t)sweep_shard_size(sweep), "ran", (json_int_t)status->ran, "reused",
                                 (json_int_t)status->reused, "failed", (json_int_t)status->failed, "outputs", outputs,
                                 "time", clock_seconds() - session->start_seconds),
                       error);
}

static bool conclude(const struct session *session, struct lifegen_error *error)
{
    const struct sweep *sweep = &session->sweep;
    const struct sweep_status *status = &session->status;
    const bool *given = sweep->settings->given;
    int64_t total = sweep_shard_size(sweep);
    if (given[OPTION_JSON] && !print_json(session, error))
        return false;
    if (status->failed)
        return fail_run(error, "%" PRId64 " of %" PRId64 " jobs failed%s; the same command tries them again",
                        status->failed, total, sweep->writes_reports ? " (results.csv has the reasons)" : "");
    if (!given[OPTION_QUIET])
        report_line("%s: %" PRId64 " job%s, %" PRId64 " run now and %" PRId64 " before%s", sweep->folder, total,
                    total == 1 ? "" : "s", status->ran, status->reused,
                    sweep->writes_reports ? "; see results.csv, index.html and contact-sheet.png" : "");
    return true;
}

static bool run(struct session *session, const struct settings *settings, struct lifegen_error *error)
{
    struct sweep *sweep = &session->sweep;
    if (settings->given[OPTION_DRY_RUN] && settings->given[OPTION_JSON])
        return fail_input(error, "--dry-run cannot go with --json: each prints to standard output, so keep one");
    if (!sweep_open(sweep, settings, error) || !sweep_check(sweep, &session->host, &session->status, error))
        return false;
    if (settings->seed.was_picked)
        host_notice(&session->host, "picked seed %" PRIu32 "; to resume, pass it as --seed", settings->seed.number);
    if (settings->given[OPTION_DRY_RUN])
        return print_commands(session, error);
    interrupt_catch();
    if (!sweep_run(sweep, &session->host, &session->status, session->report_bytes, error))
        return false;
    progress_erase(&session->progress);
    return conclude(session, error);
}

bool sweep_command(const struct settings *settings, struct lifegen_error *error)
{
    struct session *session = allocate(1, sizeof *session, error);
    if (!session)
        return false;
    session->start_seconds = clock_seconds();
    session->progress = progress_begin(settings->given[OPTION_QUIET]);
    session->host = settings_host(settings);
    session->host.keep_going = keep_going;
    session->host.notice = notice;
    session->host.context = session;
    bool ok = run(session, settings, error);
    progress_erase(&session->progress);
    sweep_close(&session->sweep);
    free(session);
    return ok;
}
