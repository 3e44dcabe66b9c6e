#include "gst/filters/hold.h"

#include "common/geometry.h"

#include <math.h>

/* A region has only moved if a new one of its type covers this much of it. */
#define SAME_SHARE 0.6
/* Between frames that have neither timestamps nor a rate. */
#define USUAL_PERIOD (40 * GST_MSECOND)

enum {
  MAX_HELD = 256 /* the rest are held as one box around them all */
};

typedef struct {
  GQuark type;
  HfRect rect;
  int frame_width, frame_height;
  GstClockTime age;
} Held;

struct HfHold {
  GArray *held;
  GstClockTime last_pts;
};

HfHold *
hf_hold_new (void)
{
  HfHold *self = g_new (HfHold, 1);
  *self = (HfHold) { g_array_new (FALSE, FALSE, sizeof (Held)), GST_CLOCK_TIME_NONE };
  return self;
}

void
hf_hold_free (HfHold *self)
{
  g_array_unref (self->held);
  g_free (self);
}

void
hf_hold_clear (HfHold *self)
{
  g_array_set_size (self->held, 0);
  self->last_pts = GST_CLOCK_TIME_NONE;
}

/* In either direction of play. */
static GstClockTime
time_since_last (const HfHold *self, GstClockTime pts, const GstVideoInfo *info)
{
  if (GST_CLOCK_TIME_IS_VALID (pts) && GST_CLOCK_TIME_IS_VALID (self->last_pts))
    return MAX (pts, self->last_pts) - MIN (pts, self->last_pts);
  return info->fps_n > 0 ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, info->fps_n)
                         : USUAL_PERIOD;
}

static HfRect
scale_to_frame (const Held *held, const HfFormat *frame)
{
  double x = (double) frame->width / held->frame_width,
         y = (double) frame->height / held->frame_height;
  HfRect rect = held->rect;
  double left = floor (rect.x * x), top = floor (rect.y * y);

  return hf_rect_within_reach (left, top, ceil ((rect.x + rect.width) * x) - left,
                               ceil ((rect.y + rect.height) * y) - top);
}

static bool
is_still_there (const HfRegion *old, const GArray *regions, guint n_regions)
{
  for (guint i = 0; i < n_regions; i++) {
    const HfRegion *region = &g_array_index (regions, HfRegion, i);
    HfRect both = hf_rect_intersect (region->rect, old->rect);
    if (region->type == old->type &&
        (double) both.width * both.height >= SAME_SHARE * old->rect.width * old->rect.height)
      return true;
  }
  return false;
}

static void
remember (HfHold *self, const HfRegion *region, const HfFormat *frame)
{
  Held held = { region->type, region->rect, frame->width, frame->height, 0 };

  if (self->held->len == MAX_HELD) {
    held.rect = hf_rect_union (
        held.rect, scale_to_frame (&g_array_index (self->held, Held, MAX_HELD - 1), frame));
    g_array_set_size (self->held, MAX_HELD - 1);
  }
  g_array_append_val (self->held, held);
}

void
hf_hold_apply (HfHold *self, GArray *regions, GstBuffer *frame, const HfVideo *video,
               GstClockTime duration)
{
  GstClockTime step = time_since_last (self, GST_BUFFER_PTS (frame), &video->info);
  guint n_own = regions->len;

  self->last_pts = GST_BUFFER_PTS (frame);
  for (guint i = self->held->len; i-- > 0;) {
    Held *held = &g_array_index (self->held, Held, i);
    HfRegion old = { .type = held->type, .rect = scale_to_frame (held, &video->format) };
    held->age += step;
    if (duration == 0 || held->age > duration || is_still_there (&old, regions, n_own))
      g_array_remove_index (self->held, i);
    else
      g_array_append_val (regions, old);
  }
  for (guint i = 0; i < n_own && duration > 0; i++)
    remember (self, &g_array_index (regions, HfRegion, i), &video->format);
}
