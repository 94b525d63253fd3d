/* When each frame shows, in a format's own ticks. Starts are rounded, not durations, so the error never adds up. */
#pragma once

#include "sink/sink.h"

static inline int64_t timing_start_ticks(const struct recording *recording, int64_t frame, int64_t ticks_per_second)
{
    wide_int scaled = (wide_int)frame * ticks_per_second * recording->fps_denominator;
    return (int64_t)((scaled + recording->fps_numerator / 2) / recording->fps_numerator);
}

/* The last frame's includes the hold. */
static inline int64_t timing_duration_ticks(const struct recording *recording, int64_t frame, int64_t ticks_per_second)
{
    int64_t ticks = timing_start_ticks(recording, frame + 1, ticks_per_second) -
                    timing_start_ticks(recording, frame, ticks_per_second);
    int64_t hold_ticks = (int64_t)(((wide_int)recording->hold_ms * ticks_per_second + 500) / 1000);
    return frame == recording->frames - 1 ? max_int64(ticks, hold_ticks) : ticks;
}

/* No frame lasts longer. */
static inline int64_t timing_longest_ticks(const struct recording *recording, int64_t ticks_per_second)
{
    return max_int64(ceiling_divide(ticks_per_second * recording->fps_denominator, recording->fps_numerator),
                     timing_duration_ticks(recording, recording->frames - 1, ticks_per_second));
}

/* How often a format without durations writes the frame: once, and the last for as long as it is held. */
static inline int64_t timing_repeats(const struct recording *recording, int64_t frame)
{
    int64_t divisor = (int64_t)recording->fps_denominator * 1000;
    int64_t held_frames = ((int64_t)recording->hold_ms * recording->fps_numerator + divisor / 2) / divisor;
    return frame == recording->frames - 1 ? max_int64(1, held_frames) : 1;
}
