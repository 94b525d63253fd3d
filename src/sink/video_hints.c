#include "sink/video_hints.h"

#if FFMPEG_HAS_HINTS

#include <string.h>

#include "sink/changes.h"

enum { MACROBLOCK_PX = 16 };

static bool macroblock_changed(const struct sink_task *task, int left, int top)
{
    const uint8_t **rows = task->frame->rows;
    const uint8_t **old_rows = task->previous->rows;
    size_t width = (size_t)min_int(MACROBLOCK_PX, task->frame->canvas->width_px - left);
    for (int y = top; y < min_int(top + MACROBLOCK_PX, task->frame->canvas->height_px); y++) {
        bool was_compared = y > top && rows[y] == rows[y - 1] && old_rows[y] == old_rows[y - 1];
        if (!was_compared && memcmp(rows[y] + left, old_rows[y] + left, width) != 0)
            return true;
    }
    return false;
}

int video_hint_changes(const struct ffmpeg *av, AVFrame *picture, const struct sink_task *task)
{
    if (!task->previous)
        return 0;
    struct rect area = area_to_redraw(task->frame);
    area.left -= area.left % MACROBLOCK_PX;
    area.top -= area.top % MACROBLOCK_PX;
    int64_t most =
        ceiling_divide(area.right - area.left, MACROBLOCK_PX) * ceiling_divide(area.bottom - area.top, MACROBLOCK_PX);
    av->av_frame_remove_side_data(picture, AV_FRAME_DATA_VIDEO_HINT);
    AVVideoHint *hint = av->av_video_hint_create_side_data(picture, (size_t)most);
    if (!hint)
        return AVERROR(ENOMEM);
    hint->type = AV_VIDEO_HINT_TYPE_CHANGED;
    hint->nb_rects = 0;
    for (int top = (int)area.top; top < area.bottom; top += MACROBLOCK_PX)
        for (int left = (int)area.left; left < area.right; left += MACROBLOCK_PX)
            if (macroblock_changed(task, left, top))
                *av_video_hint_get_rect(hint, hint->nb_rects++) =
                    (AVVideoRect){left, top, MACROBLOCK_PX, MACROBLOCK_PX};
    return 0;
}

#else

int video_hint_changes(const struct ffmpeg *av, AVFrame *picture, const struct sink_task *task)
{
    (void)av, (void)picture, (void)task;
    return 0;
}

#endif
