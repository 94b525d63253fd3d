/* An output type: one file that defines a struct sink_type, and one row in the table of sink.c. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/output.h"
#include "render/frame.h"

/* A sink declares what it needs, and nothing else is computed. */
enum sink_needs {
    NEEDS_PIXELS = 1 << 0,
    NEEDS_EVERY_FRAME = 1 << 1, /* otherwise it gets the last frame alone */
    NEEDS_POPULATION = 1 << 2,
    NEEDS_CENSUS = 1 << 3,
};

/* The settings, beyond the picture, that can change a sink's bytes. */
enum sink_uses {
    USES_TIMING = 1 << 0, /* the frame rate and the hold */
    USES_PLAYS = 1 << 1,
    USES_QUALITY = 1 << 2,
    USES_COLUMNS = 1 << 3,
    USES_NAME = 1 << 4,
};

/* From the largest file to the smallest, apart from the last, which spends size on speed. Only --max-size picks the
 * two below QUALITY_SMALL. */
enum quality { QUALITY_BEST, QUALITY_BALANCED, QUALITY_SMALL, QUALITY_SMALLER, QUALITY_SMALLEST, QUALITY_FAST };

/* What all outputs of a run share. It outlives the sinks. */
struct recording {
    const struct canvas *canvas; /* NULL if no sink needs pixels */
    const struct rule *rule;
    const struct host *host;
    const char *name; /* of the pattern */
    int64_t frames;
    int fps_numerator, fps_denominator; /* each at most 1,000,000 */
    int hold_ms;                        /* the last frame stays this long, or one frame's time if that is longer */
    int plays;                          /* 0 is for ever */
    int columns;
    enum quality quality;
};

enum { PROVENANCE_MAX_BYTES = 1 << 22 }; /* a reader ignores more; no command line is that long */

/* How a file was made. */
struct provenance {
    char *command; /* one printable line of UTF-8 */
    char *inputs;  /* the hashes of the files that the command names, likewise; NULL if it names none */
};

/* One output of a run. */
struct destination {
    const struct sink_type *type;
    const char *path;
    struct provenance provenance;
};

/* The start of every sink's own struct, which the recorder allocates, zeroed, and fills this far. */
struct sink {
    const struct destination *destination;
    const struct recording *recording;
    struct output *output;
    int worker_count;
    uint64_t sequence_bytes;  /* for a sequence to count its files in */
    struct patience patience; /* for long work in `finish` to ask whether the run was cancelled */
};

/* A frame on its way through one sink. */
struct sink_task {
    const struct frame *frame;
    const struct frame *previous; /* NULL for the first frame that the sink gets */
    int worker;                   /* under worker_count; no two tasks run with the same one at once */
    struct buffer *packet;        /* empty before `encode`, and passed on to `write` */
};

/* Every function may be NULL. */
struct sink_type {
    const char *extension;
    const char *description;
    unsigned needs, uses, output_flags;
    size_t size;      /* of the sink's own struct */
    bool is_sequence; /* one file a frame: `output` is then scratch space, and `commit` puts the files in place */

    /* Refuses what the format cannot hold, before anything is opened. */
    bool (*check)(const struct recording *recording, struct lifegen_error *error);
    bool (*open)(struct sink *sink, struct lifegen_error *error);
    /* Runs on many frames at once, in any order; its result depends on neither. */
    bool (*encode)(struct sink *sink, const struct sink_task *task, struct lifegen_error *error);
    /* Runs on one frame at a time, in order, on any thread. */
    bool (*write)(struct sink *sink, const struct sink_task *task, struct lifegen_error *error);
    bool (*finish)(struct sink *sink, struct universe *last, struct lifegen_error *error);
    bool (*commit)(struct sink *sink, struct lifegen_error *error);
    /* Releases what the sink holds, even after `open` failed. */
    void (*close)(struct sink *sink);

    /* Whether a file that starts with these bytes may be of this type, and the command that it carries, if any. */
    bool (*recognises)(const uint8_t *head, size_t size);
    bool (*read_provenance)(FILE *file, struct provenance *provenance, struct lifegen_error *error);
};

/* Ends with NULL. */
extern const struct sink_type *const sink_types[];

/* By `format` if that is not NULL, else by the extension. A PNG is a sequence, a sheet or a still. */
const struct sink_type *sink_type_for(const char *path, const char *format, bool has_columns,
                                      struct lifegen_error *error);

/* Whether saving to `path` could replace the existing `file`. */
bool sink_would_write(const struct sink_type *type, const char *path, const char *file);

/* Leaves `provenance` zeroed, and succeeds, for a file that carries no command. What it returns is printable. */
bool sink_read_provenance(const char *path, struct provenance *provenance, struct lifegen_error *error);

void provenance_free(struct provenance *provenance);

/* A `write` for sinks whose packets go to the output as they are. */
bool sink_write_packet(struct sink *sink, const struct sink_task *task, struct lifegen_error *error);
