/* SIGINT, SIGTERM and SIGHUP stop the work at its next poll, so that it can clean up before the signal ends it. */
#pragma once

#include <stdbool.h>

void interrupt_catch(void);

/* Safe on any thread. */
bool interrupt_is_pending(void);

/* Ends the process by the signal that was caught, if any. */
void interrupt_deliver(void);
