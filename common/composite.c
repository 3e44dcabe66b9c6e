#include "common/composite.h"

#include "common/color.h"
#include "common/converter.h"

#include <math.h>
#include <string.h>

enum {
  MAX_KEPT_FEATHERS = 64
};

typedef struct {
  int width, height, softness;
  float *profiles;
  HfDerived derived;
} Feather;

struct HfComposite {
  GPtrArray *feathers;
  GArray *layers;     /* HfPasteLayer */
  GArray *converters; /* HfConverter, for each layer */
  HfConverter unpacker, packer;
};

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
  HfMatrix inverse;

  if (!check_size ("picture", &layer->picture.format, error) ||
      (has_mask && !check_size ("mask", &layer->mask.format, error)))
    return FALSE;

  if (has_mask && layer->mask.format.model != HF_MODEL_GRAY)
    fault = "the mask is not grey";
  else if (!hf_matrix_is_finite (layer->matrix))
    fault = "matrix holds a number that is not finite";
  else if (!hf_matrix_invert (layer->matrix, &inverse))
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

/* The share of a Gaussian's weight that lies before each of its taps. */
typedef struct {
  int radius;
  double *before;
} Gaussian;

static double
weight_between (const Gaussian *gaussian, int from, int to)
{
  int taps = 2 * gaussian->radius + 1;
  return gaussian->before[CLAMP (to + gaussian->radius, 0, taps)] -
         gaussian->before[CLAMP (from + gaussian->radius, 0, taps)];
}

/* Blurs a run of ones between two margins of zeros, and its mirror image beyond each edge. */
static void
fill_profile (float *profile, int size, int margin, const Gaussian *gaussian)
{
  int length = MAX (size - 2 * margin, 0);
  int starts[] = { 1 - margin - length, margin, size - 1 + margin };

  for (int x = 0; x < size; x++) {
    double sum = 0;
    for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
      sum += weight_between (gaussian, starts[i] - x, starts[i] + length - x);
    profile[x] = (float) sum;
  }
}

/* The soft box that fades a layer's edges is the product of two profiles. This gives one value for
 * each column, then one for each row. */
static float *
profiles_new (int width, int height, int softness)
{
  int radius = softness, taps = 2 * radius + 1; /* four sigmas */
  g_autofree double *before = g_new0 (double, taps + 1);
  for (int t = 0; t < taps; t++) {
    double sigmas = 4.0 * (t - radius) / MAX (softness, 1);
    before[t + 1] = before[t] + exp (-0.5 * sigmas * sigmas);
  }
  for (int t = 0; t <= taps; t++)
    before[t] /= before[taps];

  Gaussian gaussian = { radius, before };
  float *profiles = g_new (float, width + height);
  fill_profile (profiles, width, MAX (softness / 2, 1), &gaussian);
  fill_profile (profiles + width, height, MAX (softness / 2, 1), &gaussian);
  return profiles;
}

static void
feather_free (gpointer data)
{
  Feather *feather = data;
  hf_derived_clear (&feather->derived);
  g_free (feather->profiles);
  g_free (feather);
}

HfComposite *
hf_composite_new (void)
{
  HfComposite *self = g_new0 (HfComposite, 1);
  self->feathers = g_ptr_array_new_with_free_func (feather_free);
  self->layers = g_array_new (FALSE, FALSE, sizeof (HfPasteLayer));
  self->converters = g_array_new (FALSE, TRUE, sizeof (HfConverter));
  g_array_set_clear_func (self->converters, (GDestroyNotify) hf_converter_clear);
  return self;
}

void
hf_composite_free (HfComposite *self)
{
  g_ptr_array_unref (self->feathers);
  g_array_unref (self->layers);
  g_array_unref (self->converters);
  hf_converter_clear (&self->unpacker);
  hf_converter_clear (&self->packer);
  g_free (self);
}

static const float *
share_feather (HfComposite *self, HfPasses *passes, const HfLayer *layer)
{
  int width = layer->picture.format.width, height = layer->picture.format.height;
  /* A product that should be whole, such as 100 * 0.58 / 2, may come out just below that. */
  int softness = (int) floor (MIN (width, height) * layer->feather / 2 + 1e-9);
  Feather *feather = NULL;

  for (guint i = 0; i < self->feathers->len && !feather; i++) {
    Feather *kept = g_ptr_array_index (self->feathers, i);
    if (kept->width == width && kept->height == height && kept->softness == softness)
      feather = kept;
  }
  if (!feather) {
    feather = g_new (Feather, 1);
    *feather = (Feather) { width, height, softness, profiles_new (width, height, softness), { 0 } };
    g_ptr_array_add (self->feathers, feather);
  }
  return hf_passes_share (passes, feather->profiles, (width + height) * sizeof (float),
                          &feather->derived);
}

