#include "base/host.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

struct host host_default(void)
{
    /* A third, since planning holds a copy of the universe and the encoders need room too. */
    return (struct host){
        .threads = machine_cpu_count(),
        .cpu = machine_cpu_level(),
        .max_memory_bytes = machine_memory_bytes() / 3,
    };
}

bool host_poll(const struct host *host, int64_t generation, struct lifegen_error *error)
{
    if (!host->keep_going || host->keep_going(host->context, generation))
        return true;
    error_set(error, LIFEGEN_CANCELLED, "cancelled");
    return false;
}

void host_notice(const struct host *host, const char *format, ...)
{
    if (!host->notice)
        return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    host->notice(host->context, message);
}
