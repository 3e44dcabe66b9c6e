#include "gst/device/executor.h"

#include "common/cpu/cpu.h"
#include "common/resample.h"
#include "gst/element/message.h"
#include "gst/interop/memory-types.h"
#include "gst/memory/allocator.h"
#include "hip/launch.h"

#define GST_CAT_DEFAULT hf_debug

enum {
  /* After so many frames we wait for those before them, so at most twice as many are in flight. */
  CHECKPOINT_FRAMES = 4,
};

typedef struct {
  HfFrameMap map;
  HfImage image; /* as the back end sees it */
  bool is_staged;
  HfDerived chroma; /* owns the planes that were interpolated for a crop meta */
} Use;

G_DEFINE_QUARK (hipfilters-executor, hf_executor)

static void
executor_free (gpointer data)
{
  HfExecutor *self = data;

  g_array_unref (self->uses);
  g_free (self);
}

HfExecutor *
hf_executor_new (GstElement *element)
{
  HfExecutor *self = g_new0 (HfExecutor, 1);

  self->element = self->selection.element = element;
  self->uses = g_array_new (FALSE, TRUE, sizeof (Use));
  g_object_set_qdata_full (G_OBJECT (element), hf_executor_quark (), self, executor_free);
  return self;
}

HfExecutor *
hf_executor_of (gpointer element)
{
  return g_object_get_qdata (element, hf_executor_quark ());
}

static void
close_backend (HfExecutor *self)
{
  if (self->gpu)
    hf_stream_finish (self->gpu->work, NULL);
  g_clear_pointer (&self->passes, hf_passes_free);
  g_clear_pointer (&self->backend, hf_backend_free);
  g_clear_pointer (&self->staging, hf_staging_free);
  gst_clear_object (&self->allocator);
  g_clear_pointer (&self->checkpoint, hf_event_unref);
  gst_clear_object (&self->gpu);
}

static void
set_device_name (HfExecutor *self, const char *name)
{
  GST_OBJECT_LOCK (self->element);
  self->settings->device_name = g_quark_from_string (name);
  GST_OBJECT_UNLOCK (self->element);
  g_object_notify (G_OBJECT (self->element), "device-name");
}

/* Puts the back end where the selection has moved to. */
static void
update_backend (HfExecutor *self)
{
  GstHfContext *gpu = self->selection.gpu;

  if (self->backend && gpu == self->gpu)
    return;
  close_backend (self);
  if (gpu) {
    self->gpu = gst_object_ref (gpu);
    self->staging = hf_staging_new (gpu);
    self->allocator = hf_allocator_new (gpu, self->producer);
    self->backend = hf_gpu_backend_new (gpu->work);
    set_device_name (self, hf_device_get_name (gpu->device));
    GST_INFO_OBJECT (self->element, "Working on GPU %d, %s%s%s", hf_device_get_id (gpu->device),
                     hf_device_get_name (gpu->device),
                     gpu->origin_type ? ", in the context of " : "",
                     gpu->origin_type ? gpu->origin_type->caps_feature : "");
  } else {
    self->backend = hf_cpu_backend_new (hf_cpu_best_level ());
    set_device_name (self, hf_cpu_level_name (hf_cpu_best_level ()));
    GST_INFO_OBJECT (self->element, "Working on the %s", hf_cpu_level_name (hf_cpu_best_level ()));
  }
  self->passes = hf_passes_new (self->backend);
}

static HfDeviceSettings
get_settings (const HfExecutor *self)
{
  GST_OBJECT_LOCK (self->element);
  HfDeviceSettings settings = *self->settings;
  GST_OBJECT_UNLOCK (self->element);
  return settings;
}

gboolean
hf_executor_start (HfExecutor *self)
{
  HfDeviceSettings settings = get_settings (self);

  if (settings.is_hip && !hf_selection_start (&self->selection, &settings.request))
    return FALSE;
  self->producer = hf_producer_new (self->element);
  self->branches = settings.is_hip ? hf_branches_join (self->element) : NULL;
  update_backend (self);
  return TRUE;
}

void
hf_executor_stop (HfExecutor *self)
{
  g_clear_pointer (&self->branches, hf_branches_leave);
  close_backend (self);
  g_clear_pointer (&self->producer, hf_producer_unref);
  hf_selection_stop (&self->selection);
  hf_warnings_clear (&self->warnings);
}

/* Stops at the first pad whose caps promise other than host memory. */
static gboolean
find_output_memory (GstElement *element, GstPad *pad, gpointer data)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const HfMemoryType **type = data;

  *type = caps ? hf_memory_type_of_caps (caps, 0) : &hf_host_memory;
  return *type == &hf_host_memory;
}

static void
follow_output (HfExecutor *self)
{
  const HfMemoryType *type = &hf_host_memory;

  if (!self->has_new_output)
    return;
  self->has_new_output = false;
  gst_element_foreach_src_pad (self->element, find_output_memory, &type);
  hf_selection_follow_output (&self->selection, type);
}

HfPasses *
hf_executor_begin (HfExecutor *self, GstBuffer *frame)
{
  self->frame = frame;
  follow_output (self);
  if (frame)
    hf_selection_follow_frame (&self->selection, frame);
  update_backend (self);
  if (!self->gpu)
    hf_cpu_backend_set_threads (self->backend, get_settings (self).n_threads);
  return self->passes;
}