/* The chroma samples none of whose pixels lies outside a rectangle of the frame. */
static HfRect
chroma_within (const HfFormat *frame, int plane, HfRect rect)
{
  HfSiting siting = hf_format_siting (frame, plane);
  HfRect touched = hf_format_plane_rect (frame, plane, rect);
  int x = hf_ceil_div (rect.x, siting.step_x), right = rect.x + rect.width;
  int y = hf_ceil_div (rect.y, siting.step_y), bottom = rect.y + rect.height;
  right = right == frame->width ? touched.x + touched.width : right / siting.step_x;
  bottom = bottom == frame->height ? touched.y + touched.height : bottom / siting.step_y;
  return (HfRect) { x, y, right - x, bottom - y };
}

static void
find_bounds (const HfLayer *layer, const HfFormat *frame, HfRect bounds[2])
{
  HfRect whole = { 0, 0, frame->width, frame->height }, given = layer->region;
  bool has_region = given.x || given.y || given.width || given.height;
  HfRect region = has_region ? hf_rect_intersect (given, whole) : whole;
  HfPoint end = { layer->picture.format.width, layer->picture.format.height };
  HfMatrix to_frame;

  hf_matrix_invert (layer->matrix, &to_frame);
  bounds[0] = hf_matrix_bound (to_frame, (HfPoint) { -1, -1 }, end, region);
  int chroma = hf_format_coarsest_plane (frame);
  if (frame->n_planes > 1)
    bounds[1] = hf_rect_intersect (hf_format_plane_rect (frame, chroma, bounds[0]),
                                   chroma_within (frame, chroma, region));
}

static HfPasteLayer
describe (const HfLayer *layer, const HfImage *image, const HfFormat *frame)
{
  const HfFormat *picture = &image->format, *mask = &layer->mask.format;
  HfMatrix matrix = hf_matrix_normalize (layer->matrix);
  HfPasteLayer paste = {
    .picture = hf_canvas_from_image (image),
    .color = hf_color_map_between (picture, frame),
    .perspective = !hf_matrix_is_affine (matrix),
    .mask = layer->mask.planes[0],
    .mask_scale_x = (float) mask->width / (float) picture->width,
    .mask_scale_y = (float) mask->height / (float) picture->height,
    .alpha = (float) layer->alpha,
    .rounding = layer->rounding,
  };
  for (int i = 0; i < 9; i++)
    paste.matrix[i] = (float) matrix.m[i];
  find_bounds (layer, frame, paste.bounds);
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
list_layers (HfComposite *self, HfPasses *passes, const HfFormat *frame, const HfLayer *layers,
             int n_layers)
{
  g_array_set_size (self->layers, 0);
  g_array_set_size (self->converters, MAX ((guint) n_layers, self->converters->len));
  for (int i = 0; i < n_layers; i++) {
    const HfLayer *layer = &layers[i];
    HfFormat format = hf_canvas_format (&layer->picture.format, &frame->lighting);
    HfImage picture = hf_converter_read (&g_array_index (self->converters, HfConverter, i), passes,
                                         &layer->picture, &format);
    HfPasteLayer paste = describe (layer, &picture, frame);
    if (hf_rect_is_empty (paste.bounds[0]) || paste.alpha == 0)
      continue;
    if (layer->feather > 0)
      paste.feather = share_feather (self, passes, layer);
    g_array_append_val (self->layers, paste);
  }
}

void
hf_composite_add_passes (HfComposite *self, HfPasses *passes, const HfImage *frame,
                         const HfLayer *layers, int n_layers)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfFormat format = hf_format_unpacked (&frame->format);

  if (self->feathers->len > (guint) MAX (n_layers, MAX_KEPT_FEATHERS))
    g_ptr_array_set_size (self->feathers, 0);
  list_layers (self, passes, &format, layers, n_layers);

  if (self->layers->len > 0) {
    const HfPasteLayer *pastes = (const HfPasteLayer *) self->layers->data;
    HfImage unpacked = hf_converter_read (&self->unpacker, passes, frame, &format);
    HfCanvas canvas = hf_canvas_from_image (&unpacked);
    if (format.n_planes == HF_MAX_PLANES)
      add_pastes_with_alpha_plane (passes, &unpacked, pastes, (int) self->layers->len);
    else
      add_paste (passes, &canvas, pastes, (int) self->layers->len);
    hf_converter_write (&self->packer, passes, &unpacked, frame);
  }
  hf_passes_release_temporaries (passes, first_temporary);
}
