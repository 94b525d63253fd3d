#include "sweep/runner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sweep/outcome.h"

enum { MAX_NOTICES = 10, POLL_NANOSECONDS = 50000000, NANOSECONDS = 1000000000 };

struct runner {
    struct results results;
    atomic_bool is_stopping;

    pthread_mutex_t lock; /* guards the rest, and all writing to the results */
    pthread_cond_t worker_ended;
    int64_t next_job;
    int running_count, notice_count;
    struct lifegen_error *error; /* set by whoever stops the sweep */
};

struct worker {
    struct runner *runner;
    pthread_t thread;
    struct host host;
    struct trial *trial;
    struct outcome outcome;
};

static void stop(struct runner *runner, const struct lifegen_error *reason)
{
    if (!atomic_exchange(&runner->is_stopping, true))
        *runner->error = *reason;
}

static void tell(struct worker *worker, const char *message)
{
    struct runner *runner = worker->runner;
    if (runner->notice_count == MAX_NOTICES)
        return;
    struct lifegen_error notice;
    error_set(&notice, LIFEGEN_OK, "%s", message);
    variation_blame(&worker->trial->variation, &notice);
    host_notice(runner->results.host, "%s", notice.message);
    if (++runner->notice_count == MAX_NOTICES)
        host_notice(runner->results.host, "any further messages from jobs are left out");
}

static void worker_notice(void *context, const char *message)
{
    struct worker *worker = context;
    pthread_mutex_lock(&worker->runner->lock);
    tell(worker, message);
    pthread_mutex_unlock(&worker->runner->lock);
}

static bool worker_keep_going(void *context, int64_t generation)
{
    (void)generation;
    return !atomic_load(&((struct worker *)context)->runner->is_stopping);
}

static bool keep_outcome(struct worker *worker, int64_t job, struct lifegen_error *error)
{
    struct results *results = &worker->runner->results;
    const struct outcome *outcome = &worker->outcome;
    uint64_t place = outcome->earlier.place;
    if (!outcome->is_reused && !journal_append(&results->journal, &outcome->line, &place, error))
        return false;
    if (outcome->has_failed)
        tell(worker, outcome->failure.message);
    struct sweep_status *status = results->status;
    ++*(outcome->has_failed ? &status->failed : outcome->is_reused ? &status->reused : &status->ran);
    return !results->sweep->writes_reports || table_add(&results->places, (uint64_t)job, place, error);
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct runner *runner = worker->runner;
    const struct sweep *sweep = runner->results.sweep;
    pthread_mutex_lock(&runner->lock);
    while (runner->next_job < sweep->job_count && !atomic_load(&runner->is_stopping)) {
        int64_t job = runner->next_job;
        runner->next_job += sweep->shard.count;
        pthread_mutex_unlock(&runner->lock);
        struct lifegen_error error;
        bool ok = outcome_get(&worker->outcome, worker->trial, job, &runner->results.journal, &worker->host, &error);
        pthread_mutex_lock(&runner->lock);
        if (!ok || !keep_outcome(worker, job, &error))
            stop(runner, &error);
    }
    runner->running_count--;
    pthread_cond_signal(&runner->worker_ended);
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

/* Jobs that were done before take no time, so the estimate leaves them out. */
static void watch(struct runner *runner)
{
    struct sweep_status *status = runner->results.status;
    while (runner->running_count) {
        struct lifegen_error error;
        int64_t total = max_int64(1, sweep_shard_size(runner->results.sweep) - status->reused);
        if (!sweep_poll(runner->results.host, status, "running", status->ran + status->failed, total, &error))
            stop(runner, &error);
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS;
        due.tv_nsec = (due.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS;
        pthread_cond_timedwait(&runner->worker_ended, &runner->lock, &due);
    }
}

/* Unless --jobs says how busy to be, a few large jobs share the spare threads. */
static bool start_worker(struct worker *worker, struct runner *runner, int count, struct lifegen_error *error)
{
    const struct host *host = runner->results.host;
    const bool *given = runner->results.sweep->settings->given;
    worker->runner = runner;
    worker->host = (struct host){
        .threads = given[OPTION_JOBS] && !given[OPTION_THREADS] ? 1 : max_int(1, host->threads / count),
        .cpu = host->cpu,
        .max_memory_bytes = host->max_memory_bytes / (given[OPTION_MAX_MEMORY] ? 1 : (uint64_t)count),
        .keep_going = worker_keep_going,
        .notice = worker_notice,
        .context = worker,
    };
    if (!(worker->trial = trial_create(runner->results.sweep, error)))
        return false;
    int failure = pthread_create(&worker->thread, NULL, work, worker);
    return !failure || fail_run(error, "cannot start %d jobs at once: %s; lower --jobs", count, strerror(failure));
}

static int64_t jobs_at_once(const struct results *results)
{
    const struct settings *settings = results->sweep->settings;
    return settings->given[OPTION_JOBS] ? settings->jobs : results->host->threads;
}

static bool run_jobs(struct runner *runner)
{
    const struct sweep *sweep = runner->results.sweep;
    int count = (int)min_int64(jobs_at_once(&runner->results), sweep_shard_size(sweep));
    struct worker *workers = allocate((size_t)count, sizeof *workers, runner->error);
    if (!workers)
        return false;
    struct lifegen_error error;
    pthread_mutex_lock(&runner->lock);
    while (runner->running_count < count && start_worker(&workers[runner->running_count], runner, count, &error))
        runner->running_count++;
    int started = runner->running_count;
    if (started < count)
        stop(runner, &error);
    watch(runner);
    pthread_mutex_unlock(&runner->lock);
    for (int i = 0; i < count; i++) {
        if (i < started)
            pthread_join(workers[i].thread, NULL);
        trial_free(workers[i].trial);
        outcome_free(&workers[i].outcome);
    }
    free(workers);
    return !atomic_load(&runner->is_stopping);
}

bool sweep_run(const struct sweep *sweep, const struct host *host, struct sweep_status *status,
               uint64_t report_bytes[REPORT_COUNT], struct lifegen_error *error)
{
    struct runner runner = {
        .results = {.sweep = sweep, .host = host, .status = status, .places = table_for((uint64_t)sweep->job_count)},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .worker_ended = PTHREAD_COND_INITIALIZER,
        .next_job = sweep->shard.index,
        .error = error,
    };
    struct results *results = &runner.results;
    const struct shard *shard = sweep->settings->given[OPTION_SHARD] ? &sweep->shard : NULL;
    int report_threads = (int)min_int64(jobs_at_once(results), host->threads);
    bool ok = journal_open(&results->journal, sweep->folder, host, error) &&
              (!sweep->writes_reports || reports_check(results, error)) &&
              journal_begin_writing(&results->journal, sweep->folder, shard, error) && run_jobs(&runner) &&
              (!sweep->writes_reports || reports_write(results, report_threads, report_bytes, error));
    journal_close(&results->journal);
    table_free(&results->places);
    return ok;
}
