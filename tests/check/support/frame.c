#include "tests/check/support/frame.h"

#include "tests/check/support/support.h"

#include <gst/check/gstcheck.h>

enum {
  GUARD = 0xa5
};

const char *const hf_test_formats[] = { "RGBA", "BGRA", "ARGB", "ABGR",  "RGBx", "BGRx", "xRGB",
                                        "xBGR", "RGB",  "BGR",  "GRAY8", "NV12", "I420" };

const char *const hf_test_other_formats[] = {
  "YV12",      "NV21",      "NV16",      "NV24",       "Y42B",      "Y444",
  "YUY2",      "UYVY",      "A420",      "AYUV",       "VUYA",      "RGBP",
  "BGRP",      "GBR",       "P010_10LE", "P012_LE",    "P016_LE",   "I420_10LE",
  "I420_12LE", "I422_10LE", "I422_12LE", "Y444_10LE",  "Y444_12LE", "Y444_16LE",
  "A444_10LE", "GRAY16_LE", "RGBA64_LE", "RGB10A2_LE", "BGR10A2_LE"
};

/* In all our formats, plane n begins with component n or has only one size of sample. */
static int
row_size (const GstVideoInfo *info, guint plane)
{
  if (GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_v210)
    return (info->width + 5) / 6 * 16;
  if (GST_VIDEO_INFO_N_PLANES (info) == 1 && info->finfo->w_sub[1] > 0)
    return GST_ROUND_UP_2 (info->width) * 2;
  return GST_VIDEO_INFO_COMP_WIDTH (info, plane) * GST_VIDEO_INFO_COMP_PSTRIDE (info, plane);
}

static int
n_rows (const GstVideoInfo *info, guint plane)
{
  return GST_VIDEO_INFO_COMP_HEIGHT (info, plane);
}

static guint8 *
row_at (const GstVideoFrame *video, guint plane, int y)
{
  return (guint8 *) video->data[plane] + (gsize) y * video->info.stride[plane];
}

static guint8 *
component_at (const GstVideoFrame *video, int component, int x, int y)
{
  const GstVideoFormatInfo *format = video->info.finfo;
  return row_at (video, format->plane[component], y >> format->h_sub[component]) +
         (x >> format->w_sub[component]) * format->pixel_stride[component] +
         format->poffset[component];
}

static GstVideoFrame
map_frame (GstSample *frame, GstMapFlags flags)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  GstVideoFrame video;
  fail_unless (gst_video_frame_map (&video, &info, gst_sample_get_buffer (frame),
                                    flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF));
  return video;
}

static GstSample *
allocate_frame (GstCaps *caps, gsize size)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new_allocate (NULL, size, NULL);
  gst_buffer_memset (buffer, 0, GUARD, size);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static GstSample *
allocate_default_frame (const char *format, int width, int height)
{
  g_autoptr (GstCaps) caps = hf_test_caps_new (format, width, height);
  GstVideoInfo info;
  fail_unless (gst_video_info_from_caps (&info, caps), "%s is no format", format);
  return allocate_frame (caps, info.size);
}

static void
fill_frame (GstSample *frame, const guint8 *bytes, gsize n_bytes)
{
  GstVideoFrame video = map_frame (frame, GST_MAP_WRITE);
  gsize next = 0;
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (&video); plane++)
    for (int y = 0; y < n_rows (&video.info, plane); y++) {
      guint8 *row = row_at (&video, plane, y);
      for (int i = 0, size = row_size (&video.info, plane); i < size; i++) {
        row[i] = bytes[next];
        next = next + 1 < n_bytes ? next + 1 : 0;
      }
    }
  gst_video_frame_unmap (&video);
}

GstCaps *
hf_test_caps_new (const char *format, int width, int height)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw,width=%d,height=%d,framerate=30/1,pixel-aspect-ratio=1/1,format=%s", width,
      height, format);
  GstCaps *caps = gst_caps_from_string (text);
  fail_unless (caps != NULL, "cannot read %s", text);
  return caps;
}

GstSample *
hf_test_frame_new (const char *format, int width, int height, const guint8 *bytes, gsize n_bytes)
{
  GstSample *frame = allocate_default_frame (format, width, height);
  fill_frame (frame, bytes, n_bytes);
  return frame;
}

GstSample *
hf_test_frame_new_random (GRand *rand, const char *format, int width, int height)
{
  GstSample *frame = allocate_default_frame (format, width, height);
  gsize n_words = hf_test_frame_info (frame).size / sizeof (guint32) + 1;
  g_autofree guint32 *words = g_new (guint32, n_words);
  for (gsize i = 0; i < n_words; i++)
    words[i] = g_rand_int (rand);
  fill_frame (frame, (const guint8 *) words, n_words * sizeof (guint32));
  return frame;
}

GstSample *
hf_test_noise_new (guint32 stream, const char *format, int width, int height)
{
  g_autoptr (GRand) rand = hf_test_rand_new (stream);
  return hf_test_frame_new_random (rand, format, width, height);
}

