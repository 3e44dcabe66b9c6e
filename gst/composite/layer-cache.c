#include "gst/composite/layer-cache.h"

#include "gst/memory/layout.h"

enum {
  ROW_ALIGNMENT = 16 /* what the kernels load at once */
};

/* Device memory for one picture. */
typedef struct {
  HfDerived owner;
  uint8_t *data;
  gsize size;
} Storage;

/* What the pictures with one GstCaps share, which are usually those of one stream. */
typedef struct {
  HfVideo video; /* parsing caps takes longer than pasting a small layer */
  gboolean in_use;
  gboolean repeats; /* a picture has been read twice, so later ones are kept from the first read */
  /* An earlier picture's, for the next. Freeing it could wait for the GPU, while a copy into it is
   * queued behind its last readers. */
  Storage spare;
} Source;

/* The reference to the buffer keeps its memory from being written or reused. */
typedef struct {
  GstBuffer *buffer;
  Source *source; /* read whenever the entry is, so it lasts as long */
  gboolean in_use, was_read;
  GstMapInfo map; /* of floats */
  Storage storage;
  HfImage kept; /* in `storage`, if that holds anything */
} Entry;

struct HfLayerCache {
  GPtrArray *entries;
  GHashTable *sources; /* GstCaps, by address and with a reference, to Source */
};

static void
source_free (gpointer data)
{
  Source *source = data;
  hf_derived_clear (&source->spare.owner);
  g_free (source);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;
  if (entry->source->spare.data)
    hf_derived_clear (&entry->storage.owner);
  else
    entry->source->spare = entry->storage;
  if (entry->map.data)
    gst_buffer_unmap (entry->buffer, &entry->map);
  gst_buffer_unref (entry->buffer);
  g_free (entry);
}

HfLayerCache *
hf_layer_cache_new (void)
{
  HfLayerCache *self = g_new (HfLayerCache, 1);
  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->sources =
      g_hash_table_new_full (NULL, NULL, (GDestroyNotify) gst_mini_object_unref, source_free);
  return self;
}

void
hf_layer_cache_free (HfLayerCache *self)
{
  g_ptr_array_unref (self->entries);
  g_hash_table_unref (self->sources);
  g_free (self);
}

static gboolean
sweep_source (gpointer caps, gpointer data, gpointer unused)
{
  Source *source = data;
  gboolean was_used = source->in_use;
  source->in_use = FALSE;
  return !was_used;
}

void
hf_layer_cache_sweep (HfLayerCache *self)
{
  for (guint i = self->entries->len; i-- > 0;) {
    Entry *entry = g_ptr_array_index (self->entries, i);
    if (entry->in_use)
      entry->in_use = FALSE;
    else
      g_ptr_array_remove_index_fast (self->entries, i);
  }
  g_hash_table_foreach_remove (self->sources, sweep_source, NULL);
}

/* Borrowed until the next sweep. */
static Source *
use_source (HfLayerCache *self, GstCaps *caps, GError **error)
{
  Source *source = g_hash_table_lookup (self->sources, caps);
  if (!source) {
    Source fresh = { 0 };
    if (!hf_video_from_caps (&fresh.video, caps, error))
      return NULL;
    source = g_memdup2 (&fresh, sizeof fresh);
    g_hash_table_insert (self->sources, gst_caps_ref (caps), source);
  }
  source->in_use = TRUE;
  return source;
}

static gboolean
have_same_layout (GstBuffer *a, GstBuffer *b, const HfVideo *video)
{
  HfBufferLayout first, second;
  return hf_buffer_layout_read (&first, a, video, NULL) &&
         hf_buffer_layout_read (&second, b, video, NULL) &&
         hf_format_equal (&first.image.format, &second.image.format) &&
         memcmp (&first.visible, &second.visible, sizeof first.visible) == 0 &&
         memcmp (first.offsets, second.offsets, sizeof first.offsets) == 0 &&
         memcmp (first.extents, second.extents, sizeof first.extents) == 0;
}

/* Two buffers may show one picture: imagefreeze wraps the same memory anew for each frame. */
static gboolean
is_same_picture (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;
  if (a->source != b->source)
    return FALSE;
  return a->buffer == b->buffer ||
         (gst_buffer_n_memory (a->buffer) == 1 && gst_buffer_n_memory (b->buffer) == 1 &&
          gst_buffer_peek_memory (a->buffer, 0) == gst_buffer_peek_memory (b->buffer, 0) &&
          have_same_layout (a->buffer, b->buffer, &a->source->video));
}

