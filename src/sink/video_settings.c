#include "sink/video_settings.h"

void video_settings_h264(struct buffer *options, const struct recording *recording)
{
    bool four_px = recording->canvas->cell_px == 4;
    buffer_printf(options,
                  "threads=4;preset=ultrafast;x264-params=cpu-independent=1:keyint=300:cabac=1:subme=0:ref=2:"
                  "mixed-refs=1:me=dia:partitions=p8x8,p4x4:qp=%d",
                  four_px ? 26 : 20);
}

void video_settings_vp9(struct buffer *options, const struct recording *recording)
{
    (void)recording;
    buffer_append_text(options, "threads=4;deadline=realtime;cpu-used=8;tune-content=screen;lag-in-frames=0;g=300;"
                                "row-mt=1;b=0;crf=20");
}
