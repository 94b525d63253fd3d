/* What the program around a run lends it, and how the run reports back. None of it changes a result. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/machine.h"

struct host {
    int threads;
    enum cpu_level cpu;
    uint64_t max_memory_bytes; /* for one universe */
    /* Both may be NULL, and are called only on the thread that started the work. */
    bool (*keep_going)(void *context, int64_t generation);
    void (*notice)(void *context, const char *message);
    void *context;
};

struct host host_default(void);

/* Long work calls this every 50 ms or sooner, with the generation it has reached. It fails once cancelled. */
bool host_poll(const struct host *host, int64_t generation, struct lifegen_error *error);

/* Tells the user something that is no error. */
void host_notice(const struct host *host, const char *format, ...) __attribute__((format(printf, 2, 3)));
