/* liblifegen: load a cellular automaton, run it, and draw or save it.
 *
 * A function that can fail takes an error last, fills it, and returns false or NULL. The library never prints, exits or
 * handles a signal. Handles are independent; each is for one thread at a time, apart from lifegen_cancel. */
#ifndef LIFEGEN_H
#define LIFEGEN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LIFEGEN_VERSION "0.1.0"
#define LIFEGEN_API __attribute__((visibility("default")))

/* The first two failures match the command's exit statuses. */
enum lifegen_status {
    LIFEGEN_OK = 0,
    LIFEGEN_FAILED = 1,    /* disk, memory or encoder */
    LIFEGEN_BAD_INPUT = 2, /* an option, pattern or rule */
    LIFEGEN_CANCELLED = 3,
};

struct lifegen_error {
    enum lifegen_status status;
    char message[512]; /* one line of UTF-8, free of control characters */
};

/* Cells. On a board they count from its top-left cell; in an open universe they are the file's own. */
struct lifegen_area {
    int64_t x, y;
    uint64_t width, height;
};

struct lifegen_picture {
    int width, height;
    const uint8_t *rgb; /* packed 24-bit pixels in row order; the handle's, until it next renders or is freed */
};

/* Both may be NULL. They are called on the thread that is stepping or saving. */
struct lifegen_observer {
    void (*progress)(void *context, const char *stage, double fraction); /* the fraction is of that stage */
    void (*notice)(void *context, const char *message);                  /* what the command would print */
    void *context;
};

struct lifegen;

LIFEGEN_API struct lifegen *lifegen_create(struct lifegen_error *error);

/* Takes NULL. */
LIFEGEN_API void lifegen_free(struct lifegen *life);

/* Sets a command-line option by its long name: ("size", "80"), or for a flag ("bare", NULL). A repeatable option adds a
 * value; any other replaces its value. Options of the start and of the machine come before lifegen_load. */
LIFEGEN_API bool lifegen_set(struct lifegen *life, const char *option, const char *value, struct lifegen_error *error);
LIFEGEN_API bool lifegen_unset(struct lifegen *life, const char *option, struct lifegen_error *error);

/* Starts, or starts again, from what the command takes as PATTERN; with NULL, from the options alone. */
LIFEGEN_API bool lifegen_load(struct lifegen *life, const char *pattern, struct lifegen_error *error);

/* If stepping itself fails or is cancelled, the cells are gone until the next lifegen_load. */
LIFEGEN_API bool lifegen_step(struct lifegen *life, int64_t generations, struct lifegen_error *error);

/* -1 while nothing is loaded. */
LIFEGEN_API int64_t lifegen_generation(const struct lifegen *life);

/* Cells not in state 0. A count past 64 bits is an error. */
LIFEGEN_API bool lifegen_population(struct lifegen *life, uint64_t *population, struct lifegen_error *error);

/* The smallest area that holds them; all zero if there are none. */
LIFEGEN_API bool lifegen_bounds(struct lifegen *life, struct lifegen_area *bounds, struct lifegen_error *error);

/* Writes width * height states in row order. Cells outside the board read as 0. */
LIFEGEN_API bool lifegen_read_cells(struct lifegen *life, struct lifegen_area area, uint8_t *states,
                                    struct lifegen_error *error);

/* Paints this generation as a PNG still would show it. */
LIFEGEN_API bool lifegen_render(struct lifegen *life, struct lifegen_picture *picture, struct lifegen_error *error);

/* Does what --save does, for a run that begins at this generation. The handle stays at this generation. */
LIFEGEN_API bool lifegen_save(struct lifegen *life, const char *path, struct lifegen_error *error);

/* Makes the step or save in progress, or else the next one, fail as cancelled. Safe in any thread or signal handler. */
LIFEGEN_API void lifegen_cancel(struct lifegen *life);

LIFEGEN_API void lifegen_observe(struct lifegen *life, struct lifegen_observer observer);

#ifdef __cplusplus
}
#endif

#endif
