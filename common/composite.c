#include "common/composite.h"

#include "common/color.h"
#include "common/feather.h"

#include <string.h>

enum {
  /* A paste has one footprint. So an antialiased layer in perspective is pasted as a grid, with so
   * many cells along each side. They begin on even pixels, and so share no chroma sample. */
  CELLS = 12
};

struct HfComposite {
  HfFeathers *feathers;
  GArray *layers;       /* HfPasteLayer */
  HfPasteLayer *unused; /* the first of them that this frame has not taken */
  GArray *plans;        /* HfLayerPlan */
  HfConverter unpacker, packer;
};

HfCanvas
hf_canvas_from_image (const HfImage *image)
{
  const HfFormat *format = &image->format;
  HfSiting chroma = hf_format_siting (format, hf_format_coarsest_plane (format));
  bool padded = format->n_components == 4 && !format->has_alpha;
  HfCanvas canvas = {
    .n_planes = format->n_planes,
    .alpha = hf_format_alpha_channel (format),
    .padding = padded ? format->components[HF_ALPHA].offset : HF_NO_ALPHA,
    .step_x = chroma.step_x,
    .step_y = chroma.step_y,
    .chroma_x = (float) chroma.offset_x,
    .chroma_y = (float) chroma.offset_y,
  };
  memcpy (canvas.planes, image->planes, canvas.n_planes * sizeof (HfPlane));
  return canvas;
}

HfColorMap
hf_color_map_between (const HfFormat *picture, const HfFormat *canvas)
{
  HfColorTransform transform = hf_color_transform (picture, canvas);
  return hf_color_map_from (&transform, 0, 0);
}

HfComposite *
hf_composite_new (void)
{
  HfComposite *self = g_new0 (HfComposite, 1);
  self->feathers = hf_feathers_new ();
  self->layers = g_array_new (FALSE, FALSE, sizeof (HfPasteLayer));
  self->plans = g_array_new (FALSE, TRUE, sizeof (HfLayerPlan));
  g_array_set_clear_func (self->plans, (GDestroyNotify) hf_layer_plan_clear);
  return self;
}

void
hf_composite_free (HfComposite *self)
{
  g_ptr_array_unref (self->feathers);
  g_array_unref (self->layers);
  g_array_unref (self->plans);
  hf_converter_clear (&self->unpacker);
  hf_converter_clear (&self->packer);
  g_free (self);
}

static void
find_bounds (const HfLayer *layer, const HfFormat *frame, HfRect bounds[2])
{
  HfLayer everywhere = { .rect = { 0, 0, frame->width, frame->height }, .region = layer->region };
  HfRect inner = hf_format_inner_rect (frame, hf_layer_get_bounds (&everywhere, frame));
  int chroma = hf_format_coarsest_plane (frame);

  bounds[0] = hf_layer_get_bounds (layer, frame);
  if (frame->n_planes > 1)
    bounds[1] = hf_rect_intersect (hf_format_plane_rect (frame, chroma, bounds[0]),
                                   hf_format_plane_rect (frame, chroma, inner));
}

static bool
is_antialiased (const HfLayer *layer)
{
  return layer->antialias && hf_rect_is_empty (layer->rect);
}

/* At the part of the picture that is nearest to the middle of `cell`. */
static HfFootprint
find_footprint (const HfLayer *layer, HfRect cell)
{
  const HfFormat *picture = &layer->picture.format;
  HfMatrix to_frame;

  if (!is_antialiased (layer) || !hf_matrix_invert (layer->matrix, &to_frame))
    return HF_ONE_SAMPLE;
  HfPoint at = hf_matrix_apply (layer->matrix,
                                (HfPoint) { cell.x + cell.width / 2., cell.y + cell.height / 2. });
  at = (HfPoint) { CLAMP (at.x, 0, picture->width), CLAMP (at.y, 0, picture->height) };
  return hf_matrix_get_footprint (layer->matrix, hf_matrix_apply (to_frame, at));
}