GstSample *
hf_test_frame_new_flat (const char *format, int width, int height, const guint8 *values)
{
  GstSample *frame = allocate_default_frame (format, width, height);
  GstVideoFrame video = map_frame (frame, GST_MAP_WRITE);
  for (int component = 0; component < (int) GST_VIDEO_FRAME_N_COMPONENTS (&video); component++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++)
        *component_at (&video, component, x, y) = values[component];
  gst_video_frame_unmap (&video);
  return frame;
}

GstSample *
hf_test_frame_pad (GstSample *frame, int row_padding, int plane_padding)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  gsize size = plane_padding;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&info); plane++) {
    info.offset[plane] = size;
    info.stride[plane] = row_size (&info, plane) + row_padding;
    size += (gsize) info.stride[plane] * n_rows (&info, plane) + plane_padding;
  }

  GstSample *padded = allocate_frame (gst_sample_get_caps (frame), size);
  gst_buffer_add_video_meta_full (gst_sample_get_buffer (padded), GST_VIDEO_FRAME_FLAG_NONE,
                                  GST_VIDEO_INFO_FORMAT (&info), info.width, info.height,
                                  GST_VIDEO_INFO_N_PLANES (&info), info.offset, info.stride);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (frame);
  fill_frame (padded, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  return padded;
}

GstSample *
hf_test_frame_pad_randomly (GstSample *frame, GRand *rand)
{
  int unit = hf_test_frame_info (frame).finfo->depth[0] > 8 ? 2 : 1;
  int row_padding = unit * g_rand_int_range (rand, 0, 20);
  return hf_test_frame_pad (frame, row_padding, unit * g_rand_int_range (rand, 0, 70));
}

void
hf_test_assert_guards (GstSample *frame)
{
  GstBuffer *buffer = gst_buffer_copy_deep (gst_sample_get_buffer (frame));
  g_autoptr (GstSample) blanked = gst_sample_new (buffer, gst_sample_get_caps (frame), NULL, NULL);
  gst_buffer_unref (buffer);
  fill_frame (blanked, (const guint8[]) { GUARD }, 1);

  GstMapInfo map;
  fail_unless (gst_buffer_map (gst_sample_get_buffer (blanked), &map, GST_MAP_READ));
  for (gsize i = 0; i < map.size; i++)
    if (map.data[i] != GUARD)
      ck_abort_msg ("the guard byte at offset %zu was written", i);
  gst_buffer_unmap (gst_sample_get_buffer (blanked), &map);
}

GstVideoInfo
hf_test_frame_info (GstSample *frame)
{
  GstVideoInfo info;
  fail_unless (gst_video_info_from_caps (&info, gst_sample_get_caps (frame)));
  return info;
}

GBytes *
hf_test_frame_bytes (GstSample *frame)
{
  GstVideoFrame video = map_frame (frame, GST_MAP_READ);
  GByteArray *bytes = g_byte_array_new ();
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (&video); plane++)
    for (int y = 0; y < n_rows (&video.info, plane); y++)
      g_byte_array_append (bytes, row_at (&video, plane, y), row_size (&video.info, plane));
  gst_video_frame_unmap (&video);
  return g_byte_array_free_to_bytes (bytes);
}

int
hf_test_frame_at (GstSample *frame, int component, int x, int y)
{
  GstVideoFrame video = map_frame (frame, GST_MAP_READ);
  fail_unless (x >= 0 && x < video.info.width && y >= 0 && y < video.info.height);
  const guint8 *sample = component_at (&video, component, x, y);
  /* GStreamer 1.22 has P010's Cr at an odd offset. */
  int value = video.info.finfo->depth[0] > 8 ? GST_READ_UINT16_LE (sample + (guintptr) sample % 2)
                                             : *sample;
  gst_video_frame_unmap (&video);
  return value;
}

void
hf_test_frame_set (GstSample *frame, int component, int x, int y, int value)
{
  GstVideoFrame video = map_frame (frame, GST_MAP_WRITE);
  *component_at (&video, component, x, y) = value;
  gst_video_frame_unmap (&video);
}

GstBuffer *
hf_test_frame_buffer (GstSample *frame)
{
  GstBuffer *buffer = gst_sample_get_buffer (frame);
  fail_unless (gst_buffer_is_writable (buffer));
  return buffer;
}

void
hf_test_assert_frames_equal (GstSample *actual, GstSample *expected, const char *what)
{
  GstVideoInfo have = hf_test_frame_info (actual), want = hf_test_frame_info (expected);
  fail_unless (have.finfo == want.finfo && have.width == want.width && have.height == want.height,
               "%s: the frame is %s %dx%d, not %s %dx%d", what, have.finfo->name, have.width,
               have.height, want.finfo->name, want.width, want.height);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (expected);
  hf_test_assert_bytes (actual, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 0, what);
}

void
hf_test_assert_bytes (GstSample *actual, const guint8 *expected, gsize n_bytes, int tolerance,
                      const char *what)
{
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (actual);
  GstVideoInfo info = hf_test_frame_info (actual);
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  fail_unless (size == n_bytes, "%s: the frame has %zu bytes, not %zu", what, size, n_bytes);
  for (gsize i = 0; i < size; i++)
    if (ABS (data[i] - expected[i]) > tolerance)
      ck_abort_msg ("%s: byte %zu is %d, not %d, in a %s frame of %dx%d", what, i, data[i],
                    expected[i], info.finfo->name, info.width, info.height);
}
