/* What the writers share: text that drains to an output as it grows, through gzip if asked. */
#pragma once

#include <zlib.h>

#include "pattern/pattern.h"

struct writer {
    struct buffer text;
    struct output *output; /* NULL keeps everything in `text` */
    z_stream *gzip;        /* or NULL */
    const struct rule *rule;
    const struct grid *grid;
};

/* Call it often; it acts once there is enough text. */
bool writer_drain(struct writer *writer, struct lifegen_error *error);

/* With the grid's suffix, and ends the line. */
void writer_append_rule(struct writer *writer);

/* Writes the digits at `cursor`, and returns their end. printf would take most of a writer's time. */
static inline uint8_t *put_number(uint8_t *cursor, uint64_t number)
{
    uint8_t *end = cursor + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (uint8_t *digit = end; digit > cursor; number /= 10)
        *--digit = (uint8_t)('0' + number % 10);
    return end;
}

bool rle_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error);
bool plaintext_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error);
bool macrocell_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error);
