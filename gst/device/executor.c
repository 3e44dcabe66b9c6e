#include "common/cpu/cpu.h"
#include "gst/device/executor-private.h"
#include "gst/device/selection.h"
#include "gst/element/message.h"
#include "gst/memory/allocator.h"
#include "gst/memory/frame-map.h"
#include "gst/memory/staging.h"
#include "hip/launch.h"

#define GST_CAT_DEFAULT hf_debug

enum {
  /* After so many frames we wait for those before them, so at most twice as many are in flight. */
  CHECKPOINT_FRAMES = 4,
  /* Upstream fills one while the second is uploaded and the third is read. */
  PROPOSED_BUFFERS = 3,
};

typedef struct {
  HfFrameMap map;
  HfImage image; /* as the back end sees it */
  bool is_staged;
} Use;

struct HfExecutor {
  GstElement *element;
  HfExecutorSettings settings;
  HfSelection *selection;
  bool has_new_output;

  /* Between starting and stopping. The last three are NULL on the CPU. */
  HfProducer *producer;
  HfBackend *backend;
  GstHfContext *gpu;
  HfStaging *staging;
  HfEvent *checkpoint;
  int frames_since_checkpoint;

  GArray *uses; /* of the current frame */
};

G_DEFINE_QUARK (hipfilters-executor, hf_executor)

static void
executor_free (gpointer data)
{
  HfExecutor *self = data;

  g_array_unref (self->uses);
  hf_selection_free (self->selection);
  g_free (self);
}

HfExecutor *
hf_executor_new (GstElement *element)
{
  HfExecutor *self = g_new0 (HfExecutor, 1);

  self->element = element;
  self->selection = hf_selection_new (element);
  self->uses = g_array_new (FALSE, TRUE, sizeof (Use));
  g_object_set_qdata_full (G_OBJECT (element), hf_executor_quark (), self, executor_free);
  return self;
}

static HfExecutor *
executor_of (GObject *element)
{
  return g_object_get_qdata (element, hf_executor_quark ());
}

HfExecutorSettings *
hf_executor_settings_of (GObject *element)
{
  return &executor_of (element)->settings;
}

HfFeature
hf_executor_feature_of (GObject *element)
{
  g_autoptr (GstHfContext) gpu = hf_selection_ref_gpu (executor_of (element)->selection);
  return gpu ? gpu->feature : HF_FEATURE_NONE;
}

static void
close_backend (HfExecutor *self)
{
  if (self->gpu)
    hf_stream_finish (self->gpu->work, NULL);
  g_clear_pointer (&self->backend, hf_backend_free);
  g_clear_pointer (&self->staging, hf_staging_free);
  g_clear_pointer (&self->checkpoint, hf_event_unref);
  gst_clear_object (&self->gpu);
}

static void
set_device_name (HfExecutor *self, const char *name)
{
  g_atomic_pointer_set (&self->settings.device_name, g_intern_string (name));
  g_object_notify (G_OBJECT (self->element), "device-name");
}

/* Puts the back end where the selection has moved to. */
static void
update_backend (HfExecutor *self)
{
  GstHfContext *gpu = hf_selection_get_gpu (self->selection);

  if (self->backend && gpu == self->gpu)
    return;
  close_backend (self);
  if (gpu) {
    self->gpu = gst_object_ref (gpu);
    self->staging = hf_staging_new (gpu);
    self->backend = hf_gpu_backend_new (gpu->work);
    set_device_name (self, hf_device_get_name (gpu->device));
    GST_INFO_OBJECT (self->element, "Working on GPU %d, %s%s%s", hf_device_get_id (gpu->device),
                     hf_device_get_name (gpu->device), gpu->feature ? ", in the context of " : "",
                     gpu->feature ? hf_feature_name (gpu->feature) : "");
  } else {
    self->backend = hf_cpu_backend_new (hf_cpu_best_level ());
    set_device_name (self, hf_cpu_level_name (hf_cpu_best_level ()));
    GST_INFO_OBJECT (self->element, "Working on the %s", hf_cpu_level_name (hf_cpu_best_level ()));
  }
}

gboolean
hf_executor_start (HfExecutor *self)
{
  GST_OBJECT_LOCK (self->element);
  HfDeviceRequest request = self->settings.request;
  GST_OBJECT_UNLOCK (self->element);

  if (self->settings.is_hip && !hf_selection_start (self->selection, &request))
    return FALSE;
  self->producer = hf_producer_new (self->element);
  update_backend (self);
  return TRUE;
}

void
hf_executor_stop (HfExecutor *self)
{
  close_backend (self);
  g_clear_pointer (&self->producer, hf_producer_unref);
  hf_selection_stop (self->selection);
}

gboolean
hf_executor_answer_query (HfExecutor *self, GstQuery *query)
{
  return hf_selection_answer_query (self->selection, query);
}

GstHfContext *
hf_executor_get_gpu (const HfExecutor *self)
{
  return self->gpu;
}

HfBackend *
hf_executor_get_backend (const HfExecutor *self)
{
  return self->backend;
}

