/* The terminal on standard output, taken over for a full-screen picture. It is given back on a suspend and on a fatal
 * signal too. A process has one terminal and one set of signal handlers, so these functions take no handle. */
#pragma once

#include "base/buffer.h"

enum key { KEY_NONE, KEY_UP = 256, KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_HANG_UP };

struct terminal_size {
    int columns, rows;
};

bool terminal_take(struct lifegen_error *error);
void terminal_give_back(void);

struct terminal_size terminal_size(void);

/* Whether it has been resized or resumed since the last call, and so shows nothing known. */
bool terminal_was_disturbed(void);

/* A byte or an enum key. A signal ends the wait early. */
int terminal_wait_for_key(double seconds);

/* Writes the buffer and empties it. */
bool terminal_write(struct buffer *buffer, struct lifegen_error *error);
