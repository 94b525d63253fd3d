/* What to ask of each encoder. The answer follows from the work alone, never from the machine, so neither do the
 * bytes. scripts/tune_video.py searches these settings. */
#pragma once

#include "sink/sink.h"

/* Each appends libavcodec's options, as "key=value" with ';' between them. */
void video_settings_h264(struct buffer *options, const struct frame *first, enum quality quality);
void video_settings_vp9(struct buffer *options, const struct frame *first, enum quality quality);

/* Which references a frame replaces, as the value of libavcodec's "vp8-flags". */
int video_settings_vp9_flags(const struct frame *frame, int64_t frame_count);
