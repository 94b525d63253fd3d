/* What to ask of each encoder. The answer follows from the work alone, never from the machine, so neither do the
 * bytes. scripts/tune_video.py searches these settings. */
#pragma once

#include "sink/sink.h"

/* Each appends libavcodec's options, as "key=value" with ';' between them. */
void video_settings_h264(struct buffer *options, const struct frame *first, enum quality quality);
void video_settings_vp9(struct buffer *options, const struct frame *first, enum quality quality);

/* libvpx's flags for every frame: VP8_EFLAG_NO_UPD_GF and VP8_EFLAG_NO_UPD_ARF. The key frame then stays a reference,
 * and a soup's start, which holds every small pattern of cells, is a better one to copy from than any later frame. */
#define VIDEO_VP9_FRAME_OPTIONS "vp8-flags=12582912"