static int
count_cells (const HfLayer *layer)
{
  return is_antialiased (layer) && !hf_matrix_is_affine (layer->matrix) ? CELLS : 1;
}

/* Replaces `*paste` by one for each of its cells, and returns the place after them. */
static HfPasteLayer *
divide (HfPasteLayer *paste, const HfLayer *layer, const HfFormat *frame)
{
  const HfPasteLayer whole = *paste;
  HfRect all = whole.bounds[0];
  int n = count_cells (layer), chroma = hf_format_coarsest_plane (frame);
  int width = 2 * hf_ceil_div (all.width + 1, 2 * n),
      height = 2 * hf_ceil_div (all.height + 1, 2 * n);

  for (int i = 0; i < n * n; i++) {
    HfRect cell = { all.x / 2 * 2 + i % n * width, all.y / 2 * 2 + i / n * height, width, height };
    if (hf_rect_is_empty (hf_rect_intersect (all, cell)))
      continue;
    *paste = whole;
    paste->footprint = find_footprint (layer, cell);
    paste->bounds[0] = hf_rect_intersect (all, cell);
    paste->bounds[1] =
        hf_rect_intersect (whole.bounds[1], hf_format_plane_rect (frame, chroma, cell));
    paste++;
  }
  return paste;
}

/* An enlarged picture's edge falls within half a pixel of the frame. */
static float
edge_gain (int rect_size, int picture_size)
{
  return rect_size > picture_size ? 2.0f * (float) rect_size / (float) picture_size : 1.0f;
}

static HfPasteLayer
describe (HfComposite *self, HfPasses *passes, const HfLayer *layer, const HfFormat *frame)
{
  const HfFormat *picture = &layer->picture.format, *mask = &layer->mask.format;
  HfMatrix matrix = hf_matrix_normalize (layer->matrix);
  HfPasteLayer paste = {
    .picture = hf_canvas_from_image (&layer->picture),
    .color = hf_color_map_between (picture, frame),
    .perspective = !hf_matrix_is_affine (matrix),
    .adds_alpha = layer->operation == HF_OPERATOR_ADD && frame->has_alpha,
    .footprint = HF_ONE_SAMPLE,
    .edge_gain = { edge_gain (layer->rect.width, picture->width),
                   edge_gain (layer->rect.height, picture->height) },
    .mask = layer->mask.planes[0],
    .mask_scale_x = (float) mask->width / (float) picture->width,
    .mask_scale_y = (float) mask->height / (float) picture->height,
    .alpha = (float) layer->alpha,
    .rounding = layer->rounding,
  };
  for (int i = 0; i < 9; i++)
    paste.matrix[i] = (float) matrix.m[i];
  find_bounds (layer, frame, paste.bounds);
  if (layer->feather > 0)
    paste.feather =
        hf_feathers_share (self->feathers, passes, picture->width, picture->height, layer->feather);
  return paste;
}

static void
add_paste (HfPasses *passes, const HfCanvas *frame, const HfPasteLayer *layers, int n_layers)
{
  hf_passes_begin (passes, HF_PASS_PASTE);
  *hf_passes_new_job (passes, HfPasteJob) = (HfPasteJob) { *frame, layers, n_layers };
}

/* Every sample's colour depends on the alpha that lay below the layer. So where that has a plane of
 * its own, each layer changes the colours in one pass, and then alpha in another. */
static void
add_pastes_with_alpha_plane (HfPasses *passes, const HfImage *frame, const HfPasteLayer *layers,
                             int n_layers)
{
  HfCanvas colors = hf_canvas_from_image (frame), alpha = colors;
  colors.n_planes = colors.alpha = HF_ALPHA;
  alpha.planes[0] = frame->planes[HF_ALPHA];
  alpha.n_planes = 1;
  alpha.alpha = 0;
  for (int i = 0; i < n_layers; i++) {
    add_paste (passes, &colors, &layers[i], 1);
    add_paste (passes, &alpha, &layers[i], 1);
  }
}

