/* What stands behind the public handle. */
#pragma once

#include <stdatomic.h>

#include "job/job.h"

/* Settings only borrow their texts, so the handle keeps copies. */
struct kept_text {
    enum option_id option;
    char *text;
};

struct lifegen {
    struct settings settings;
    struct kept_text *texts;
    size_t text_count, text_capacity;

    struct host host;
    struct lifegen_observer observer;
    atomic_bool is_cancelled;

    struct start start;
    struct universe *universe; /* NULL while nothing is loaded */
    struct job job;            /* the work in progress */

    struct font *title_font; /* opening it and drawing its glyphs would take a quarter of each render */
    uint8_t *rgb;
    size_t rgb_capacity;
};

bool handle_check_loaded(const struct lifegen *life, struct lifegen_error *error);

void handle_drop_font(struct lifegen *life);

/* Ends a step or a save, using up the cancellation that stopped it. Returns `succeeded`. */
bool handle_end_work(struct lifegen *life, bool succeeded, const struct lifegen_error *error);