gboolean
hf_executor_reaches (HfExecutor *self, GstBuffer *buffer)
{
  return !self->gpu || hf_selection_find_access (&self->selection, buffer) != &hf_host_memory;
}

static gboolean
stage (HfExecutor *self, const HfImage *host, GstMapFlags flags, HfImage *image, GError **error)
{
  if (!self->gpu) {
    *image = *host;
    return TRUE;
  }
  GST_DEBUG_OBJECT (self->element, "%s of a %dx%d picture, staged from other memory",
                    flags & GST_MAP_READ ? "upload" : "download", host->format.width,
                    host->format.height);
  return hf_staging_add (self->staging, host, flags, get_settings (self).n_threads, image, error);
}

/* The source pad's allocation may have mapped the buffer already, to clear it or copy into it. */
static const Use *
find_write (const HfExecutor *self, const GstBuffer *buffer)
{
  for (guint i = 0; i < self->uses->len; i++) {
    const Use *use = &g_array_index (self->uses, Use, i);
    if (use->map.buffer == buffer && (use->map.flags & GST_MAP_WRITE))
      return use;
  }
  return NULL;
}

static gboolean
use_buffer (HfExecutor *self, GstBuffer *buffer, const HfVideo *video, GstMapFlags flags,
            HfImage *image, GError **error)
{
  const Use *earlier = find_write (self, buffer);
  HfBufferLayout layout;

  if (earlier) {
    *image = earlier->image;
    return TRUE;
  }
  if (!hf_buffer_layout_read (&layout, buffer, video, error))
    return FALSE;

  g_array_set_size (self->uses, self->uses->len + 1);
  Use *use = &g_array_index (self->uses, Use, self->uses->len - 1);
  use->map = (HfFrameMap) { .type = hf_selection_find_access (&self->selection, buffer),
                            .buffer = buffer,
                            .flags = flags,
                            .gpu = self->gpu };
  if (!hf_frame_map_acquire (&use->map, &layout, error))
    return FALSE;
  use->image = use->map.image;
  if (use->map.type == &hf_host_memory) {
    if (!stage (self, &use->map.image, flags, &use->image, error))
      return FALSE;
    use->is_staged = self->gpu != NULL;
  }
  *image = use->image;
  return !hf_buffer_layout_splits_chroma (&layout) ||
         hf_resample_crop (self->backend, image, layout.visible, &use->chroma, error);
}

gboolean
hf_executor_read (HfExecutor *self, GstBuffer *buffer, const HfVideo *video, HfImage *image,
                  GError **error)
{
  g_autoptr (GstBuffer) copy = NULL;

  if (self->branches && buffer == self->frame && !hf_executor_reaches (self, buffer))
    copy = hf_branches_get_copy (self->branches, buffer, self->gpu, self->allocator);
  return use_buffer (self, copy ? copy : buffer, video, GST_MAP_READ, image, error);
}

gboolean
hf_executor_write (HfExecutor *self, GstBuffer *buffer, const HfVideo *video, GstMapFlags flags,
                   HfImage *image, GError **error)
{
  return use_buffer (self, buffer, video, flags, image, error);
}

gboolean
hf_executor_read_host (HfExecutor *self, const HfImage *host, HfImage *image, GError **error)
{
  return stage (self, host, GST_MAP_READ, image, error);
}

static gboolean
needs_event (const HfExecutor *self)
{
  gboolean needed =
      self->frames_since_checkpoint >= CHECKPOINT_FRAMES || hf_staging_is_in_use (self->staging);
  for (guint i = 0; i < self->uses->len && !needed; i++)
    needed = g_array_index (self->uses, Use, i).map.needs_event;
  return needed;
}

/* Where to put an error, so that only the first is kept. */
static GError **
if_first (GError **error)
{
  return error && !*error ? error : NULL;
}

gboolean
hf_executor_finish (HfExecutor *self, GError **error)
{
  g_autoptr (HfEvent) done = NULL;
  gboolean ok = TRUE;

  if (self->gpu) {
    self->frames_since_checkpoint += self->uses->len > 0;
    if (needs_event (self))
      ok = (done = hf_stream_record_or_finish (self->gpu->work, if_first (error))) != NULL;
  }

  for (guint i = 0; i < self->uses->len; i++) {
    Use *use = &g_array_index (self->uses, Use, i);
    if (use->is_staged && (use->map.flags & GST_MAP_WRITE))
      ok &= hf_staging_fetch (self->staging, &use->image, &use->map.image, if_first (error));
    ok &= hf_frame_map_release (&use->map, done, self->producer, if_first (error));
    hf_derived_clear (&use->chroma);
  }
  g_array_set_size (self->uses, 0);

  if (self->gpu && hf_staging_is_in_use (self->staging))
    hf_staging_end_frame (self->staging, done);
  if (self->frames_since_checkpoint >= CHECKPOINT_FRAMES) {
    ok &= hf_event_wait (self->checkpoint, if_first (error));
    g_clear_pointer (&self->checkpoint, hf_event_unref);
    self->checkpoint = g_steal_pointer (&done);
    self->frames_since_checkpoint = 0;
  }
  return ok && !(error && *error);
}
