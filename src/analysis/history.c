#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    AGE_LEVELS = 25,
    TRAIL_LEVELS = 26,
    HEAT_LEVELS = 34,
    MAX_CHANGES = UINT16_MAX,
    LANES = 16,            /* wider vectors gain nothing: the work is a few operations a byte */
    STRIP_BYTES = 1 << 18, /* of states, read at a time so that they stay in the cache */
};

typedef uint8_t byte_vector __attribute__((vector_size(LANES), may_alias));

struct planes {
    struct rect window;
    size_t stride;
    uint8_t *marks;   /* the age, the level, or for heat the last state */
    uint16_t *counts; /* heat only: changes so far */
    uint8_t *strip;
    int64_t strip_rows;
};

struct history {
    enum history_kind kind;
    bool heat_is_frozen;
    struct planes planes;
    uint8_t level_of[UINT16_MAX + 1]; /* an age, or a number of changes */
};

int history_level_count(enum history_kind kind)
{
    static const int counts[] = {AGE_LEVELS, TRAIL_LEVELS, CHANGE_SURVIVED + 1, HEAT_LEVELS};
    return counts[kind];
}

int history_depth(enum history_kind kind)
{
    static const int depths[] = {UINT8_MAX, TRAIL_LEVELS, 1, 0};
    return depths[kind];
}

/* Each level begins a quarter later than the one before: at 1, 2, ... 8, 10, 12, 15, ... 188 and 235. */
static void grade_ages(uint8_t *level_of)
{
    for (int age = 1, level = 1; age <= UINT8_MAX; age += max_int(1, age / 4), level++)
        memset(level_of + age, level, UINT8_MAX + 1 - age);
}

static void grade_heat(uint8_t *level_of, int64_t hottest)
{
    int top = HEAT_LEVELS - 2;
    int64_t last = max_int64(1, min_int64(hottest, MAX_CHANGES));
    memset(level_of, top, MAX_CHANGES + 1);
    for (int64_t count = 0; count < last; count++)
        level_of[count] = (uint8_t)ceil(top * sqrt((double)count / (double)last));
}

struct history *history_create(enum history_kind kind, int64_t hottest, struct lifegen_error *error)
{
    struct history *history = allocate(1, sizeof *history, error);
    if (!history)
        return NULL;
    history->kind = kind;
    if (kind == HISTORY_AGE)
        grade_ages(history->level_of);
    if (kind == HISTORY_HEAT)
        grade_heat(history->level_of, hottest);
    return history;
}

static void planes_free(struct planes *planes)
{
    free(planes->marks);
    free(planes->counts);
    free(planes->strip);
}

void history_free(struct history *history)
{
    if (history)
        planes_free(&history->planes);
    free(history);
}

struct rect history_window(const struct history *history)
{
    return history->planes.window;
}

/* A comparison gives 0xff in each lane where it holds, so adding one takes 1 away. */
static void update_marks(enum history_kind kind, const byte_vector *states, byte_vector *marks, size_t count)
{
    switch (kind) {
    case HISTORY_AGE:
        for (size_t i = 0; i < count; i++)
            marks[i] = (marks[i] - (byte_vector)(marks[i] != UINT8_MAX)) & (byte_vector)(states[i] != 0);
        break;
    case HISTORY_TRAIL:
        for (size_t i = 0; i < count; i++) {
            byte_vector dead = (byte_vector)(states[i] == 0);
            marks[i] = ((marks[i] + (byte_vector)(marks[i] != 0)) & dead) | (~dead & (TRAIL_LEVELS - 1));
        }
        break;
    case HISTORY_CHANGE:
        for (size_t i = 0; i < count; i++)
            marks[i] = ((marks[i] + marks[i]) & CHANGE_DIED) | ((byte_vector)(states[i] != 0) & CHANGE_BORN);
        break;
    case HISTORY_HEAT:
        memcpy(marks, states, count * LANES);
        break;
    }
}

static void count_changes(const uint8_t *restrict states, const uint8_t *restrict before, uint16_t *restrict counts,
                          size_t vector_count)
{
    for (size_t i = 0; i < vector_count * LANES; i++)
        counts[i] += (states[i] != before[i]) & (counts[i] != MAX_CHANGES);
}

