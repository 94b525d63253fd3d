/* The kinds of value that options take: how each is read, and how it is written back. */
#pragma once

#include "job/options.h"

struct value_type {
    /* The error says what was expected; the caller names the option. */
    bool (*parse)(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error);
    void (*print)(const struct option_spec *spec, const void *value, struct buffer *buffer);
    /* For a repeatable option, whose value is a list: `capacity` items of this size, then their count. */
    size_t item_size, capacity;
};

/* In values.c. */
extern const struct value_type text_value, texts_value, choice_value, count_value, bytes_value, seconds_value,
    probability_value, rate_value, seed_value, step_value, shard_value;

/* In values_picture.c. */
extern const struct value_type size_value, resolution_value, placements_value, view_value, keyframes_value, cmap_value,
    color_value, colors_value;

void choices_append(struct buffer *buffer, const struct choice *choices, const char *separator);

/* The first name for `value`. */
const char *choice_name(const struct choice *choices, int value);