static Entry *
use_entry (HfLayerCache *self, Source *source, GstBuffer *buffer)
{
  Entry wanted = { .buffer = buffer, .source = source };
  guint index = self->entries->len;
  if (!g_ptr_array_find_with_equal_func (self->entries, &wanted, is_same_picture, &index)) {
    gst_buffer_ref (buffer);
    g_ptr_array_add (self->entries, g_memdup2 (&wanted, sizeof wanted));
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
  if (format.n_planes > 1 || format.model == HF_MODEL_YUV || format.type != HF_SAMPLE_UINT8) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "floats must be grey or an order of RGB, as a format of 8 bits names it");
    return FALSE;
  }
  format.type = HF_SAMPLE_FLOAT32;
  HfPlane plane = hf_format_plane (&format, 0);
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

  plane.data = entry->map.data;
  return hf_executor_read_host (executor, &(HfImage) { format, { plane } }, image, error);
}

static gboolean
take_storage (Source *source, HfBackend *backend, gsize size, Storage *storage, GError **error)
{
  *storage = source->spare;
  source->spare = (Storage) { 0 };
  if (storage->size >= size && hf_derived_get (&storage->owner, backend))
    return TRUE;

  hf_derived_clear (&storage->owner);
  storage->data = backend->ops->allocate (backend, size, &storage->owner, error);
  storage->size = size;
  return storage->data != NULL;
}

/* Copies an image that was uploaded for this frame alone into the entry, on the device. */
static gboolean
keep (Entry *entry, HfExecutor *executor, const HfImage *image, GError **error)
{
  gsize size = hf_image_size (&image->format, ROW_ALIGNMENT);
  Storage storage;
  if (!take_storage (entry->source, executor->backend, size, &storage, error))
    return FALSE;

  entry->kept = hf_image_lay_out (&image->format, ROW_ALIGNMENT, storage.data);
  hf_passes_add_copy (executor->passes, image, &entry->kept);
  if (!hf_passes_run (executor->passes, error)) {
    entry->source->spare = storage;
    return FALSE;
  }
  hf_derived_clear (&entry->storage.owner); /* on a device that the element has left */
  entry->storage = storage;
  return TRUE;
}

/* For a picture in memory that the GPU cannot read. */
static gboolean
read_and_keep (Entry *entry, HfExecutor *executor, HfImage *image, GError **error)
{
  Source *source = entry->source;
  if (hf_derived_get (&entry->storage.owner, executor->backend)) {
    *image = entry->kept;
    return TRUE;
  }
  source->repeats |= entry->was_read;
  entry->was_read = TRUE;
  return hf_executor_read (executor, entry->buffer, &source->video, image, error) &&
         (!source->repeats || keep (entry, executor, image, error));
}

/* An application's buffer with bytes to spare has another size, format or type than it states. */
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

static gboolean
read_picture (HfLayerCache *self, HfExecutor *executor, const GstHfPicture *picture, HfImage *image,
              GError **error)
{
  GstBuffer *buffer = picture->buffer;
  Source *source = use_source (self, picture->caps, error);
  if (!source)
    return FALSE;

  const HfVideo *video = &source->video;
  if (picture->type == GST_HF_SAMPLE_TYPE_FLOAT32)
    return read_floats (use_entry (self, source, buffer), executor, video->format, image, error);
  if (picture->may_repeat && !hf_executor_reaches (executor, buffer))
    return read_and_keep (use_entry (self, source, buffer), executor, image, error);
  return (picture->may_repeat || check_not_larger (buffer, &video->info, error)) &&
         hf_executor_read (executor, buffer, video, image, error);
}

gboolean
hf_layer_cache_resolve (HfLayerCache *self, const GstHfLayer *given, const HfVideo *frame,
                        HfLayer *layer, GError **error)
{
  GstBuffer *buffer = given->picture.buffer;
  const Source *source = use_source (self, given->picture.caps, error);
  HfBufferLayout layout;

  bool is_cropped =
      given->picture.type != GST_HF_SAMPLE_TYPE_FLOAT32 && gst_buffer_get_video_crop_meta (buffer);
  if (!source || (is_cropped && !hf_buffer_layout_read (&layout, buffer, &source->video, error))) {
    g_prefix_error_literal (error, "picture: ");
    return FALSE;
  }
  HfVideo picture = source->video;
  if (is_cropped) {
    picture.info.width = picture.format.width = layout.visible.width;
    picture.info.height = picture.format.height = layout.visible.height;
  }
  return hf_layer_resolve (given, &picture, frame, layer, error);
}

gboolean
hf_layer_cache_read (HfLayerCache *self, HfExecutor *executor, const GstHfLayer *given,
                     HfLayer *layer, GError **error)
{
  if (!read_picture (self, executor, &given->picture, &layer->picture, error)) {
    g_prefix_error_literal (error, "picture: ");
    return FALSE;
  }
  if (given->mask.buffer && !read_picture (self, executor, &given->mask, &layer->mask, error)) {
    g_prefix_error_literal (error, "mask: ");
    return FALSE;
  }
  return hf_layer_check (layer, error);
}

gboolean
hf_layer_cache_blames_picture (const GError *error)
{
  return error->domain != HF_ERROR || error->code == HF_ERROR_SETTINGS;
}
