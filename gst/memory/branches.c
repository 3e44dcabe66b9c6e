/* A frame is held for as long as its copy is on offer, so nothing can write to it or reuse it. It
 * is let go once every member has had it. One that a member never gets, from a leaky queue for
 * example, is let go by a timer, since upstream may be waiting for that very buffer. */
#include "gst/memory/branches.h"

#include "gst/memory/allocator.h"

#define SWEEP_INTERVAL (20 * GST_MSECOND)

enum {
  MAX_LINKS = 32
};

typedef struct {
  GstBuffer *frame, *copy;
  int n_readers;
} Offer;

struct HfBranches {
  GMutex lock;
  int n_members;
  GQueue offers;
  GstClockID timer; /* NULL while there are none */
};

G_DEFINE_QUARK (hipfilters-branches, hf_branches)

static void
offer_free (gpointer data)
{
  Offer *offer = data;
  gst_buffer_unref (offer->frame);
  gst_buffer_unref (offer->copy);
  g_free (offer);
}

static void
clear_lock (gpointer self)
{
  g_mutex_clear (&((HfBranches *) self)->lock);
}

static void
branches_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, clear_lock);
}

static GstElement *
find_tee (GstElement *element)
{
  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");

  for (int i = 0; sink && i < MAX_LINKS; i++) {
    g_autoptr (GstPad) src = gst_pad_get_peer (sink);
    g_autoptr (GstElement) owner = src ? gst_pad_get_parent_element (src) : NULL;
    if (owner && g_str_equal (G_OBJECT_TYPE_NAME (owner), "GstTee"))
      return g_steal_pointer (&owner);
    gst_object_unref (sink);
    sink = src ? gst_pad_get_single_internal_link (src) : NULL;
  }
  return NULL;
}

HfBranches *
hf_branches_join (GstElement *element)
{
  g_autoptr (GstElement) tee = find_tee (element);
  if (!tee)
    return NULL;

  GST_OBJECT_LOCK (tee);
  HfBranches *self = g_object_get_qdata (G_OBJECT (tee), hf_branches_quark ());
  if (!self) {
    self = g_atomic_rc_box_new0 (HfBranches);
    g_mutex_init (&self->lock);
    g_object_set_qdata_full (G_OBJECT (tee), hf_branches_quark (), self, branches_unref);
  }
  GST_OBJECT_UNLOCK (tee);

  g_mutex_lock (&self->lock);
  self->n_members++;
  g_mutex_unlock (&self->lock);
  return g_atomic_rc_box_acquire (self);
}

/* Needs the lock. */
static void
stop_timer (HfBranches *self)
{
  if (self->timer)
    gst_clock_id_unschedule (self->timer);
  g_clear_pointer (&self->timer, gst_clock_id_unref);
}

void
hf_branches_leave (HfBranches *self)
{
  g_mutex_lock (&self->lock);
  self->n_members--;
  g_queue_clear_full (&self->offers, offer_free);
  stop_timer (self);
  g_mutex_unlock (&self->lock);
  branches_unref (self);
}

/* Drops the offers whose frames nobody else holds. Needs the lock. */
static void
sweep (HfBranches *self)
{
  for (GList *link = self->offers.head, *next; link; link = next) {
    const Offer *offer = link->data;
    next = link->next;
    if (offer->n_readers >= self->n_members || GST_MINI_OBJECT_REFCOUNT_VALUE (offer->frame) == 1) {
      offer_free (link->data);
      g_queue_delete_link (&self->offers, link);
    }
  }
}

static gboolean
on_timer (GstClock *clock, GstClockTime time, GstClockID id, gpointer data)
{
  HfBranches *self = data;

  g_mutex_lock (&self->lock);
  sweep (self);
  if (g_queue_is_empty (&self->offers))
    stop_timer (self);
  g_mutex_unlock (&self->lock);
  return TRUE;
}

/* Needs the lock. */
static void
start_timer (HfBranches *self)
{
  if (self->timer)
    return;
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();
  self->timer = gst_clock_new_periodic_id (clock, gst_clock_get_time (clock) + SWEEP_INTERVAL,
                                           SWEEP_INTERVAL);
  gst_clock_id_wait_async (self->timer, on_timer, g_atomic_rc_box_acquire (self), branches_unref);
}

static GstBuffer *
copy_new (GstBuffer *frame, GstAllocator *allocator)
{
  gsize size = gst_buffer_get_size (frame);
  g_autoptr (GstBuffer) copy = gst_buffer_new_allocate (allocator, size, NULL);
  GstMapInfo map;

  if (!copy || !gst_buffer_map (copy, &map, GST_MAP_WRITE))
    return NULL;
  bool is_whole = gst_buffer_extract (frame, 0, map.data, size) == size;
  gst_buffer_unmap (copy, &map);

  GstVideoMeta *layout = gst_buffer_get_video_meta (frame);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (frame);
  if (layout)
    gst_buffer_add_video_meta_full (copy, layout->flags, layout->format, layout->width,
                                    layout->height, layout->n_planes, layout->offset,
                                    layout->stride);
  if (crop)
    crop->meta.info->transform_func (copy, (GstMeta *) crop, frame, _gst_meta_transform_copy,
                                     &(GstMetaTransformCopy) { FALSE, 0, -1 });
  return is_whole ? g_steal_pointer (&copy) : NULL;
}

/* Other memory may have a layout that only its video meta can map. */
static bool
is_plain (GstBuffer *frame)
{
  bool plain = true;
  for (guint i = 0; i < gst_buffer_n_memory (frame); i++) {
    GstMemory *memory = gst_buffer_peek_memory (frame, i);
    plain &= memory->allocator && (gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM) ||
                                   gst_memory_is_type (memory, "V4l2Memory"));
  }
  return plain;
}

static Offer *
find_offer (HfBranches *self, const GstBuffer *frame, const GstHfContext *gpu)
{
  for (const GList *link = self->offers.head; link; link = link->next) {
    Offer *offer = link->data;
    HfMirror *mirror = hf_memory_get_mirror (gst_buffer_peek_memory (offer->copy, 0));
    if (offer->frame == frame && hf_mirror_get_gpu (mirror) == gpu)
      return offer;
  }
  return NULL;
}

GstBuffer *
hf_branches_get_copy (HfBranches *self, GstBuffer *frame, GstHfContext *gpu,
                      GstAllocator *allocator)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Offer *offer = find_offer (self, frame, gpu);
  GstBuffer *copy;

  if (!offer) {
    if (self->n_members < 2 || GST_MINI_OBJECT_REFCOUNT_VALUE (frame) == 1 || !is_plain (frame) ||
        !(copy = copy_new (frame, allocator)))
      return NULL;
    offer = g_memdup2 (&(Offer) { gst_buffer_ref (frame), copy, 0 }, sizeof (Offer));
    g_queue_push_tail (&self->offers, offer);
    start_timer (self);
  }
  offer->n_readers++;
  copy = gst_buffer_ref (offer->copy);
  sweep (self);
  return copy;
}
