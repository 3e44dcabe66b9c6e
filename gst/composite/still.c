#include "gst/composite/still.h"

#include "common/file.h"
#include "common/pixel/plane.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* The WebP loader passes over its decoder's failure, and would give rows that were never written.
 * Such a file starts with "RIFF" and the number of bytes that follow that number. */
static gboolean
check_riff_size (HfFile *file, GError **error)
{
  struct {
    char tag[4];
    guint32 size;
  } header = { 0 };
  g_autoptr (GBytes) start = hf_file_read (file, sizeof header, error);
  if (!start)
    return FALSE;

  memcpy (&header, g_bytes_get_data (start, NULL), g_bytes_get_size (start));
  if (memcmp (header.tag, "RIFF", sizeof header.tag) != 0 ||
      hf_file_get_size (file) - sizeof header >= GUINT32_FROM_LE (header.size))
    return TRUE;
  g_set_error_literal (error, HF_ERROR, HF_ERROR_FILE, "It is cut short.");
  return FALSE;
}

/* gdk-pixbuf opens the file itself. HfFile keeps it from a pipe, and notices a rewrite. */
static GdkPixbuf *
decode (const char *path, GError **error)
{
  g_autoptr (HfFile) file = hf_file_open (path, error);
  int width, height;

  if (!file || !check_riff_size (file, error))
    return NULL;
  if (!gdk_pixbuf_get_file_info (path, &width, &height)) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_FILE,
                         "It is no picture that gdk-pixbuf has a loader for. Install the loader, "
                         "save it as PNG, or decode it into a layer pad of hiplayermux.");
    return NULL;
  }
  if (MAX (width, height) > HF_MAX_SIZE) {
    g_set_error (error, HF_ERROR, HF_ERROR_FILE, "It is %dx%d, and a side may be at most %d.",
                 width, height, HF_MAX_SIZE);
    return NULL;
  }

  g_autoptr (GdkPixbuf) stored = gdk_pixbuf_new_from_file (path, error);
  if (!stored || !hf_file_check_unchanged (file, error))
    return NULL;
  GdkPixbuf *upright = gdk_pixbuf_apply_embedded_orientation (stored);
  if (!upright)
    g_set_error_literal (error, HF_ERROR, HF_ERROR_NO_MEMORY, "There is no memory to turn it.");
  return upright;
}

/* Overwrites the start of each row with its luma. The weights are BT.601's and add up to 256, so
 * a grey keeps its value. */
static void
convert_to_grey (GdkPixbuf *pixbuf)
{
  int width = gdk_pixbuf_get_width (pixbuf), channels = gdk_pixbuf_get_n_channels (pixbuf);

  for (int y = 0; y < gdk_pixbuf_get_height (pixbuf); y++) {
    guint8 *row = gdk_pixbuf_get_pixels (pixbuf) + (gsize) y * gdk_pixbuf_get_rowstride (pixbuf);
    const guint8 *rgb = row;
    for (int x = 0; x < width; x++, rgb += channels)
      row[x] = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
  }
}

/* Takes the pixbuf, whose rows are in `format`. */
static GstHfPicture
wrap (GdkPixbuf *pixbuf, GstVideoFormat format)
{
  GstVideoInfo info;
  gst_video_info_set_format (&info, format, gdk_pixbuf_get_width (pixbuf),
                             gdk_pixbuf_get_height (pixbuf));
  info.stride[0] = gdk_pixbuf_get_rowstride (pixbuf);

  gsize size = gdk_pixbuf_get_byte_length (pixbuf);
  GstBuffer *buffer =
      gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY, gdk_pixbuf_get_pixels (pixbuf), size,
                                   0, size, pixbuf, g_object_unref);
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, format, info.width,
                                  info.height, 1, info.offset, info.stride);
  return (GstHfPicture) { .buffer = buffer,
                          .caps = gst_video_info_to_caps (&info),
                          .may_repeat = TRUE };
}

static gboolean
load (GstHfPicture *picture, const char *path, bool is_mask, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GdkPixbuf *pixbuf = decode (path, &cause);

  if (!pixbuf) {
    g_autofree char *name = g_filename_display_name (path);
    bool lacks_memory =
        g_error_matches (cause, HF_ERROR, HF_ERROR_NO_MEMORY) ||
        g_error_matches (cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY);
    g_set_error (error, HF_ERROR, lacks_memory ? HF_ERROR_NO_MEMORY : HF_ERROR_FILE,
                 "Cannot load %s \"%s\": %s", is_mask ? "mask-location" : "location", name,
                 cause ? cause->message : "It is damaged.");
    return FALSE;
  }

  GstVideoFormat colour =
      gdk_pixbuf_get_has_alpha (pixbuf) ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGB;
  if (is_mask)
    convert_to_grey (pixbuf);
  *picture = wrap (pixbuf, is_mask ? GST_VIDEO_FORMAT_GRAY8 : colour);
  return TRUE;
}

GstHfLayer *
hf_still_load (const char *location, const char *mask_location, GError **error)
{
  g_autoptr (GstHfLayer) layer = g_new0 (GstHfLayer, 1);
  if (!load (&layer->picture, location, false, error) ||
      (mask_location && !load (&layer->mask, mask_location, true, error)))
    return NULL;
  return g_steal_pointer (&layer);
}

GstBuffer *
hf_still_load_mask (const char *mask_location, GError **error)
{
  GstHfPicture picture = { 0 };

  load (&picture, mask_location, true, error);
  gst_clear_caps (&picture.caps);
  return picture.buffer;
}
