#include "gst/composite/layer-geometry.h"

#include "gst/element/framing.h"

#include <math.h>

G_STATIC_ASSERT ((int) GST_HF_ROUNDING_TRUNCATE == HF_ROUNDING_TRUNCATE &&
                 (int) GST_HF_ROUNDING_STAGED == HF_ROUNDING_STAGED);

/* A crop's matrix is for the frame that it was cut from. If that frame has been scaled since, this
 * scales the matrix to match. */
static gboolean
follow_scaling (const GstHfLayer *given, const HfFormat *frame, HfMatrix *matrix, GError **error)
{
  int width = given->frame_width, height = given->frame_height;
  if (width == 0 || (width == frame->width && height == frame->height))
    return TRUE;

  /* The aspects may differ a little, since a scaler rounds each side by up to two pixels. */
  if (ABS (frame->width * height - frame->height * width) > 2 * MAX (width, height)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "it was cut from a frame of %dx%d, which is now %dx%d; change the frame's shape "
                 "after this element",
                 width, height, frame->width, frame->height);
    return FALSE;
  }
  HfRect whole = { 0, 0, frame->width, frame->height };
  *matrix = hf_matrix_chain (hf_layer_place (width, height, whole), *matrix);
  return TRUE;
}

static gboolean
read_settings (const GstHfLayer *given, HfLayer *layer, GError **error)
{
  const GstVideoRectangle *region = &given->region;
  if (given->matrix_length != 6 && given->matrix_length != 9) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "matrix has %d numbers, and needs 6 or 9",
                 given->matrix_length);
    return FALSE;
  }
  if (given->has_region && (region->w < 1 || region->h < 1)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "region is %dx%d, and each side must be at least 1", region->w, region->h);
    return FALSE;
  }
  if ((guint) given->rounding > GST_HF_ROUNDING_STAGED) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "rounding is %d, which is no GstHfRounding",
                 given->rounding);
    return FALSE;
  }
  if (given->premultiplied && given->picture.type == GST_HF_SAMPLE_TYPE_FLOAT32) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "floats cannot be premultiplied; divide them by their alpha");
    return FALSE;
  }

  *layer = (HfLayer) { .alpha = given->alpha,
                       .feather = given->feather,
                       .rounding = (HfRounding) given->rounding,
                       .antialias = given->antialias,
                       .is_premultiplied = given->premultiplied };
  memcpy (layer->matrix.m, given->matrix, sizeof given->matrix);
  if (given->has_region)
    layer->region = (HfRect) { region->x, region->y, region->w, region->h };
  return TRUE;
}

static HfFraming
get_framing (const GstHfLayer *given)
{
  HfFraming framing = HF_NO_FRAMING;
  framing.sizing_policy = given->has_rect ? (HfSizingPolicy) given->sizing_policy : HF_SIZING_NONE;
  framing.crop_left = given->crop_left;
  framing.crop_right = given->crop_right;
  framing.crop_top = given->crop_top;
  framing.crop_bottom = given->crop_bottom;
  return framing;
}

HfRect
hf_layer_get_box (const GstHfLayer *given, const GstVideoInfo *picture, double pixel_aspect)
{
  HfFraming framing = get_framing (given);
  HfPoint own = hf_framing_get_size (&framing, picture->width, picture->height);
  GstVideoRectangle rect = given->has_rect ? given->rect : (GstVideoRectangle) { 0 };
  double width = own.x * MAX (picture->par_n, 1) / picture->par_d / pixel_aspect;

  return (HfRect) { rect.x, rect.y, rect.w ? rect.w : (int) CLAMP (round (width), 1, G_MAXINT / 2),
                    rect.h ? rect.h : (int) round (own.y) };
}

/* Sets the layer's window and, unless it has a matrix, its rectangle. */
static gboolean
fit (const GstHfLayer *given, const HfVideo *picture, const HfVideo *frame, HfLayer *layer,
     GError **error)
{
  HfRect box =
      hf_layer_get_box (given, &picture->info, (double) frame->info.par_n / frame->info.par_d);
  HfVideo room = { .info = frame->info, .format = hf_format_interleaved (&frame->format, 8) };
  HfFraming framing = get_framing (given);
  HfScaleParams params = { 0 };

  room.format.width = box.width;
  room.format.height = box.height;
  if (!hf_framing_apply (&framing, picture, &room, &params, error))
    return FALSE;
  if (params.window.width < picture->format.width || params.window.height < picture->format.height)
    layer->window = params.window;
  if (given->has_rect)
    layer->rect = (HfRect) { box.x + params.picture.x, box.y + params.picture.y,
                             params.picture.width, params.picture.height };
  return TRUE;
}

gboolean
hf_layer_resolve (const GstHfLayer *given, const HfVideo *picture, const HfVideo *frame,
                  HfLayer *layer, GError **error)
{
  GstHfLayer filling;

  if (given->is_background) {
    filling = *given;
    filling.has_rect = TRUE;
    filling.rect = (GstVideoRectangle) { 0, 0, frame->format.width, frame->format.height };
    filling.sizing_policy = HF_SIZING_KEEP_ASPECT_RATIO_WITH_CROP;
    given = &filling;
  }
  if (!read_settings (given, layer, error) ||
      !follow_scaling (given, &frame->format, &layer->matrix, error))
    return FALSE;
  layer->picture.format = picture->format;
  return fit (given, picture, frame, layer, error) && hf_layer_check (layer, error);
}

HfGeometry
hf_layer_get_geometry (const HfLayer *layer, const HfFormat *frame)
{
  const HfFormat *picture = &layer->picture.format;
  HfScaleParams params = { .picture = layer->rect, .window = hf_layer_get_window (layer) };
  HfMatrix to_picture =
      hf_rect_is_empty (layer->rect)
          ? hf_matrix_chain (layer->matrix,
                             hf_matrix_scale_shift (1, 1, params.window.x, params.window.y))
          : hf_scale_get_matrix (&params, HF_COORDINATES_HALF_PIXEL);
  HfGeometry geometry = hf_geometry_make (to_picture, picture, frame);

  geometry.source = hf_window_get_pixels (params.window);
  geometry.picture = hf_layer_get_bounds (layer, frame);
  return geometry;
}
