/* Cases of pasting layers and cutting crops. */
#include "tests/core/case.h"
#include "tests/core/dice.h"

enum {
  FEW_PARTS = 5
};

/* Now and then there are more than a GPU takes in the arguments of a launch. */
static int
draw_count (Case *self, int usual)
{
  bool crowded = self->flags & CASE_WILD && !(self->flags & CASE_LARGE) && one_in (self->dice, 4);
  return crowded ? roll (self->dice, FEW_PARTS + 1, MAX_PARTS) : usual;
}

static int
draw_side (Case *self)
{
  int longest = self->flags & CASE_LARGE ? 700 : self->n_parts > FEW_PARTS ? 40 : 150;
  return roll (self->dice, 1, one_in (self->dice, 5) ? 6 : longest);
}

static HfFormat
draw_part_format (Case *self)
{
  int width = draw_side (self), height = draw_side (self);
  return case_draw_format_sized (self, width, height);
}

static HfFormat
draw_usual_format (Case *self)
{
  HfFormat format;
  do
    format = draw_part_format (self);
  while (format.n_planes > 1 || format.n_components < 3 || format.packing != HF_PACKING_NONE ||
         format.type != HF_SAMPLE_UINT8 || format.width == 1 ||
         format.width * format.n_components % 4 != 0);
  return format;
}

static void
draw_mask (Case *self, bool usual, HfLayer *layer)
{
  HfFormat size = one_in (self->dice, 2) ? layer->picture.format : draw_part_format (self);
  bool is_deep = !usual && one_in (self->dice, 4);
  HfFormat format =
      hf_format_make (is_deep ? "GRAY16_LE" : "GRAY8", hf_max (size.width, 1 + usual), size.height);
  if (!usual && !is_deep && one_in (self->dice, 3))
    format.type = HF_SAMPLE_FLOAT32;
  layer->mask = case_add_picture (self, "mask", &format)->image;
}

static HfMatrix
draw_placement (Case *self, const HfFormat *frame, const HfFormat *picture, bool usual)
{
  if (one_in (self->dice, 2)) {
    HfMatrix matrix = case_draw_matrix (self, frame, picture, !usual && one_in (self->dice, 4)),
             inverse;
    if (hf_matrix_invert (matrix, &inverse))
      return matrix;
  }
  HfRect rect = case_draw_rect (self, frame);
  if (one_in (self->dice, 2)) {
    rect.width = picture->width;
    rect.height = picture->height;
  }
  return hf_layer_place (picture->width, picture->height, rect);
}

/* A GPU has kernels of their own for frames with none but `usual` layers. */
static void
draw_layer (Case *self, const HfFormat *frame, bool usual, HfLayer *layer)
{
  GRand *dice = self->dice;
  HfFormat format = usual ? draw_usual_format (self) : draw_part_format (self);
  while (usual && frame->model == HF_MODEL_RGB &&
         (format.model != HF_MODEL_RGB || format.limited_range))
    format = draw_usual_format (self);
  if (!usual && format.n_planes == 1 && format.model != HF_MODEL_YUV &&
      format.type == HF_SAMPLE_UINT8 && one_in (dice, 4))
    format.type = HF_SAMPLE_FLOAT32;
  layer->picture = case_add_picture (self, "layer", &format)->image;
  if (one_in (dice, 2))
    draw_mask (self, usual, layer);

  layer->matrix = draw_placement (self, frame, &format, usual);
  layer->alpha = one_in (dice, 2) ? 1 : one_in (dice, 12) ? 0 : roll_real (dice, 0, 1);
  layer->feather = one_in (dice, 3) ? roll_real (dice, 0, 1) : 0;
  if (one_in (dice, 5))
    layer->region = case_draw_rect (self, frame);
  layer->rounding =
      usual || one_in (dice, 2) ? HF_ROUNDING_NEAREST : roll (dice, 0, HF_ROUNDING_STAGED);
  case_note_matrix (self, layer->matrix);
  case_note (self, "alpha %.9g, feather %.9g, region %dx%d at %d,%d, rounding %d", layer->alpha,
             layer->feather, layer->region.width, layer->region.height, layer->region.x,
             layer->region.y, layer->rounding);
}

