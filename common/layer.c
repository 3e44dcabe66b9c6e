/* A paste samples bilinearly, which is all that enlarging needs. So a layer is scaled beforehand
 * only along the axes on which its rectangle shrinks it, and that never takes more than its own
 * size. */
#include "common/layer.h"

#include <math.h>

HfFormat
hf_canvas_format (const HfFormat *format, const HfLighting *lighting)
{
  HfFormat wanted = hf_format_unpacked (format);
  if (format->type != HF_SAMPLE_FLOAT32 && hf_lighting_differs (&format->lighting, lighting)) {
    wanted = hf_format_interleaved (format, 16);
    wanted.model = HF_MODEL_RGB;
    wanted.lighting = *lighting;
  } else if (wanted.n_planes == HF_MAX_PLANES) {
    wanted = hf_format_interleaved (format, hf_format_depth (format));
  }
  return wanted;
}

HfMatrix
hf_layer_place (int picture_width, int picture_height, HfRect rect)
{
  double scale_x = (double) picture_width / rect.width;
  double scale_y = (double) picture_height / rect.height;
  return hf_matrix_scale_shift (scale_x, scale_y, (0.5 - rect.x) * scale_x - 0.5,
                                (0.5 - rect.y) * scale_y - 0.5);
}

static gboolean
check_size (const char *name, const HfFormat *format, GError **error)
{
  if (MIN (format->width, format->height) >= 1 &&
      MAX (format->width, format->height) <= HF_MAX_SIZE)
    return TRUE;
  g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "the %s is %dx%d; each side must be 1 to %d",
               name, format->width, format->height, HF_MAX_SIZE);
  return FALSE;
}

gboolean
hf_layer_check (const HfLayer *layer, GError **error)
{
  bool has_mask = layer->mask.planes[0].data != NULL;
  const char *fault = NULL;
  HfMatrix matrix = hf_rect_is_empty (layer->rect) ? layer->matrix : HF_MATRIX_IDENTITY, inverse;

  if (!check_size ("picture", &layer->picture.format, error) ||
      (has_mask && !check_size ("mask", &layer->mask.format, error)))
    return FALSE;

  if (has_mask && layer->mask.format.model != HF_MODEL_GRAY)
    fault = "the mask is not grey";
  else if (!hf_matrix_is_finite (matrix))
    fault = "matrix holds a number that is not finite";
  else if (!hf_matrix_invert (matrix, &inverse))
    fault = "matrix is singular";
  else if (!(layer->alpha >= 0 && layer->alpha <= 1))
    fault = "alpha is not between 0 and 1";
  else if (!(layer->feather >= 0 && layer->feather <= 1))
    fault = "feather is not between 0 and 1";
  else if (layer->region.width < 0 || layer->region.height < 0)
    fault = "region has a negative width or height";

  if (fault)
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS, fault);
  return fault == NULL;
}

HfWindow
hf_layer_get_window (const HfLayer *layer)
{
  const HfFormat *picture = &layer->picture.format;
  return layer->window.width > 0 ? layer->window
                                 : (HfWindow) { 0, 0, picture->width, picture->height };
}

static HfRect
get_region (const HfLayer *layer, const HfFormat *frame)
{
  HfRect whole = { 0, 0, frame->width, frame->height }, given = layer->region;
  return given.x || given.y || given.width || given.height ? hf_rect_intersect (given, whole)
                                                           : whole;
}

HfRect
hf_layer_get_bounds (const HfLayer *layer, const HfFormat *frame)
{
  HfRect region = get_region (layer, frame);
  HfWindow window = hf_layer_get_window (layer);
  HfMatrix to_frame;

  if (!hf_rect_is_empty (layer->rect))
    return hf_rect_intersect (layer->rect, region);
  hf_matrix_invert (layer->matrix, &to_frame);
  /* A footprint reaches a pixel further, or a chroma sample. */
  int reach = layer->antialias ? 2 : 0;
  HfRect around = { region.x - reach, region.y - reach, region.width + 2 * reach,
                    region.height + 2 * reach };
  HfRect bounds = hf_matrix_bound (to_frame, (HfPoint) { -1, -1 },
                                   (HfPoint) { ceil (window.width), ceil (window.height) }, around);
  if (hf_rect_is_empty (bounds))
    return bounds;
  return hf_rect_intersect ((HfRect) { bounds.x - reach, bounds.y - reach, bounds.width + 2 * reach,
                                       bounds.height + 2 * reach },
                            region);
}

/* On a frame with no alpha, "source" has no way to let anything through. */
static bool
ignores_alpha (const HfLayer *layer, const HfFormat *frame)
{
  return layer->operation == HF_OPERATOR_SOURCE && !frame->has_alpha &&
         !hf_rect_is_empty (layer->rect);
}

HfRect
hf_layer_get_cover (const HfLayer *layer, const HfFormat *frame)
{
  bool is_opaque =
      ignores_alpha (layer, frame) || (layer->alpha == 1 && !layer->picture.format.has_alpha);
  if (hf_rect_is_empty (layer->rect) || !is_opaque || layer->feather > 0 ||
      layer->mask.planes[0].data)
    return (HfRect) { 0 };
  return hf_format_inner_rect (frame, hf_layer_get_bounds (layer, frame));
}

bool
hf_layer_is_scaled_in_place (const HfLayer *layer, const HfFormat *frame)
{
  const HfFormat *picture = &layer->picture.format;
  HfRect cover = hf_layer_get_cover (layer, frame);
  if (hf_rect_is_empty (cover))
    return false;

  HfRect bounds = hf_layer_get_bounds (layer, frame);
  /* Small RGB layers that lie pixel on pixel do better to share one paste. */
  bool suits_paste = picture->model == HF_MODEL_RGB && picture->n_planes == 1 &&
                     layer->window.width == 0 && picture->width == layer->rect.width &&
                     picture->height == layer->rect.height &&
                     cover.width * cover.height < frame->width * frame->height / 8;
  return cover.width == bounds.width && cover.height == bounds.height && !suits_paste &&
         !layer->is_premultiplied;
}

