#include "cli/watch.h"

#include <inttypes.h>

#include "cli/interrupt.h"
#include "cli/report.h"

static bool keep_going(void *context, int64_t generation)
{
    struct watch *watch = context;
    if (watch->progress.is_enabled)
        progress_update(&watch->progress, watch->job.stage.name, job_progress(&watch->job, generation));
    return !interrupt_is_pending();
}

static void show_notice(void *context, const char *message)
{
    struct watch *watch = context;
    progress_erase(&watch->progress);
    report_line("%s", message);
}

bool watch_begin(struct watch *watch, const struct settings *settings, unsigned needs, struct lifegen_error *error)
{
    *watch = (struct watch){.host = settings_host(settings), .progress = progress_begin(settings->given[OPTION_QUIET])};
    watch->host.keep_going = keep_going;
    watch->host.notice = show_notice;
    watch->host.context = watch;
    if (!start_open(&watch->start, settings, error) ||
        !job_open(&watch->job, settings, &watch->start, &watch->host, needs, error) ||
        !job_check_outputs(&watch->job, error))
        return false;
    if (settings->seed.was_picked)
        report_line("seed %" PRIu32, settings->seed.number);
    /* Until here there is nothing to clean up, so a signal may simply end the process. */
    interrupt_catch();
    return true;
}

void watch_end(struct watch *watch)
{
    progress_erase(&watch->progress);
    job_close(&watch->job);
    start_close(&watch->start);
}
