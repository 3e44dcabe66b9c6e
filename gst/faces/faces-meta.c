#include "gst/faces/faces-meta.h"

#include "gst/library/metas.h"

enum {
  HISTORY_LENGTH = 1024, /* frames: more than queues hold */
  SERIAL_BITS = 40,      /* a serial's higher bits say which history it is from */
};

struct HfCutHistory {
  GMutex lock;
  guint64 first, next; /* serials */
  GstClockTime last_frame_pts, last_crops_pts;
  GstClockTime latency;
  GstClockTime pts[HISTORY_LENGTH];
  int n_frames[HISTORY_LENGTH]; /* buffers that carry the cut's meta */
};

HfCutHistory *
hf_cut_history_new (void)
{
  static int n_histories;
  HfCutHistory *self = g_atomic_rc_box_new0 (HfCutHistory);
  g_mutex_init (&self->lock);
  self->first = self->next = (guint64) (g_atomic_int_add (&n_histories, 1) + 1) << SERIAL_BITS;
  self->last_frame_pts = self->latency = GST_CLOCK_TIME_NONE;
  return self;
}

HfCutHistory *
hf_cut_history_ref (HfCutHistory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
history_clear (gpointer self)
{
  g_mutex_clear (&((HfCutHistory *) self)->lock);
}

void
hf_cut_history_unref (HfCutHistory *self)
{
  g_atomic_rc_box_release_full (self, history_clear);
}

void
hf_cut_history_set_latency (HfCutHistory *self, GstClockTime latency)
{
  g_mutex_lock (&self->lock);
  self->latency = latency;
  g_mutex_unlock (&self->lock);
}

GstClockTime
hf_cut_history_get_latency (HfCutHistory *self)
{
  g_mutex_lock (&self->lock);
  GstClockTime latency = self->latency;
  g_mutex_unlock (&self->lock);
  return latency;
}

static void
history_enter (HfCutHistory *self, GstBuffer *frame, HfFacesMeta *cut)
{
  g_mutex_lock (&self->lock);
  GstClockTime pts = GST_BUFFER_PTS (frame);
  gboolean repeats = pts == self->last_frame_pts && !GST_BUFFER_IS_DISCONT (frame);
  self->last_frame_pts = pts;
  if (!GST_CLOCK_TIME_IS_VALID (pts) || repeats)
    pts = self->next == self->first ? 0 : self->pts[(self->next - 1) % HISTORY_LENGTH] + 1;

  cut->serial = self->next++;
  cut->pts = self->pts[cut->serial % HISTORY_LENGTH] = pts;
  self->n_frames[cut->serial % HISTORY_LENGTH] = 1;
  if (cut->n_faces > 0)
    self->last_crops_pts = pts;
  g_mutex_unlock (&self->lock);
}

static guint64
history_oldest (const HfCutHistory *self)
{
  return MAX (self->first, self->next - HISTORY_LENGTH);
}

/* A meta that is not yet entered has the serial 0, and is counted when it is. */
static void
history_count_frame (HfCutHistory *self, guint64 serial, int change)
{
  g_mutex_lock (&self->lock);
  if (serial >= history_oldest (self))
    self->n_frames[serial % HISTORY_LENGTH] += change;
  g_mutex_unlock (&self->lock);
}

gboolean
hf_cut_history_frame_is_gone (HfCutHistory *self, GstClockTime pts)
{
  int n_cuts = 0, n_frames = 0;
  g_mutex_lock (&self->lock);
  for (guint64 serial = history_oldest (self); serial < self->next; serial++)
    if (self->pts[serial % HISTORY_LENGTH] == pts) {
      n_cuts++;
      n_frames += self->n_frames[serial % HISTORY_LENGTH];
    }
  g_mutex_unlock (&self->lock);
  return n_cuts > 0 && n_frames == 0;
}

HfCutMatch
hf_faces_meta_look_up (const HfFacesMeta *self, GstClockTime pts)
{
  HfCutHistory *history = self->history;
  g_mutex_lock (&history->lock);
  HfCutMatch match = { .is_partial = self->serial < history_oldest (history) };
  for (guint64 serial = history_oldest (history); serial < history->next && !match.after; serial++)
    if (history->pts[serial % HISTORY_LENGTH] == pts && serial != self->serial)
      *(serial < self->serial ? &match.before : &match.after) = serial;
  g_mutex_unlock (&history->lock);
  return match;
}

GstClockTime
hf_faces_meta_get_latest_pts (const HfFacesMeta *self)
{
  g_mutex_lock (&self->history->lock);
  GstClockTime pts = self->history->last_crops_pts;
  g_mutex_unlock (&self->history->lock);
  return pts;
}

gboolean
hf_faces_meta_precedes (const HfFacesMeta *self, guint64 serial)
{
  return serial > self->serial && serial >> SERIAL_BITS == self->serial >> SERIAL_BITS;
}

static GType
faces_meta_api_get_type (void)
{
  static const char *tags[] = { NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register (GST_HF_FACES_META_API_NAME, tags));
  return type;
}

static gboolean
faces_meta_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  HfFacesMeta *self = (HfFacesMeta *) meta, copy = *(const HfFacesMeta *) params;
  copy.meta = *meta;
  copy.matrices = g_memdup2 (copy.matrices, copy.n_faces * sizeof (HfMatrix));
  *self = copy;
  history_count_frame (hf_cut_history_ref (self->history), self->serial, 1);
  return TRUE;
}

static void
faces_meta_free (GstMeta *meta, GstBuffer *buffer)
{
  HfFacesMeta *self = (HfFacesMeta *) meta;
  history_count_frame (self->history, self->serial, -1);
  hf_cut_history_unref (self->history);
  g_free (self->matrices);
}

static gboolean
faces_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_hf_meta_is_copied (type, data) && gst_buffer_add_meta (to, meta->info, meta);
}

const HfFacesMeta *
hf_faces_meta_attach (const HfFacesMeta *cut, GstBuffer *frame)
{
  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info, gst_meta_register (faces_meta_api_get_type (), "GstHfFacesMeta",
                                                 sizeof (HfFacesMeta), faces_meta_init,
                                                 faces_meta_free, faces_meta_transform));

  HfFacesMeta *self = (HfFacesMeta *) gst_buffer_add_meta (frame, info, (gpointer) cut);
  self->cut_at = g_get_monotonic_time ();
  history_enter (self->history, frame, self);
  return self;
}

HfFacesMeta *
hf_faces_meta_find (GstBuffer *frame)
{
  gpointer state = NULL;
  GstMeta *latest = NULL, *meta;
  while ((meta = gst_buffer_iterate_meta_filtered (frame, &state, faces_meta_api_get_type ())))
    latest = meta;
  return (HfFacesMeta *) latest;
}
