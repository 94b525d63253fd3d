/* What to ask of each encoder. The answer follows from the work alone, never from the machine, so neither do the
 * bytes. scripts/tune_video.py searches these settings. */
#pragma once

#include "sink/sink.h"

/* Each appends libavcodec's options, as "key=value" with ';' between them. */
void video_settings_h264(struct buffer *options, const struct recording *recording);
void video_settings_vp9(struct buffer *options, const struct recording *recording);