void
hf_executor_note_new_output (HfExecutor *self)
{
  self->has_new_output = true;
}

static gboolean
find_stock_output (GstElement *element, GstPad *pad, gpointer data)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  HfFeature *feature = data;

  *feature = caps ? hf_feature_of (gst_caps_get_features (caps, 0)) : HF_FEATURE_NONE;
  return *feature == HF_FEATURE_NONE;
}

static void
follow_output (HfExecutor *self)
{
  HfFeature feature = HF_FEATURE_NONE;

  if (!self->has_new_output)
    return;
  self->has_new_output = false;
  gst_element_foreach_src_pad (self->element, find_stock_output, &feature);
  hf_selection_follow_output (self->selection, feature);
}

static GstBufferPool *
create_stock_pool (HfExecutor *self, HfFeature feature, GError **error)
{
  g_autoptr (GstObject) context = hf_selection_find_stock_context (self->selection, feature);

  if (context)
    return hf_stock_pool_new (feature, context);
  g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE,
               "The caps ask for %s, which cannot be made on the %s. Use plain video/x-raw.",
               hf_feature_name (feature), self->settings.device_name);
  return NULL;
}

GstBufferPool *
hf_executor_create_pool (HfExecutor *self, GstCaps *caps, const HfVideo *video, GError **error)
{
  GstHfContext *gpu = self->gpu;
  g_autoptr (GstBufferPool) pool = NULL;

  if (video->feature != HF_FEATURE_NONE)
    pool = create_stock_pool (self, video->feature, error);
  else
    pool = gpu ? hf_pool_new (gpu, self->producer) : gst_video_buffer_pool_new ();
  if (!pool)
    return NULL;

  GstStructure *config = hf_pool_config_new (pool, caps, video);
  if (gpu && gpu->feature == video->feature)
    hf_stock_pool_config_set_stream (video->feature, config, gpu->stock_stream);
  if (gst_buffer_pool_set_config (pool, config))
    return g_steal_pointer (&pool);
  g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY, "Cannot make a pool of %s for %s %dx%d.",
               hf_feature_name (video->feature), GST_VIDEO_INFO_NAME (&video->info),
               video->info.width, video->info.height);
  return NULL;
}

gboolean
hf_executor_propose_allocation (HfExecutor *self, GstPad *pad, GstQuery *query)
{
  GstCaps *caps;
  gboolean needs_pool;
  HfVideo video;

  /* Unlike buffers, queries reach a pad that is shut. While it is open, the stream lock that the
   * query holds keeps the element from stopping. */
  if (!gst_pad_is_active (pad))
    return FALSE;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!caps || !hf_video_from_caps (&video, caps, NULL))
    return FALSE;

  /* The elements that give stock memory make their own pools. */
  if (video.feature == HF_FEATURE_NONE) {
    follow_output (self);
    update_backend (self);
    g_autoptr (GstBufferPool) pool =
        needs_pool ? hf_executor_create_pool (self, caps, &video, NULL) : NULL;
    gst_query_add_allocation_pool (query, pool, video.info.size, self->gpu ? PROPOSED_BUFFERS : 0,
                                   0);
  }
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  return TRUE;
}

static int
get_threads (const HfExecutor *self)
{
  return g_atomic_int_get (&self->settings.n_threads);
}

HfBackend *
hf_executor_begin (HfExecutor *self, GstBuffer *frame)
{
  follow_output (self);
  if (frame && gst_buffer_n_memory (frame) == 1)
    hf_selection_follow_frame (self->selection, gst_buffer_peek_memory (frame, 0));
  update_backend (self);
  if (!self->gpu)
    hf_cpu_backend_set_threads (self->backend, get_threads (self));
  return self->backend;
}

gboolean
hf_executor_reaches (HfExecutor *self, GstBuffer *buffer)
{
  return !self->gpu || (gst_buffer_n_memory (buffer) == 1 &&
                        hf_selection_reaches (self->selection, gst_buffer_peek_memory (buffer, 0)));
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
  return hf_staging_add (self->staging, host, flags, get_threads (self), image, error);
}

/* An outlet may already have filled this buffer in this frame. */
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
  if (self->gpu && hf_executor_reaches (self, buffer)) {
    if (!hf_frame_map_on_device (&use->map, buffer, &layout, flags, self->gpu, error))
      return FALSE;
    use->image = use->map.image;
  } else {
    if (!hf_frame_map_on_host (&use->map, buffer, &layout, flags, error) ||
        !stage (self, &use->map.image, flags, &use->image, error))
      return FALSE;
    use->is_staged = self->gpu != NULL;
  }
  *image = use->image;
  return TRUE;
}

gboolean
hf_executor_read (HfExecutor *self, GstBuffer *buffer, const HfVideo *video, HfImage *image,
                  GError **error)
{
  return use_buffer (self, buffer, video, GST_MAP_READ, image, error);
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
    needed = hf_frame_map_needs_event (&g_array_index (self->uses, Use, i).map);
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
    ok &= hf_frame_map_release (&use->map, self->gpu, done, self->producer, if_first (error));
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
