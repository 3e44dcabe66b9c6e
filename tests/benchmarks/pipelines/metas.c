#include "tests/benchmarks/pipelines/metas.h"

#include "tests/benchmarks/pipelines/line.h"

#include <hipfilters.h>
#include <math.h>

#define PICTURE(format)                                                               \
  "videotestsrc pattern=snow ! video/x-raw,format=" format ",width=512,height=512 ! " \
  "@blur ! appsink name=sink"

enum {
  SIDE = 512,
  FACE_SIDE = 341,
  COLUMNS = 4,
};

static GstHfLayer *upright, *rotated[16];

static GstHfLayer *
layer_new (GError **error)
{
  g_autoptr (GstSample) picture = hf_line_get_frame (PICTURE ("RGBA"), FALSE, error);
  if (!picture)
    return NULL;
  return gst_hf_layer_new (gst_sample_get_buffer (picture), GST_VIDEO_FORMAT_RGBA,
                           GST_HF_SAMPLE_TYPE_UINT8, SIDE, SIDE);
}

static GstHfLayer *
rotated_layer_new (int index, GError **error)
{
  g_autoptr (GstSample) mask = hf_line_get_frame (PICTURE ("GRAY8"), FALSE, error);
  GstHfLayer *layer = mask ? layer_new (error) : NULL;
  if (!layer)
    return NULL;

  int column = index % COLUMNS, row = index / COLUMNS;
  double x = 480 + 960 * column, y = 360 + 480 * row;
  double c = cos (0.1 + 0.03 * index), s = sin (0.1 + 0.03 * index);
  double matrix[] = { c, s, SIDE / 2.0 - c * x - s * y, -s, c, SIDE / 2.0 + s * x - c * y };
  gst_hf_layer_set_matrix (layer, matrix, G_N_ELEMENTS (matrix));
  gst_hf_layer_set_mask (layer, gst_sample_get_buffer (mask), GST_HF_SAMPLE_TYPE_UINT8, SIDE, SIDE);
  return layer;
}

gboolean
hf_metas_start (GError **error)
{
  if (!(upright = layer_new (error)))
    return FALSE;
  gst_hf_layer_set_matrix (upright, (double[]) { 1, 0, -40, 0, 1, -40 }, 6);

  for (gsize i = 0; i < G_N_ELEMENTS (rotated); i++)
    if (!(rotated[i] = rotated_layer_new (i, error)))
      return FALSE;
  return TRUE;
}

void
hf_metas_stop (void)
{
  g_clear_pointer (&upright, gst_hf_layer_free);
  for (gsize i = 0; i < G_N_ELEMENTS (rotated); i++)
    g_clear_pointer (&rotated[i], gst_hf_layer_free);
}

void
hf_add_layer (GstBuffer *frame)
{
  gst_hf_layer_attach (upright, frame);
}

void
hf_add_16_layers (GstBuffer *frame)
{
  for (gsize i = 0; i < G_N_ELEMENTS (rotated); i++)
    gst_hf_layer_attach (rotated[i], frame);
}

void
hf_add_4_faces (GstBuffer *frame)
{
  for (int i = 0; i < 4; i++)
    gst_buffer_add_video_region_of_interest_meta (frame, "face", 300 + 900 * i, 400 + 300 * i,
                                                  FACE_SIDE, FACE_SIDE);
}
