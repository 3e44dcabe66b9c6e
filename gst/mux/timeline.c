#include "gst/mux/timeline.h"

void
hf_timeline_rewind (HfTimeline *self)
{
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  self->next = 0;
  self->reached = 0;
}

void
hf_timeline_follow (HfTimeline *self, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    GstCaps *caps;
    int frames = 0, seconds = 1;
    gst_event_parse_caps (event, &caps);
    gst_structure_get_fraction (gst_caps_get_structure (caps, 0), "framerate", &frames, &seconds);
    self->period = frames > 0 ? gst_util_uint64_scale_int (GST_SECOND, seconds, frames) : 0;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT) {
    gst_event_copy_segment (event, &self->segment);
    if (self->segment.format != GST_FORMAT_TIME)
      hf_timeline_rewind (self);
    self->next = self->segment.start;
    self->reached = (GstClockTimeDiff) self->segment.base;
  }
}

static GstClockTimeDiff
running_time (const HfTimeline *self, GstClockTime position)
{
  guint64 time = 0;
  int sign = gst_segment_to_running_time_full (&self->segment, GST_FORMAT_TIME, position, &time);
  return sign * (GstClockTimeDiff) MIN (time, G_MAXINT64 / 4);
}

HfInterval
hf_timeline_place (HfTimeline *self, GstClockTime pts, GstClockTime duration)
{
  if (!GST_CLOCK_TIME_IS_VALID (pts))
    pts = self->next;
  self->next = pts + (GST_CLOCK_TIME_IS_VALID (duration) ? duration : self->period);

  GstClockTimeDiff first = running_time (self, pts), last = running_time (self, self->next);
  self->reached = first;
  return (HfInterval) { MIN (first, last), MAX (first, last) };
}

HfInterval
hf_timeline_place_still (HfTimeline *self, GstClockTime pts, GstClockTime duration)
{
  GstClockTimeDiff reached = self->reached;
  HfInterval time = hf_timeline_place (self, pts, duration);
  if (self->segment.rate < 0)
    time.start = MIN (time.start, reached);
  return time;
}
