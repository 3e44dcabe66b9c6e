/* The arithmetic of tensors, on the lanes of values.h. Each element is filtered straight from the
 * frame in float32, so nothing is rounded on the way. */
#pragma once

#include "common/pixel/sampling.h"
#include "common/pixel/tensor-jobs.h"

/* Rounds to the nearest, and ties to even. What is too large becomes infinite. */
HF_INLINE uint16_t
hf_float_to_half (float value)
{
  uint32_t bits, sign;
  __builtin_memcpy (&bits, &value, sizeof bits);
  sign = bits >> 16 & 0x8000;
  bits &= 0x7fffffff;
  if (bits < 0x38800000) /* subnormal: a multiple of 2^-24 */
    return (uint16_t) (sign | (uint32_t) __builtin_rintf (__builtin_fabsf (value) * 0x1p24f));
  bits = (bits - 0x38000000 + 0xfff + (bits >> 13 & 1)) >> 13;
  return (uint16_t) (sign | (bits < 0x7c00 ? bits : 0x7c00));
}

HF_INLINE float
hf_half_to_float (uint32_t half)
{
  uint32_t size = half & 0x7fff, bits = (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
  float value;
  __builtin_memcpy (&value, &bits, sizeof value);
  value = size < 0x400 ? (float) size * 0x1p-24f : value;
  return half & 0x8000 ? -value : value;
}

/* These two move the elements of `count` pixels of a row, from number `index`. */
HF_INLINE void
hf_tensor_store (const HfTensorView *view, int64_t index, int count, Floats values)
{
  float each[LANES];
  if (LANES > 1 && count == LANES && view->type == HF_TENSOR_FLOAT32 && view->step_x == 1) {
    __builtin_memcpy ((float *) view->data + index, &values, sizeof values);
    return;
  }
  __builtin_memcpy (each, &values, sizeof values);
  for (int i = 0; i < count; i++, index += view->step_x) {
    if (view->type == HF_TENSOR_FLOAT32)
      ((float *) view->data)[index] = each[i];
    else if (view->type == HF_TENSOR_FLOAT16)
      ((uint16_t *) view->data)[index] = hf_float_to_half (each[i]);
    else
      view->data[index] = (uint8_t) (int32_t) (each[i] + 0.5f);
  }
}

HF_INLINE Floats
hf_tensor_load (const HfTensorView *view, int64_t index, int count)
{
  float each[LANES] = { 0 };
  Floats values;
  if (LANES > 1 && count == LANES && view->type == HF_TENSOR_FLOAT32 && view->step_x == 1) {
    __builtin_memcpy (&values, (const float *) view->data + index, sizeof values);
    return values;
  }
  for (int i = 0; i < count; i++, index += view->step_x)
    each[i] = view->type == HF_TENSOR_FLOAT32 ? ((const float *) view->data)[index]
              : view->type == HF_TENSOR_FLOAT16
                  ? hf_half_to_float (((const uint16_t *) view->data)[index])
              : view->type == HF_TENSOR_UINT8 ? (float) view->data[index]
                                              : (float) ((const double *) view->data)[index];
  __builtin_memcpy (&values, each, sizeof values);
  return values;
}

/* The Mitchell-Netravali family, times six. */
HF_INLINE Floats
hf_cubic_weight (Floats x, float b, float c)
{
  Floats near = scale_shift (x, 12 - 9 * b - 6 * c, -18 + 12 * b + 6 * c) * x * x + (6 - 2 * b);
  Floats far =
      (scale_shift (x, -b - 6 * c, 6 * b + 30 * c) * x - (12 * b + 48 * c)) * x + (8 * b + 24 * c);
  return choose_floats (x < 1.0f, near, choose_floats (x < 2.0f, far, splat_float (0.0f)));
}

/* Its zeros, times a fitted polynomial. It is within 0.00003 of the curve. */
HF_INLINE Floats
hf_lanczos_weight (Floats x)
{
  Floats t = min_floats (x * x, splat_float (9.0f)), end = scale_shift (t, -1 / 9.0f, 1.0f);
  Floats rest = scale_shift (t, -9.53661635e-06f, 3.43468949e-04f);
  rest = (((rest * t - 5.77226331e-03f) * t + 5.84985619e-02f) * t - 3.55332822e-01f) * t + 1.0f;
  return (1.0f - t) * scale_shift (t, -0.25f, 1.0f) * end * end * rest;
}

/* The taps along one axis of a plane. */
typedef struct {
  Floats first, position;
  int32_t count;
  float spacing, stretch, shrink; /* `shrink` is one over `stretch` */
} HfTaps;

/* Past HF_MAX_AXIS_SAMPLES, a stretched kernel leaves samples out. */
HF_INLINE HfTaps
hf_taps (HfKernel kernel, Floats position, float stretch)
{
  HfTaps self;
  self.stretch = kernel == HF_KERNEL_BOX || stretch > 1 ? stretch : 1;
  self.shrink = 1 / self.stretch;
  self.spacing = __builtin_ceilf (self.stretch / HF_MAX_AXIS_SAMPLES);

  float lobes = kernel == HF_KERNEL_LANCZOS ? 3 : kernel == HF_KERNEL_TENT ? 1 : 2;
  float reach = kernel == HF_KERNEL_NEAREST ? 0.5f
                : kernel == HF_KERNEL_BOX   ? 0.5f * (stretch + 1)
                                            : lobes * self.stretch;
  self.position = position;
  self.first = floor_floats (position - reach) + 1.0f;
  self.count = (int32_t) __builtin_ceilf (2 * reach / self.spacing);
  return self;
}

/* Returns the tap's weight, and sets its sample. */
HF_INLINE Floats
hf_taps_get (const HfTaps *self, HfKernel kernel, int index, int32_t size, Ints *sample)
{
  Floats place = self->first + (float) index * self->spacing;
  Floats distance = max_floats (place - self->position, self->position - place),
         x = distance * self->shrink;

  *sample = to_ints (clamp_floats (place, 0.0f, (float) (size - 1)));
  if (kernel == HF_KERNEL_TENT)
    return max_floats (1.0f - x, splat_float (0.0f));
  if (kernel == HF_KERNEL_BOX)
    return clamp_floats (0.5f * (self->stretch + 1) - distance, 0.0f,
                         self->stretch < 1 ? self->stretch : 1);
  if (kernel == HF_KERNEL_LANCZOS)
    return hf_lanczos_weight (x);
  if (kernel == HF_KERNEL_CATMULL_ROM)
    return hf_cubic_weight (x, 0, 0.5f);
  return kernel == HF_KERNEL_MITCHELL ? hf_cubic_weight (x, 1 / 3.0f, 1 / 3.0f)
                                      : splat_float (1.0f);
}

HF_INLINE HfValues
hf_plane_filter (const HfPlane *plane, int channels, HfKernel kernel, const HfTaps *across,
                 const HfTaps *down)
{
  Floats total = splat_float (0.0f);
  HfValues sums = { 0 };

  for (int j = 0; j < down->count; j++) {
    Ints x, y;
    Floats row_weight = hf_taps_get (down, kernel, j, plane->height, &y);
    for (int i = 0; i < across->count; i++) {
      Floats weight = hf_taps_get (across, kernel, i, plane->width, &x) * row_weight;
      HfValues tap = plane->type == HF_SAMPLE_UINT8
                         ? hf_load_values (plane, channels, HF_SAMPLE_UINT8, x, y)
                         : hf_load_values (plane, channels, HF_SAMPLE_UINT16, x, y);
      total += weight;
      UNROLL
      for (int c = 0; c < channels; c++)
        sums.channel[c] = fma_floats (tap.channel[c], weight, sums.channel[c]);
    }
  }
  UNROLL
  for (int c = 0; c < channels; c++)
    sums.channel[c] /= total;
  return sums;
}

/* The frame's values at a position. `kernel` repeats the slot's, so that a caller can make it a
 * constant. */
HF_INLINE HfValues
hf_slot_filter (const HfSlotSource *slot, HfKernel kernel, Floats x, Floats y)
{
  const HfCanvas *frame = &slot->frame;
  const HfPlane *planes = frame->planes;
  HfTaps across = hf_taps (kernel, x, slot->stretch[0]),
         down = hf_taps (kernel, y, slot->stretch[1]);

  if (planes[0].channels == 4)
    return hf_plane_filter (planes, 4, kernel, &across, &down);
  if (planes[0].channels == 3)
    return hf_plane_filter (planes, 3, kernel, &across, &down);

  HfValues values = hf_plane_filter (planes, 1, kernel, &across, &down);
  float scale_x = frame->step_x == 2 ? 0.5f : 1.0f, scale_y = frame->step_y == 2 ? 0.5f : 1.0f;
  across = hf_taps (kernel, (x - frame->chroma_x) * scale_x, slot->stretch[0] * scale_x);
  down = hf_taps (kernel, (y - frame->chroma_y) * scale_y, slot->stretch[1] * scale_y);
  if (frame->n_planes == 2) {
    HfValues chroma = hf_plane_filter (&planes[1], 2, kernel, &across, &down);
    values.channel[1] = chroma.channel[0];
    values.channel[2] = chroma.channel[1];
  } else if (frame->n_planes == 3) {
    values.channel[1] = hf_plane_filter (&planes[1], 1, kernel, &across, &down).channel[0];
    values.channel[2] = hf_plane_filter (&planes[2], 1, kernel, &across, &down).channel[0];
  }
  return values;
}

/* The elements of the pixels from (x, y). `kind` includes the slot's, and may be a constant. */
HF_INLINE HfValues
hf_slot_read (const HfSlotSource *slot, const HfSlotColors *colors, HfSlotKind kind, int32_t x,
              int32_t y)
{
  const HfRect *picture = &slot->picture;
  Ints column = splat (x) + LANE;
  Ints inside = (column >= picture->x) & (column < picture->x + picture->width) &
                (splat (y) >= picture->y) & (splat (y) < picture->y + picture->height);
  HfValues values = { 0 }, elements = { 0 };

  if (any (inside)) {
    Floats u = hf_canvas_project (&slot->frame, 0, slot->matrix, column, y);
    Floats v = hf_canvas_project (&slot->frame, 0, slot->matrix + 3, column, y);
    if (kind == HF_SLOT_USUAL)
      values = hf_canvas_read_planes (&slot->frame, HF_SAMPLE_UINT8, 2, u, v);
    else if (kind == HF_SLOT_TWO_TAPS || slot->kernel == HF_KERNEL_TWO_TAPS)
      values = hf_canvas_read (&slot->frame, u, v);
    else if (slot->kernel == HF_KERNEL_TENT)
      values = hf_slot_filter (slot, HF_KERNEL_TENT, u, v);
    else
      values = hf_slot_filter (slot, slot->kernel, u, v);
  }
  UNROLL
  for (int c = 0; c < HF_TENSOR_MAX_CHANNELS; c++) {
    Floats level = clamp_floats (hf_color_map_row (&colors->map, &values, c), 0.0f, 255.0f);
    elements.channel[c] =
        scale_shift (choose_floats (inside, level, splat_float (colors->border[c])),
                     colors->gain[c], colors->offset[c]);
  }
  return elements;
}

HF_INLINE void
hf_slot_write (const HfTensorView *first, int slot, int32_t x, int32_t y, int count,
               const HfValues *elements)
{
  int64_t start = (int64_t) first->width * first->height * first->channels * slot;
  UNROLL
  for (int c = 0; c < HF_TENSOR_MAX_CHANNELS; c++)
    if (c < first->channels)
      hf_tensor_store (first, start + hf_tensor_view_index (first, x, y, c), count,
                       elements->channel[c]);
}

HF_INLINE void
hf_untensor_run (const HfUntensorJob *job, int32_t x, int32_t y, int count)
{
  float max = (float) hf_plane_max_level (&job->dst);
  HfValues pixel = { 0 };

  UNROLL
  for (int c = 0; c < HF_TENSOR_MAX_CHANNELS; c++) {
    if (c < job->src.channels) {
      Floats element = hf_tensor_load (&job->src, hf_tensor_view_index (&job->src, x, y, c), count);
      pixel.channel[c] =
          clamp_floats (scale_shift (element, job->gain[c], job->offset[c]), 0.0f, max) + 0.5f;
    }
  }
  pixel.channel[3] = splat_float (max);
  store_sized (hf_plane_at (&job->dst, x, y),
               hf_values_pack (&job->dst, &pixel, 0, HF_MAX_CHANNELS), count,
               hf_plane_pixel_size (&job->dst));
}
