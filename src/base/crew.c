#include "base/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

/* Waking a thread takes longer than many a task, so one with nothing to do first yields this many times. */
enum { PATIENCE = 200 };

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    crew_task *run;
    void *context;
    int next_task, task_count, hired;
    atomic_int round, running;
    bool has_failed, is_dismissed;
    int thread_count;
    pthread_t threads[];
};

/* Called and left with the lock held, like take_tasks. It may return early. */
static void await_change(struct crew *crew, const atomic_int *value)
{
    int old = *value;
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < PATIENCE && *value == old; i++)
        sched_yield();
    pthread_mutex_lock(&crew->lock);
    if (*value == old)
        pthread_cond_wait(&crew->changed, &crew->lock);
}

static void take_tasks(struct crew *crew, int worker)
{
    while (crew->next_task < crew->task_count && !crew->has_failed) {
        int task = crew->next_task++;
        crew->running++;
        pthread_mutex_unlock(&crew->lock);
        bool succeeded = crew->run(crew->context, task, worker);
        pthread_mutex_lock(&crew->lock);
        crew->has_failed |= !succeeded;
        if (!--crew->running)
            pthread_cond_broadcast(&crew->changed);
    }
}

static void *work(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    int worker = ++crew->hired;
    while (!crew->is_dismissed) {
        take_tasks(crew, worker);
        if (!crew->is_dismissed)
            await_change(crew, &crew->round);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

struct crew *crew_create(int workers, struct lifegen_error *error)
{
    struct crew *crew = allocate(1, sizeof *crew + workers * sizeof(pthread_t), error);
    if (!crew)
        return NULL;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    while (crew->thread_count < workers - 1 &&
           pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) == 0)
        crew->thread_count++;
    return crew;
}

bool crew_run(struct crew *crew, crew_task *run, void *context, int task_count)
{
    pthread_mutex_lock(&crew->lock);
    crew->run = run;
    crew->context = context;
    crew->next_task = 0;
    crew->task_count = task_count;
    crew->round++;
    pthread_cond_broadcast(&crew->changed);
    take_tasks(crew, 0);
    while (crew->running)
        await_change(crew, &crew->running);
    bool succeeded = !crew->has_failed;
    pthread_mutex_unlock(&crew->lock);
    return succeeded;
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->is_dismissed = true;
    crew->round++;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
