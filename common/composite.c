#include "common/composite.h"

#include "common/color.h"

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
  GArray *layers; /* HfPasteLayer */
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
  HfColorMap map;
  for (int o = 0; o < HF_MAX_CHANNELS; o++) {
    map.offset[o] = (float) transform.offset[o];
    for (int i = 0; i < HF_MAX_CHANNELS; i++)
      map.gain[o][i] = (float) transform.gain[o][i];
  }
  return map;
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
  HfComposite *self = g_new (HfComposite, 1);
  self->feathers = g_ptr_array_new_with_free_func (feather_free);
  self->layers = g_array_new (FALSE, FALSE, sizeof (HfPasteLayer));
  return self;
}

void
hf_composite_free (HfComposite *self)
{
  g_ptr_array_unref (self->feathers);
  g_array_unref (self->layers);
  g_free (self);
}

static const float *
share_feather (HfComposite *self, HfPasses *passes, const HfLayer *layer)
{
  int width = layer->picture.format.width, height = layer->picture.format.height;
  /* The slack keeps 100 * 0.58 / 2 at 29. */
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
describe (const HfLayer *layer, const HfFormat *frame)
{
  const HfFormat *picture = &layer->picture.format, *mask = &layer->mask.format;
  HfMatrix matrix = hf_matrix_normalize (layer->matrix);
  HfPasteLayer paste = {
    .picture = hf_canvas_from_image (&layer->picture),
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

void
hf_composite_add_passes (HfComposite *self, HfPasses *passes, const HfImage *frame,
                         const HfLayer *layers, int n_layers)
{
  if (self->feathers->len > (guint) MAX (n_layers, MAX_KEPT_FEATHERS))
    g_ptr_array_set_size (self->feathers, 0);

  g_array_set_size (self->layers, 0);
  for (int i = 0; i < n_layers; i++) {
    HfPasteLayer paste = describe (&layers[i], &frame->format);
    if (hf_rect_is_empty (paste.bounds[0]) || paste.alpha == 0)
      continue;
    if (layers[i].feather > 0)
      paste.feather = share_feather (self, passes, &layers[i]);
    g_array_append_val (self->layers, paste);
  }

  hf_passes_begin (passes, HF_PASS_PASTE);
  if (self->layers->len > 0)
    *hf_passes_new_job (passes, HfPasteJob) =
        (HfPasteJob) { hf_canvas_from_image (frame), (const HfPasteLayer *) self->layers->data,
                       self->layers->len };
}