static void
draw_composite (Case *self)
{
  /* The first cases put a crowd on each kind of frame that has kernels of its own. */
  static const char *const kinds[] = { "BGRA", "RGB", "NV12", "P010_10LE" };
  bool is_listed = self->flags == CASE_WILD && self->number < (int) G_N_ELEMENTS (kinds);
  HfFormat frame =
      is_listed ? hf_format_make (kinds[self->number], 90, 50) : case_draw_format (self);
  bool usual = one_in (self->dice, 2) || is_listed;

  if (self->flags & CASE_WILD && !is_listed && one_in (self->dice, 8))
    case_draw_lighting (self, &frame);
  if (usual)
    self->alignment = hf_max (self->alignment, 4);
  case_add_picture (self, "frame", &frame);
  self->n_parts =
      is_listed ? MAX_PARTS
                : draw_count (self, one_in (self->dice, 2) ? 1 : roll (self->dice, 2, FEW_PARTS));
  for (int i = 0; i < self->n_parts; i++)
    draw_layer (self, &frame, usual, &self->layers[i]);
}

static gboolean
fill_in_layers (const Case *self, const HfImage *images, HfLayer *layers, GError **error)
{
  const HfImage *next = &images[1];

  for (int i = 0; i < self->n_parts; i++) {
    layers[i] = self->layers[i];
    layers[i].picture = *next++;
    if (layers[i].mask.planes[0].data)
      layers[i].mask = *next++;
    if (!hf_layer_check (&layers[i], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
run_composite (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfComposite) plan = hf_composite_new ();
  HfLayer layers[MAX_PARTS];

  if (!fill_in_layers (self, images, layers, error))
    return FALSE;
  hf_composite_add_passes (plan, passes, &images[0], layers, self->n_parts);
  return hf_passes_run (passes, error);
}

const Operation composite_operation = { "composite", draw_composite, run_composite };

/* What a mixer's input can have beyond what the model knows. */
static void
draw_input (Case *self, const HfFormat *frame, HfLayer *layer)
{
  GRand *dice = self->dice;
  const HfFormat *picture = &layer->picture.format;

  if (!one_in (dice, 4))
    layer->rect = case_draw_rect (self, frame);
  if (picture->type != HF_SAMPLE_FLOAT32 && one_in (dice, 4)) {
    layer->window.width = roll_real (dice, 1, picture->width + 1e-9) - 1e-9;
    layer->window.height = roll (dice, 1, picture->height);
    layer->window.x = roll_real (dice, 0, 1) * (picture->width - layer->window.width);
    layer->window.y = roll (dice, 0, picture->height - (int) layer->window.height);
  }
  if (picture->type == HF_SAMPLE_FLOAT32 || layer->mask.format.type == HF_SAMPLE_FLOAT32) {
    layer->rect = (HfRect) { 0 };
    layer->window = (HfWindow) { 0 };
  }
  layer->operation = one_in (dice, 2) ? HF_OPERATOR_OVER : roll (dice, 0, HF_OPERATOR_ADD);
  layer->antialias = !(self->flags & CASE_LARGE) && one_in (dice, 2);
  layer->is_premultiplied = one_in (dice, 5);
  case_note (self, "%dx%d at %d,%d, of %gx%g at %g,%g, operator %d, antialias %d, premultiplied %d",
             layer->rect.width, layer->rect.height, layer->rect.x, layer->rect.y,
             layer->window.width, layer->window.height, layer->window.x, layer->window.y,
             layer->operation, layer->antialias, layer->is_premultiplied);
}

static void
draw_mix (Case *self)
{
  HfFormat frame = case_draw_format (self);

  case_add_picture (self, "output", &frame);
  self->background = roll (self->dice, 0, HF_BACKGROUND_TRANSPARENT);
  case_note (self, "background %d", self->background);
  self->n_parts = roll (self->dice, 0, 3);
  for (int i = 0; i < self->n_parts; i++) {
    draw_layer (self, &frame, false, &self->layers[i]);
    draw_input (self, &frame, &self->layers[i]);
    self->shapes[i] = (HfShape) { HF_SHAPE_ELLIPSE, case_draw_rect (self, &frame), .feather = 2 };
    self->layers[i].subject = one_in (self->dice, 6) ? &self->shapes[i] : NULL;
  }
}

static gboolean
run_mix (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfMix) plan = hf_mix_new ();
  HfLayer layers[MAX_PARTS];

  if (!fill_in_layers (self, images, layers, error))
    return FALSE;
  hf_mix_add_passes (plan, passes, &images[0], self->background, layers, self->n_parts);
  return hf_passes_run (passes, error);
}

const Operation mix_operation = { "mix", draw_mix, run_mix };

static void
set_alpha (const HfPlane *rgba, int x, int alpha)
{
  for (int y = 0; y < rgba->height; y++)
    hf_plane_at (rgba, x, y)[3] = alpha;
}

/* A 2x2 layer is stretched over a transparent frame. Each row of the frame samples it within a few
 * float steps of halfway between its rows. Each of its columns has one alpha, so weighting by alpha
 * must change the colours between the columns, and must not round them beyond either. */
static void
draw_tied_composite (Case *self)
{
  HfFormat format = hf_format_make ("RGBA", 8, 32), small = hf_format_make ("RGBA", 2, 2);
  HfLayer *layer = &self->layers[self->n_parts++];
  self->alignment = hf_max (self->alignment, 4);

  const HfPlane *frame = &case_add_picture (self, "frame", &format)->image.planes[0];
  for (int x = 0; x < frame->width; x++)
    set_alpha (frame, x, 0);
  layer->picture = case_add_picture (self, "layer", &small)->image;
  for (int x = 0; x < small.width; x++)
    set_alpha (&layer->picture.planes[0], x, roll (self->dice, 1, 255));

  double step = 0x1p-25;
  layer->matrix = hf_matrix_scale_shift (0.25, step, -0.375, 0.5 - step * format.height / 2);
  layer->alpha = 1;
}

const Operation tied_composite_operation = { "composite-ties", draw_tied_composite, run_composite };

static void
draw_cut (Case *self)
{
  HfFormat frame = case_draw_format (self);
  case_add_picture (self, "frame", &frame);
  self->n_parts = draw_count (self, roll (self->dice, 1, 3));
  HfFormat crop = draw_part_format (self);
  self->antialias = self->flags == CASE_WILD && one_in (self->dice, 4);
  case_note (self, "antialias %d", self->antialias);
  if (self->flags & CASE_WILD && one_in (self->dice, 8))
    case_draw_lighting (self, &crop);
  for (int i = 0; i < self->n_parts; i++) {
    case_add_picture (self, "output", &crop);
    HfMatrix back;
    if (!hf_matrix_invert (case_draw_matrix (self, &crop, &frame, false), &self->to_crops[i]) ||
        !hf_matrix_invert (self->to_crops[i], &back))
      self->to_crops[i] = HF_MATRIX_IDENTITY;
    case_note_matrix (self, self->to_crops[i]);
  }
}

static gboolean
run_cut (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  HfCrop crops[MAX_PARTS];
  for (int i = 0; i < self->n_parts; i++)
    crops[i] = (HfCrop) { images[1 + i], self->to_crops[i], self->antialias };
  HfCut plan = { 0 };
  hf_cut_add_passes (&plan, passes, &images[0], crops, self->n_parts);
  gboolean ok = hf_passes_run (passes, error);
  hf_cut_clear (&plan);
  return ok;
}

const Operation cut_operation = { "cut", draw_cut, run_cut };