void
hf_layer_plan_clear (HfLayerPlan *self)
{
  hf_converter_clear (&self->interleaver);
  hf_converter_clear (&self->picture);
  hf_converter_clear (&self->mask);
}

void
hf_layer_plan_scale (HfLayerPlan *self, HfPasses *passes, const HfLayer *layer,
                     const HfImage *frame)
{
  HfRect cover = hf_layer_get_cover (layer, &frame->format), rect = layer->rect;
  HfImage target = hf_image_crop (frame, cover);
  HfWindow window = hf_layer_get_window (layer);
  double x = window.width / rect.width, y = window.height / rect.height;
  HfWindow seen = { window.x + ((double) cover.x - rect.x) * x,
                    window.y + ((double) cover.y - rect.y) * y, cover.width * x, cover.height * y };

  hf_converter_scale (&self->picture, passes, &layer->picture, seen, hf_window_get_pixels (window),
                      &target);
}

/* Alpha is the last of four channels afterwards, in RGB. */
static HfImage
unpremultiply (HfLayerPlan *self, HfPasses *passes, const HfImage *picture)
{
  HfFormat format =
      hf_format_interleaved (&picture->format, MIN (hf_format_depth (&picture->format), 12));
  format.model = HF_MODEL_RGB;
  format.limited_range = false;
  if (picture->format.model == HF_MODEL_RGB && picture->format.type == HF_SAMPLE_UINT8 &&
      !picture->format.limited_range && hf_format_alpha_channel (&picture->format) == HF_ALPHA)
    format = picture->format;

  HfImage src = hf_converter_read (&self->interleaver, passes, picture, &format);
  HfImage dst = hf_passes_add_temporary_image (passes, &format);
  hf_passes_begin (passes, HF_PASS_RECOLOR);
  HfRecolorJob *job = hf_passes_new_job (passes, HfRecolorJob);
  *job = (HfRecolorJob) { 1, 1, { src.planes[0] }, { dst.planes[0] }, .unpremultiplies = true };
  for (int c = 0; c < HF_ALPHA; c++)
    job->map.gain[c][c] = (float) hf_plane_max_level (dst.planes) / G_MAXUINT16;
  job->map.gain[HF_ALPHA][HF_ALPHA] = 1.0f / HF_PREMULTIPLIED_SCALE;
  return dst;
}

/* A window of an image, at no more than the size of `rect` unless that is empty. */
static HfImage
shrink (HfConverter *converter, HfPasses *passes, const HfImage *image, HfWindow window,
        HfRect rect, const HfFormat *frame)
{
  HfFormat format = image->format;
  int width = MAX ((int) lround (window.width), 1), height = MAX ((int) lround (window.height), 1);
  if (!hf_rect_is_empty (rect)) {
    width = MIN (width, rect.width);
    height = MIN (height, rect.height);
  }
  if (width == format.width && height == format.height && window.width == width &&
      window.height == height) {
    format = hf_canvas_format (&format, &frame->lighting);
    return hf_converter_read (converter, passes, image, &format);
  }

  /* Whole pixels keep what subsampling the small picture would lose. */
  format = hf_canvas_format (&format, &frame->lighting);
  int depth = format.type == HF_SAMPLE_UINT8 && frame->type == HF_SAMPLE_UINT8 ? 8 : 16;
  if (format.model != HF_MODEL_GRAY)
    format = hf_format_interleaved (&format, depth);
  format.type = depth == 8 ? HF_SAMPLE_UINT8 : HF_SAMPLE_UINT16;
  format.components[0].depth = depth;
  format.width = width;
  format.height = height;

  HfImage small = hf_passes_add_temporary_image (passes, &format);
  hf_converter_scale (converter, passes, image, window, (HfRect) { 0 }, &small);
  return small;
}

HfLayer
hf_layer_plan_prepare (HfLayerPlan *self, HfPasses *passes, const HfLayer *layer,
                       const HfFormat *frame)
{
  const HfFormat *picture = &layer->picture.format;
  HfWindow window = hf_layer_get_window (layer);
  HfLayer ready = *layer;

  if (layer->is_premultiplied && picture->has_alpha && picture->type != HF_SAMPLE_FLOAT32)
    ready.picture = unpremultiply (self, passes, &layer->picture);
  ready.picture = shrink (&self->picture, passes, &ready.picture, window, layer->rect, frame);
  ready.window = (HfWindow) { 0 };
  if (ignores_alpha (layer, frame)) {
    ready.picture.format.has_alpha = false;
    ready.alpha = 1;
  }

  if (layer->mask.planes[0].data) {
    /* A mask is a share, and not light. Its range is always full. */
    ready.mask.format.lighting = frame->lighting;
    ready.mask.format.limited_range = false;
    double x = (double) layer->mask.format.width / picture->width,
           y = (double) layer->mask.format.height / picture->height;
    HfWindow part =
        layer->window.width > 0
            ? (HfWindow) { window.x * x, window.y * y, window.width * x, window.height * y }
            : (HfWindow) { 0, 0, layer->mask.format.width, layer->mask.format.height };
    ready.mask = shrink (&self->mask, passes, &ready.mask, part, layer->rect, frame);
  }
  if (!hf_rect_is_empty (layer->rect))
    ready.matrix =
        hf_layer_place (ready.picture.format.width, ready.picture.format.height, layer->rect);
  return ready;
}
