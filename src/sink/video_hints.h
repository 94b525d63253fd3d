/* Tells x264 which macroblocks changed, so that it need not search the rest. FFmpeg before 6.1 cannot pass that on. */
#pragma once

#include "sink/ffmpeg.h"
#include "sink/sink.h"

/* Replaces the picture's hints. Returns a status of FFmpeg's. */
int video_hint_changes(const struct ffmpeg *av, AVFrame *picture, const struct sink_task *task);
