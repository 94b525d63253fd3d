/* One run, in three steps: open (check all that can be checked at once), plan, record. */
#pragma once

#include "analysis/loop.h"
#include "job/start.h"
#include "render/renderer.h"

/* How far `info`, --until and --loop look when no length is given. */
enum { DEFAULT_CAP = 100000 };

struct plan {
    int64_t first_generation;
    struct timeline timeline;
    struct fraction fps;
    bool has_fate; /* under --until and --loop */
    struct fate fate;
    struct loop loop;     /* zeroed without --loop */
    struct camera camera; /* zeroed unless there are frames to paint */
};

struct job_output {
    const struct sink_type *type;
    const char *path;
    bool uses_format;    /* its type is --format's, not its extension's */
    uint64_t size_bytes; /* once recorded */
};

/* What the job is doing, for a progress report made from inside the host's keep_going. */
struct job_stage {
    const char *name;
    int64_t first_generation, generations;
    int64_t frame, frames; /* frames is 0 where progress goes by generations */
};

/* The settings, the start and the host outlive the job. Callers may read it. */
struct job {
    const struct settings *settings;
    const struct start *start;
    const struct host *host;
    struct job_output outputs[MAX_TEXTS];
    size_t output_count;
    unsigned needs; /* enum sink_needs, of all the outputs and the caller */

    /* At the first frame once planned, and at the last once recorded. A caller that already has the start's universe,
     * at or before --start, may hand it over before planning. */
    struct universe *universe;
    struct universe *ending; /* under --until, the copy that fate_find_ending reached; a caller may take it */
    struct plan plan;
    struct look look;
    char seed_text[16], loop_title[48];
    struct job_stage stage;

    struct take *takes;
    size_t take_count;
    struct camera still_camera;
};

/* Runs nothing and creates nothing. `needs` are the caller's own, if it paints for itself. Close it even on failure. */
bool job_open(struct job *job, const struct settings *settings, const struct start *start, const struct host *host,
              unsigned needs, struct lifegen_error *error);

/* Says whether the formats can hold the run, as far as is known before planning. */
bool job_check_formats(const struct job *job, struct lifegen_error *error);

/* The same, and whether each output has a place of its own that can be written. */
bool job_check_outputs(const struct job *job, struct lifegen_error *error);

bool job_plan(struct job *job, struct lifegen_error *error);

/* Runs to the last frame and writes the outputs, if there are any: all of them whole, or none. */
bool job_record(struct job *job, struct lifegen_error *error);

/* The two halves of job_record. Between them the outputs have their sizes, but closing the job still discards them. */
bool job_prepare(struct job *job, struct lifegen_error *error);
bool job_commit(struct job *job, struct lifegen_error *error);

/* For painting a planned job. */
struct scene job_scene(const struct job *job);

/* From 0 to 1 within the stage. */
double job_progress(const struct job *job, int64_t generation);

void job_close(struct job *job);
