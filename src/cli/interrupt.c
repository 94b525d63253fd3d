#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

#include "base/memory.h"

static atomic_int caught_signal;

static void note_signal(int number)
{
    atomic_store(&caught_signal, number);
}

void interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        /* No SA_RESTART: a read or write that is waiting must return. What nohup ignores stays ignored. */
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    /* These become write errors, which clean up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupt_is_pending(void)
{
    return atomic_load(&caught_signal) != 0;
}

void interrupt_deliver(void)
{
    int number = atomic_load(&caught_signal);
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