static bool watch(const struct history *history, struct planes *planes, struct universe *universe, bool is_first,
                  struct lifegen_error *error)
{
    struct rect strip = planes->window;
    for (; strip.top < planes->window.bottom; strip.top = strip.bottom) {
        strip.bottom = min_int64(strip.top + planes->strip_rows, planes->window.bottom);
        if (!universe_read(universe, strip, planes->strip, planes->stride, error))
            return false;
        size_t offset = (size_t)(strip.top - planes->window.top) * planes->stride;
        size_t count = rect_height(strip) * planes->stride / LANES;
        if (planes->counts && !history->heat_is_frozen)
            count_changes(planes->strip, planes->marks + offset, planes->counts + offset, count);
        /* Cells that are there from the beginning were not just born. */
        for (int pass = is_first && history->kind == HISTORY_CHANGE ? 2 : 1; pass > 0; pass--)
            update_marks(history->kind, (byte_vector *)planes->strip, (byte_vector *)(planes->marks + offset), count);
    }
    return true;
}

static size_t offset_of(const struct planes *planes, int64_t x, int64_t y)
{
    return (size_t)(y - planes->window.top) * planes->stride + (size_t)(x - planes->window.left);
}

static void copy_overlap(struct planes *to, const struct planes *from)
{
    struct rect both = rect_intersection(to->window, from->window);
    for (int64_t y = both.top; y < both.bottom; y++) {
        size_t target = offset_of(to, both.left, y);
        size_t source = offset_of(from, both.left, y);
        memcpy(to->marks + target, from->marks + source, rect_width(both));
        if (to->counts)
            memcpy(to->counts + target, from->counts + source, rect_width(both) * sizeof *to->counts);
    }
}

static bool planes_allocate(struct planes *planes, bool with_counts, struct lifegen_error *error)
{
    size_t height = rect_height(planes->window);
    planes->stride = (rect_width(planes->window) + LANES - 1) / LANES * LANES;
    planes->strip_rows = min_int64((int64_t)height, max_int64(64, STRIP_BYTES / (int64_t)planes->stride));
    planes->marks = allocate_aligned(height, planes->stride, error);
    planes->strip = planes->marks ? allocate_aligned(planes->strip_rows, planes->stride, error) : NULL;
    if (!planes->strip || !with_counts)
        return planes->strip != NULL;
    planes->counts = allocate(height, planes->stride * sizeof *planes->counts, error);
    return planes->counts != NULL;
}

bool history_cover(struct history *history, struct universe *universe, struct rect window, struct lifegen_error *error)
{
    struct planes planes = {0};
    if (!rect_is_empty(window)) {
        planes.window = window;
        if (!planes_allocate(&planes, history->kind == HISTORY_HEAT, error) ||
            !watch(history, &planes, universe, true, error)) {
            planes_free(&planes);
            return false;
        }
        copy_overlap(&planes, &history->planes);
    }
    planes_free(&history->planes);
    history->planes = planes;
    return true;
}

bool history_step(struct history *history, struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    int64_t step = generations > HISTORY_MAX_STEP || rect_is_empty(history->planes.window) ? generations : 1;
    for (int64_t done = 0; done < generations; done += step) {
        if (!universe_step(universe, step, error) || !watch(history, &history->planes, universe, false, error) ||
            !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

void history_shift(struct history *history, int64_t dx, int64_t dy)
{
    history->planes.window = rect_moved(history->planes.window, dx, dy);
}

void history_freeze_heat(struct history *history)
{
    history->heat_is_frozen = true;
}

static inline void light_live(uint8_t *restrict levels, const uint8_t *restrict states, size_t count)
{
    for (size_t x = 0; x < count; x++)
        levels[x] = (levels[x] & -(states[x] == 0)) | ((HEAT_LEVELS - 1) & -(states[x] != 0));
}

static void read_row(const struct history *history, size_t offset, uint8_t *restrict levels, size_t count)
{
    const uint8_t *marks = history->planes.marks + offset;
    if (history->kind == HISTORY_HEAT) {
        const uint16_t *counts = history->planes.counts + offset;
#pragma GCC unroll 8
        for (size_t x = 0; x < count; x++)
            levels[x] = history->level_of[counts[x]];
        for (size_t x = 0; x + LANES <= count; x += LANES)
            light_live(levels + x, marks + x, LANES);
        light_live(levels + count / LANES * LANES, marks + count / LANES * LANES, count % LANES);
    } else if (history->kind == HISTORY_AGE) {
#pragma GCC unroll 8
        for (size_t x = 0; x < count; x++)
            levels[x] = history->level_of[marks[x]];
    } else {
        memcpy(levels, marks, count);
    }
}

void history_read(const struct history *history, struct rect window, uint8_t *levels, size_t stride)
{
    struct rect known = rect_intersection(window, history->planes.window);
    for (size_t y = 0; !rect_equal(known, window) && y < rect_height(window); y++)
        memset(levels + y * stride, 0, rect_width(window));
    for (int64_t y = known.top; y < known.bottom; y++) {
        uint8_t *row = levels + (size_t)(y - window.top) * stride + (known.left - window.left);
        read_row(history, offset_of(&history->planes, known.left, y), row, rect_width(known));
    }
}