static void
add_pastes (HfPasses *passes, const HfImage *frame, const HfPasteLayer *layers, int n_layers)
{
  HfCanvas canvas = hf_canvas_from_image (frame);
  if (frame->format.n_planes == HF_MAX_PLANES)
    add_pastes_with_alpha_plane (passes, frame, layers, n_layers);
  else if (n_layers > 0)
    add_paste (passes, &canvas, layers, n_layers);
}

static bool
clears (const HfLayer *layer, const HfFormat *frame)
{
  return layer->operation == HF_OPERATOR_SOURCE && frame->has_alpha &&
         !hf_rect_is_empty (layer->rect);
}

static bool
shows (const HfLayer *layer, const HfFormat *frame)
{
  return layer->alpha > 0 && !hf_rect_is_empty (hf_layer_get_bounds (layer, frame));
}

/* Neighbouring layers share a paste. One that is written by other passes ends it. */
static void
add_layers (HfComposite *self, HfPasses *passes, const HfImage *frame, const HfLayer *layers,
            int begin, int end)
{
  const HfFormat *format = &frame->format;
  HfPasteLayer *first = self->unused, *next = first;

  for (int i = begin; i < end; i++) {
    const HfLayer *layer = &layers[i];
    HfLayerPlan *plan = &g_array_index (self->plans, HfLayerPlan, i);
    if (!shows (layer, format))
      continue;

    bool scales = hf_layer_is_scaled_in_place (layer, format);
    if (scales || clears (layer, format)) {
      add_pastes (passes, frame, first, (int) (next - first));
      first = next;
    }
    if (scales) {
      hf_layer_plan_scale (plan, passes, layer, frame);
      continue;
    }
    if (clears (layer, format))
      hf_passes_add_fill (passes, frame, hf_layer_get_bounds (layer, format), 0);
    HfLayer ready = hf_layer_plan_prepare (plan, passes, layer, format);
    *next = describe (self, passes, &ready, format);
    next = is_antialiased (&ready) ? divide (next, &ready, format) : next + 1;
  }
  add_pastes (passes, frame, first, (int) (next - first));
  self->unused = next;
}

/* Keeps the frame as it is now, and gives it back inside the subject once the layer is on. */
static void
add_behind_subject (HfComposite *self, HfPasses *passes, const HfImage *frame,
                    const HfLayer *layers, int index)
{
  HfImage coverage = hf_coverage_add_temporary (passes, &frame->format),
          before = hf_passes_add_temporary_image (passes, &frame->format);
  HfRect whole = { 0, 0, frame->format.width, frame->format.height };

  hf_passes_add_copy (passes, frame, &before);
  add_layers (self, passes, frame, layers, index, index + 1);
  hf_coverage_add_passes (passes, &coverage, whole, layers[index].subject, 1);
  hf_coverage_add_blend (passes, &coverage, whole, frame, &before, frame);
}

void
hf_composite_add_passes (HfComposite *self, HfPasses *passes, const HfImage *frame,
                         const HfLayer *layers, int n_layers)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfFormat format = hf_format_unpacked (&frame->format);
  int n_pastes = 0;

  hf_feathers_trim (self->feathers, n_layers);
  g_array_set_size (self->plans, MAX ((guint) n_layers, self->plans->len));
  for (int i = 0; i < n_layers; i++)
    if (shows (&layers[i], &format))
      n_pastes += count_cells (&layers[i]) * count_cells (&layers[i]);
  if (n_pastes == 0)
    return;
  g_array_set_size (self->layers, n_pastes);

  HfImage unpacked = hf_converter_read (&self->unpacker, passes, frame, &format);
  self->unused = (HfPasteLayer *) self->layers->data;
  int begin = 0;
  for (int i = 0; i < n_layers; i++) {
    if (layers[i].subject) {
      add_layers (self, passes, &unpacked, layers, begin, i);
      add_behind_subject (self, passes, &unpacked, layers, i);
      begin = i + 1;
    }
  }
  add_layers (self, passes, &unpacked, layers, begin, n_layers);
  hf_converter_write (&self->packer, passes, &unpacked, frame);
  hf_passes_release_temporaries (passes, first_temporary);
}
