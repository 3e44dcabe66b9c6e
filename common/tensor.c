#include "common/tensor.h"

#include "common/color.h"
#include "common/composite.h"

#include <math.h>

gsize
hf_tensor_shape_get_size (const HfTensorShape *shape)
{
  return (gsize) shape->width * shape->height * hf_tensor_shape_count_channels (shape) *
         hf_tensor_type_size (shape->type);
}

/* A format of bytes with the same channels. */
static HfFormat
format_of (HfTensorChannels channels)
{
  HfFormat format = { .model = channels == HF_CHANNELS_GRAY ? HF_MODEL_GRAY : HF_MODEL_RGB,
                      .n_planes = 1,
                      .n_components = channels == HF_CHANNELS_GRAY ? 1 : 3,
                      .kr = 0.299,
                      .kb = 0.114 };
  for (int c = 0; c < format.n_components; c++)
    format.components[c] = (HfComponent) {
      .offset = channels == HF_CHANNELS_BGR ? HF_BLUE - c : c, .depth = 8, .step_x = 1, .step_y = 1
    };
  return format;
}

static void
choose_kernel (HfSlotSource *slot, const HfSlotParams *params, HfMatrix to_frame)
{
  static const HfKernel kernels[] = {
    [HF_SCALE_NEAREST] = HF_KERNEL_NEAREST,   [HF_SCALE_BILINEAR] = HF_KERNEL_TENT,
    [HF_SCALE_AREA] = HF_KERNEL_BOX,          [HF_SCALE_BICUBIC] = HF_KERNEL_CATMULL_ROM,
    [HF_SCALE_MITCHELL] = HF_KERNEL_MITCHELL, [HF_SCALE_LANCZOS] = HF_KERNEL_LANCZOS,
  };
  bool stretches =
      params->method == HF_SCALE_AREA || (params->antialias && params->method != HF_SCALE_NEAREST);

  for (int axis = 0; axis < 2; axis++)
    slot->stretch[axis] =
        stretches ? (float) CLAMP (hypot (to_frame.m[3 * axis], to_frame.m[3 * axis + 1]), 0.01,
                                   HF_MAX_SIZE)
                  : 1;
  slot->kernel = kernels[params->method];
  if (slot->kernel == HF_KERNEL_TENT && slot->stretch[0] <= 1 && slot->stretch[1] <= 1)
    slot->kernel = HF_KERNEL_TWO_TAPS;
}

HfSlot
hf_slot_make (const HfTensorShape *shape, const HfSlotParams *params, const HfImage *frame)
{
  HfFormat format = format_of (shape->channels);
  HfColorTransform from_rgba = hf_color_from_rgba (&format);
  HfSlotSource source = { .frame = hf_canvas_from_image (frame), .picture = params->picture };
  HfSlotColors colors = { .map = hf_color_map_between (&frame->format, &format) };
  HfMatrix to_frame = HF_MATRIX_IDENTITY;

  source.frame.alpha = HF_NO_ALPHA;
  hf_matrix_invert (params->matrix, &to_frame);
  for (gsize i = 0; i < G_N_ELEMENTS (source.matrix); i++)
    source.matrix[i] = (float) to_frame.m[i];
  choose_kernel (&source, params, to_frame);

  for (int c = 0; c < format.n_components; c++) {
    double std = params->normalization.std[c], border = 0;
    for (int i = HF_RED; i <= HF_BLUE; i++)
      border += from_rgba.gain[c][i] * (params->border_color >> 8 * (HF_BLUE - i) & 0xff);
    colors.border[c] = (float) border;
    colors.gain[c] = shape->type == HF_TENSOR_UINT8 ? 1 : (float) (1 / (255 * std));
    colors.offset[c] =
        shape->type == HF_TENSOR_UINT8 ? 0 : (float) (-params->normalization.mean[c] / std);
  }
  return (HfSlot) { source, colors };
}

HfTensorView
hf_tensor_view_make (const HfTensorShape *shape, uint8_t *data)
{
  int channels = hf_tensor_shape_count_channels (shape);
  gint64 step = shape->is_interleaved ? channels : 1;

  return (HfTensorView) { data,
                          step,
                          step * shape->width,
                          shape->is_interleaved ? 1 : (gint64) shape->width * shape->height,
                          shape->width,
                          shape->height,
                          channels,
                          shape->type };
}

void
hf_tensor_add_pass (HfPasses *passes, const HfTensorShape *shape, const HfSlot *slots, int n_slots,
                    uint8_t *data)
{
  hf_passes_begin (passes, HF_PASS_TENSOR);
  *hf_passes_new_job (passes, HfTensorJob) =
      (HfTensorJob) { hf_tensor_view_make (shape, data), slots, n_slots };
}

HfTensorView
hf_tensor_view_crop (HfTensorView view, HfRect rect)
{
  view.data += hf_tensor_view_index (&view, rect.x, rect.y, 0) * hf_tensor_type_size (view.type);
  view.width = rect.width;
  view.height = rect.height;
  return view;
}

void
hf_untensor_add_picture (HfPasses *passes, HfTensorView src, HfTensorChannels channels,
                         const HfNormalization *normalization, const HfPlane *dst)
{
  double white = hf_plane_max_level (dst);
  HfUntensorJob job = { src, .dst = *dst };

  if (channels == HF_CHANNELS_BGR) {
    job.src.data += HF_BLUE * src.step_channel * hf_tensor_type_size (src.type);
    job.src.step_channel = -src.step_channel;
  }
  for (int c = 0; c < src.channels; c++) {
    int from = channels == HF_CHANNELS_BGR ? HF_BLUE - c : c;
    job.gain[c] =
        (float) (white * (src.type == HF_TENSOR_UINT8 ? 1 / 255.0 : normalization->std[from]));
    job.offset[c] = src.type == HF_TENSOR_UINT8 ? 0 : (float) (white * normalization->mean[from]);
  }
  hf_passes_begin (passes, HF_PASS_UNTENSOR);
  *hf_passes_new_job (passes, HfUntensorJob) = job;
}

void
hf_untensor_add_mask (HfPasses *passes, HfTensorView src, const HfPlane *dst)
{
  hf_passes_begin (passes, HF_PASS_UNTENSOR);
  *hf_passes_new_job (passes, HfUntensorJob) =
      (HfUntensorJob) { src, *dst, .gain = { (float) hf_plane_max_level (dst) } };
}
