#include "gst/faces/faces-meta.h"

#include "gst/library/metas.h"

enum {
  LEDGER_LENGTH = 1024, /* frames: more than queues hold */
  SERIAL_BITS = 40,     /* those above tell ledgers apart */
};

struct HfLedger {
  GMutex lock;
  guint64 first, next; /* serials */
  GstClockTime last_frame_pts;
  GstClockTime pts[LEDGER_LENGTH];
};

HfLedger *
hf_ledger_new (void)
{
  static int n_ledgers;
  HfLedger *self = g_atomic_rc_box_new0 (HfLedger);
  g_mutex_init (&self->lock);
  self->first = self->next = (guint64) (g_atomic_int_add (&n_ledgers, 1) + 1) << SERIAL_BITS;
  self->last_frame_pts = GST_CLOCK_TIME_NONE;
  return self;
}

static void
ledger_clear (gpointer self)
{
  g_mutex_clear (&((HfLedger *) self)->lock);
}

void
hf_ledger_unref (HfLedger *self)
{
  g_atomic_rc_box_release_full (self, ledger_clear);
}

static void
ledger_enter (HfLedger *self, GstBuffer *frame, HfNote *note)
{
  g_mutex_lock (&self->lock);
  GstClockTime pts = GST_BUFFER_PTS (frame);
  gboolean repeats = pts == self->last_frame_pts && !GST_BUFFER_IS_DISCONT (frame);
  self->last_frame_pts = pts;
  if (!GST_CLOCK_TIME_IS_VALID (pts) || repeats)
    pts = self->next == self->first ? 0 : self->pts[(self->next - 1) % LEDGER_LENGTH] + 1;

  note->serial = self->next++;
  note->pts = self->pts[note->serial % LEDGER_LENGTH] = pts;
  g_mutex_unlock (&self->lock);
}

HfCutOrder
hf_note_look_up (const HfNote *self, GstClockTime pts, guint64 since)
{
  HfLedger *ledger = self->ledger;
  HfCutOrder order = 0;
  g_mutex_lock (&ledger->lock);
  for (guint64 serial = MAX (ledger->first, ledger->next - LEDGER_LENGTH); serial < ledger->next;
       serial++)
    if (ledger->pts[serial % LEDGER_LENGTH] == pts && serial != self->serial && serial > since)
      order |= serial < self->serial ? HF_CUT_BEFORE : HF_CUT_AFTER;
  g_mutex_unlock (&ledger->lock);
  return order;
}

gboolean
hf_note_precedes (const HfNote *self, guint64 serial)
{
  return serial > self->serial && serial >> SERIAL_BITS == self->serial >> SERIAL_BITS;
}

static GType
note_api_get_type (void)
{
  static const char *tags[] = { NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstHfNoteMetaAPI", tags));
  return type;
}

static gboolean
note_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  HfNote *self = (HfNote *) meta, copy = *(const HfNote *) params;
  copy.meta = *meta;
  copy.matrices = g_memdup2 (copy.matrices, copy.n_faces * sizeof (HfMatrix));
  *self = copy;
  g_atomic_rc_box_acquire (self->ledger);
  return TRUE;
}

static void
note_free (GstMeta *meta, GstBuffer *buffer)
{
  HfNote *self = (HfNote *) meta;
  hf_ledger_unref (self->ledger);
  g_free (self->matrices);
}

static gboolean
note_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_hf_meta_is_copied (type, data) && gst_buffer_add_meta (to, meta->info, meta);
}

const HfNote *
hf_note_attach (const HfNote *note, GstBuffer *frame)
{
  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
                       gst_meta_register (note_api_get_type (), "GstHfNoteMeta", sizeof (HfNote),
                                          note_init, note_free, note_transform));

  HfNote *self = (HfNote *) gst_buffer_add_meta (frame, info, (gpointer) note);
  self->cut_at = g_get_monotonic_time ();
  ledger_enter (self->ledger, frame, self);
  return self;
}

HfNote *
hf_note_find (GstBuffer *frame)
{
  gpointer state = NULL;
  GstMeta *latest = NULL, *meta;
  while ((meta = gst_buffer_iterate_meta_filtered (frame, &state, note_api_get_type ())))
    latest = meta;
  return (HfNote *) latest;
}
