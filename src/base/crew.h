/* Threads that share out the parts of one piece of work, such as a pass over a board. */
#pragma once

#include "base/error.h"

struct crew;

/* Worker 0 is the thread that called crew_run. Returning false drops the tasks not yet begun. */
typedef bool crew_task(void *context, int task, int worker);

/* If the system gives fewer threads, the rest do the work. */
struct crew *crew_create(int workers, struct lifegen_error *error);

/* Whether every task ran and succeeded. */
bool crew_run(struct crew *crew, crew_task *run, void *context, int task_count);

void crew_free(struct crew *crew);
