#include "gst/tensor/results.h"

#include <math.h>

/* Less than this of a pixel is the matrix's rounding, and not a part of the box. */
#define SLACK 1e-4

static HfRect
find_box (const GstHfFinding *finding, HfMatrix to_frame, const HfFormat *format)
{
  HfPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

  /* A box counts from the picture's edge, and a matrix from its first pixel's centre. */
  for (int i = 0; i < 4; i++) {
    HfPoint at =
        hf_matrix_apply (to_frame, (HfPoint) { finding->x - 0.5 + (i % 2 ? finding->width : 0),
                                               finding->y - 0.5 + (i < 2 ? 0 : finding->height) });
    low = (HfPoint) { fmin (low.x, at.x + 0.5), fmin (low.y, at.y + 0.5) };
    high = (HfPoint) { fmax (high.x, at.x + 0.5), fmax (high.y, at.y + 0.5) };
  }
  int x = (int) CLAMP (low.x + SLACK, 0, format->width),
      y = (int) CLAMP (low.y + SLACK, 0, format->height);
  return (HfRect) { x, y, (int) ceil (CLAMP (high.x - SLACK, 0, format->width)) - x,
                    (int) ceil (CLAMP (high.y - SLACK, 0, format->height)) - y };
}

static void
add_region (const GstHfFinding *finding, const HfSlotWork *work, GstBuffer *frame,
            const HfFormat *format)
{
  HfMatrix to_frame = HF_MATRIX_IDENTITY;
  int left, top;

  hf_matrix_invert (work->params.matrix, &to_frame);
  hf_buffer_get_origin (frame, &left, &top);
  HfRect box = find_box (finding, to_frame, format);
  if (hf_rect_is_empty (box))
    return;

  int id = (int) gst_buffer_get_n_meta (frame, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta_id (
      frame, finding->type, box.x + left, box.y + top, box.width, box.height);
  meta->id = id;
  if (work->info.has_region)
    meta->parent_id = work->info.region.id;
  gst_video_region_of_interest_meta_add_param (
      meta,
      gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, finding->confidence, NULL));
  if (finding->n_values == 0)
    return;

  g_autofree double *values = g_new (double, finding->n_values);
  for (int i = 0; i + 1 < finding->n_values; i += 2) {
    HfPoint point =
        hf_matrix_apply (to_frame, (HfPoint) { finding->landmarks[i], finding->landmarks[i + 1] });
    values[i] = point.x + left;
    values[i + 1] = point.y + top;
  }
  gst_hf_region_set_landmarks (meta, values, finding->n_values);
}

void
hf_results_add_regions (const GstHfBatch *batch, guint slot, const HfSlotWork *work,
                        GstBuffer *frame, const HfFormat *format)
{
  for (guint i = 0; i < batch->findings->len; i++)
    if (g_array_index (batch->findings, GstHfFinding, i).slot == slot)
      add_region (&g_array_index (batch->findings, GstHfFinding, i), work, frame, format);
}

gboolean
hf_results_paste (HfComposite *plan, const GArray *works, double feather,
                  const HfLighting *lighting, GstBuffer *frame, const HfVideo *video,
                  HfExecutor *executor, GError **error)
{
  g_autofree HfLayer *layers = g_new (HfLayer, works->len);
  HfImage image;

  for (guint i = 0; i < works->len; i++) {
    const HfSlotWork *work = &g_array_index (works, HfSlotWork, i);
    HfLayer *layer = &layers[i];
    *layer = (HfLayer) { .matrix = work->picture.matrix,
                         .alpha = 1,
                         .feather = feather,
                         .antialias = work->params.antialias };
    if (!work->info.has_region)
      layer->rect = work->window;
    if (!hf_executor_read (executor, work->picture.buffer, &work->picture.video, &layer->picture,
                           error) ||
        (work->mask.buffer &&
         !hf_executor_read (executor, work->mask.buffer, &work->mask.video, &layer->mask, error)))
      return FALSE;
    layer->picture.format.lighting = *lighting;
  }
  if (!hf_executor_write (executor, frame, video, GST_MAP_READWRITE, &image, error))
    return FALSE;
  hf_composite_add_passes (plan, executor->passes, &image, layers, (int) works->len);
  return hf_passes_run (executor->passes, error);
}
