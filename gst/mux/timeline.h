/* Puts one stream's buffers on the running time, and supplies the times that they lack. A value,
 * for one thread. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Running times: negative before the segment, and in order in reverse playback too. */
typedef struct {
  GstClockTimeDiff start, end;
} HfInterval;

typedef struct {
  GstSegment segment;
  GstClockTime period;      /* of the caps' frame rate; 0 where they give none */
  GstClockTime next;        /* the timestamp for a buffer that has none */
  GstClockTimeDiff reached; /* in reverse: the running time of the last buffer's timestamp */
} HfTimeline;

/* Starts afresh, but for the period. */
void hf_timeline_rewind (HfTimeline *self);
/* Follows caps and segment events. A segment that is not in time counts as time from 0. */
void hf_timeline_follow (HfTimeline *self, GstEvent *event);
HfInterval hf_timeline_place (HfTimeline *self, GstClockTime pts, GstClockTime duration);
/* For a picture that lasts until the next one's timestamp. In reverse it therefore begins at the
 * timestamp of the buffer that came before it, or at the start of the segment. */
HfInterval hf_timeline_place_still (HfTimeline *self, GstClockTime pts, GstClockTime duration);

/* Whether a buffer stands for a gap event. */
static inline gboolean
hf_buffer_is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

G_END_DECLS
