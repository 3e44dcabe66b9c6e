#include "gst/composite/layer-cache.h"

#include "gst/memory/layout.h"

enum {
  /* A stream's picture counts as a still from this many frames on, which pay for an allocation. */
  FRAMES_BEFORE_KEEPING = 8
};

/* The reference to the buffer keeps its memory from being written or reused. */
typedef struct {
  GstBuffer *buffer;
  GstCaps *caps;
  int n_reads;
  gboolean in_use;
  GstMapInfo map;
  HfDerived upload;
} Entry;

/* Reading caps takes longer than pasting a small layer. */
typedef struct {
  HfVideo video;
  gboolean in_use;
} Parsed;

struct HfLayerCache {
  GPtrArray *entries;
  GHashTable *parsed; /* GstCaps, by address and with a reference, to Parsed */
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;
  hf_derived_clear (&entry->upload);
  if (entry->map.data)
    gst_buffer_unmap (entry->buffer, &entry->map);
  gst_buffer_unref (entry->buffer);
  gst_caps_unref (entry->caps);
  g_free (entry);
}

HfLayerCache *
hf_layer_cache_new (void)
{
  HfLayerCache *self = g_new (HfLayerCache, 1);
  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->parsed = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) gst_mini_object_unref, g_free);
  return self;
}

void
hf_layer_cache_free (HfLayerCache *self)
{
  g_ptr_array_unref (self->entries);
  g_hash_table_unref (self->parsed);
  g_free (self);
}

static gboolean
sweep_parsed (gpointer caps, gpointer data, gpointer unused)
{
  Parsed *parsed = data;
  gboolean was_used = parsed->in_use;
  parsed->in_use = FALSE;
  return !was_used;
}

void
hf_layer_cache_sweep (HfLayerCache *self)
{
  g_hash_table_foreach_remove (self->parsed, sweep_parsed, NULL);
  for (guint i = self->entries->len; i-- > 0;) {
    Entry *entry = g_ptr_array_index (self->entries, i);
    if (entry->in_use)
      entry->in_use = FALSE;
    else
      g_ptr_array_remove_index_fast (self->entries, i);
  }
}

/* Borrowed until the next sweep. */
static const HfVideo *
parse_caps (HfLayerCache *self, GstCaps *caps, GError **error)
{
  Parsed *parsed = g_hash_table_lookup (self->parsed, caps);
  if (!parsed) {
    Parsed fresh;
    if (!hf_video_from_caps (&fresh.video, caps, error))
      return NULL;
    parsed = g_memdup2 (&fresh, sizeof fresh);
    g_hash_table_insert (self->parsed, gst_caps_ref (caps), parsed);
  }
  parsed->in_use = TRUE;
  return &parsed->video;
}

/* imagefreeze sends a new buffer each time, around the same memory. */
static gboolean
holds (gconstpointer data, gconstpointer wanted)
{
  const Entry *entry = data;
  const GstHfPicture *picture = wanted;
  if (entry->caps != picture->caps)
    return FALSE;
  return entry->buffer == picture->buffer ||
         (gst_buffer_n_memory (entry->buffer) == 1 && gst_buffer_n_memory (picture->buffer) == 1 &&
          gst_buffer_peek_memory (entry->buffer, 0) == gst_buffer_peek_memory (picture->buffer, 0));
}

static Entry *
use_entry (HfLayerCache *self, const GstHfPicture *picture)
{
  guint index = self->entries->len;
  if (!g_ptr_array_find_with_equal_func (self->entries, picture, holds, &index)) {
    Entry entry = { .buffer = gst_buffer_ref (picture->buffer),
                    .caps = gst_caps_ref (picture->caps) };
    g_ptr_array_add (self->entries, g_memdup2 (&entry, sizeof entry));
  }
  Entry *entry = g_ptr_array_index (self->entries, index);
  entry->in_use = TRUE;
  return entry;
}

static gboolean
map_entry (Entry *entry, GError **error)
{
  if (entry->map.data || gst_buffer_map (entry->buffer, &entry->map, GST_MAP_READ))
    return TRUE;
  g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS, "its buffer cannot be mapped");
  return FALSE;
}

static gboolean
read_floats (Entry *entry, HfExecutor *executor, HfFormat format, HfImage *image, GError **error)
{
  if (hf_format_n_planes (&format) > 1) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "floats must be grey or an order of RGB");
    return FALSE;
  }
  HfPlane plane = hf_format_plane (&format, 0);
  plane.stride = plane.width * plane.channels * sizeof (float);
  gsize size = (gsize) plane.stride * plane.height, given = gst_buffer_get_size (entry->buffer);
  if (given != size || size > G_MAXINT) {
    g_set_error (
        error, HF_ERROR, HF_ERROR_SETTINGS,
        "its buffer has %zu bytes, and %dx%dx%d floats take %zu, which must be under 2 GiB", given,
        plane.width, plane.height, plane.channels, size);
    return FALSE;
  }
  if (!map_entry (entry, error))
    return FALSE;
  if ((guintptr) entry->map.data % sizeof (float) != 0) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "its floats do not begin at a multiple of 4 bytes");
    return FALSE;
  }

  format.is_float = true;
  plane.data = entry->map.data;
  return hf_executor_read_host (executor, &(HfImage) { format, { plane } }, image, error);
}

static gboolean
read_kept (Entry *entry, HfBackend *backend, GstBuffer *buffer, const HfVideo *video,
           HfImage *image, GError **error)
{
  HfBufferLayout layout;
  if (!hf_buffer_layout_read (&layout, buffer, video, error) || !map_entry (entry, error))
    return FALSE;
  const uint8_t *data =
      backend->ops->share (backend, entry->map.data, entry->map.size, &entry->upload, error);
  if (!data)
    return FALSE;

  *image = layout.image;
  for (int i = 0; i < hf_format_n_planes (&image->format); i++)
    image->planes[i].data = (uint8_t *) data + layout.offsets[i];
  return TRUE;
}

/* From an application, bytes to spare mean another size, format or type than it says. */
static gboolean
check_not_larger (GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  if (gst_buffer_get_video_meta (buffer) || gst_buffer_get_size (buffer) <= info->size)
    return TRUE;
  g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
               "its buffer has %zu bytes, and %dx%d of %s takes %zu", gst_buffer_get_size (buffer),
               info->width, info->height, GST_VIDEO_INFO_NAME (info), info->size);
  return FALSE;
}

gboolean
hf_layer_cache_read (HfLayerCache *self, const HfTransformFrame *frame, const GstHfPicture *picture,
                     HfImage *image, GError **error)
{
  const HfVideo *video = parse_caps (self, picture->caps, error);
  if (!video)
    return FALSE;
  if (picture->type == GST_HF_SAMPLE_TYPE_FLOAT32)
    return read_floats (use_entry (self, picture), frame->executor, video->format, image, error);
  if (!picture->may_repeat)
    return check_not_larger (picture->buffer, &video->info, error) &&
           hf_executor_read (frame->executor, picture->buffer, video, image, error);

  Entry *entry = use_entry (self, picture);
  if (entry->n_reads == FRAMES_BEFORE_KEEPING)
    return read_kept (entry, frame->executor->backend, picture->buffer, video, image, error);
  entry->n_reads++;
  return hf_executor_read (frame->executor, picture->buffer, video, image, error);
}

gboolean
hf_layer_cache_blames_picture (const GError *error)
{
  return error->domain != HF_ERROR || error->code == HF_ERROR_SETTINGS;
}
