/* Cases of filling tensors and of making pictures of them. A tensor is the one row of a grey
 * picture. */
#include "common/layer.h"
#include "tests/core/case.h"
#include "tests/core/dice.h"

static void
draw_shape (Case *self, HfTensorType last_type)
{
  GRand *dice = self->dice;
  int longest = self->n_parts > 4 ? 12 : 70;

  self->tensor.width = roll (dice, 1, longest);
  self->tensor.height = roll (dice, 1, longest / 2);
  self->tensor.is_interleaved = one_in (dice, 3);
  self->tensor.type = one_in (dice, 2) ? HF_TENSOR_FLOAT32 : roll (dice, 0, last_type);
  self->tensor.channels = roll (dice, 0, HF_CHANNELS_GRAY);
  case_note (self, "%d slots of %dx%d, interleaved %d, type %d, channels %d", self->n_parts,
             self->tensor.width, self->tensor.height, self->tensor.is_interleaved,
             self->tensor.type, self->tensor.channels);
  for (int c = 0; c < HF_TENSOR_MAX_CHANNELS; c++) {
    self->slots->normalization.mean[c] = roll_real (dice, 0, 1);
    self->slots->normalization.std[c] = roll_real (dice, 0.003, 2);
  }
}

static void
add_tensor (Case *self, const char *role)
{
  HfFormat bytes =
      hf_format_make ("GRAY8", self->n_parts * (int) hf_tensor_shape_get_size (&self->tensor), 1);

  self->alignment = 16;
  case_add_picture (self, role, &bytes);
}

static void
draw_tensor (Case *self)
{
  GRand *dice = self->dice;
  HfFormat frame = case_draw_format (self);
  bool has_two_taps = one_in (dice, 2);

  if (has_two_taps && one_in (dice, 2))
    frame = hf_format_make ("NV12", frame.width, frame.height);
  case_add_picture (self, "source", &frame);
  self->n_parts = one_in (dice, 3) ? roll (dice, 14, 20) : roll (dice, 1, 3);
  draw_shape (self, HF_TENSOR_UINT8);
  add_tensor (self, "output");

  bool shares_colors = one_in (dice, 2);
  HfFormat slot = hf_format_make ("RGB", self->tensor.width, self->tensor.height);
  for (int i = 0; i < self->n_parts; i++) {
    HfSlotParams *params = &self->slots[i];
    HfMatrix back;
    params->normalization = self->slots->normalization;
    params->method = has_two_taps ? HF_SCALE_BILINEAR : roll (dice, 0, HF_SCALE_LANCZOS);
    params->antialias = !has_two_taps && !one_in (dice, 3);
    params->border_color = i > 0 && shares_colors ? self->slots->border_color : g_rand_int (dice);
    params->picture = one_in (dice, 2) ? case_draw_rect (self, &slot)
                                       : (HfRect) { 0, 0, slot.width, slot.height };
    if (!hf_matrix_invert (case_draw_matrix (self, &slot, &frame, false), &params->matrix) ||
        !hf_matrix_invert (params->matrix, &back))
      params->matrix = HF_MATRIX_IDENTITY;
    case_note_matrix (self, params->matrix);
    case_note (self, "method %d, antialias %d", params->method, params->antialias);
  }
}

static gboolean
run_tensor (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  HfFormat format = hf_canvas_format (&images[0].format, &HF_LIGHTING_SRGB);
  HfConverter reader = { 0 };
  HfImage frame = hf_converter_read (&reader, passes, &images[0], &format);
  HfSlot slots[MAX_PARTS];

  for (int i = 0; i < self->n_parts; i++)
    slots[i] = hf_slot_make (&self->tensor, &self->slots[i], &frame);
  hf_tensor_add_pass (passes, &self->tensor, slots, self->n_parts, images[1].planes[0].data);
  gboolean ok = hf_passes_run (passes, error);
  hf_converter_clear (&reader);
  return ok;
}

const Operation tensor_operation = { "tensor", draw_tensor, run_tensor };

/* Random bytes hold NaN, infinities and subnormals. */
static void
draw_untensor (Case *self)
{
  static const char *const names[2][2] = { { "RGBx", "RGBA64_LE" }, { "GRAY8", "GRAY16_LE" } };

  self->n_parts = 1;
  draw_shape (self, HF_TENSOR_FLOAT64);
  add_tensor (self, "source");
  HfFormat format =
      hf_format_make (names[self->tensor.channels == HF_CHANNELS_GRAY][one_in (self->dice, 2)],
                      self->tensor.width, self->tensor.height);
  self->alignment = 0;
  case_add_picture (self, "output", &format);
}

static gboolean
run_untensor (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  const HfTensorShape *shape = &self->tensor;
  HfTensorView view = hf_tensor_view_make (shape, images[0].planes[0].data);

  hf_untensor_add_picture (passes, view, shape->channels, &self->slots->normalization,
                           images[1].planes);
  return hf_passes_run (passes, error);
}

const Operation untensor_operation = { "untensor", draw_untensor, run_untensor };
