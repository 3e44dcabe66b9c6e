/* The jobs of making a model's input from frames, and pictures from its output. tensor.h has the
 * arithmetic. */
#pragma once

#include "common/pixel/layer.h"

enum {
  HF_TENSOR_MAX_CHANNELS = 3
};

typedef enum {
  HF_TENSOR_FLOAT32,
  HF_TENSOR_FLOAT16,
  HF_TENSOR_UINT8,
  HF_TENSOR_FLOAT64, /* only read */
} HfTensorType;

/* Borrows one picture of a tensor. Its steps count elements, and may be negative or 0. */
typedef struct {
  uint8_t *data;
  int64_t step_x, step_y, step_channel;
  int32_t width, height, channels;
  HfTensorType type;
} HfTensorView;

typedef enum {
  HF_KERNEL_TWO_TAPS, /* bilinear, and not stretched */
  HF_KERNEL_NEAREST,
  HF_KERNEL_TENT,
  HF_KERNEL_BOX,
  HF_KERNEL_CATMULL_ROM,
  HF_KERNEL_MITCHELL,
  HF_KERNEL_LANCZOS,
} HfKernel;

/* Where a picture of a model's input comes from. */
typedef struct {
  HfCanvas frame;
  HfRect picture;
  float matrix[6]; /* from its pixels to the frame's */
  HfKernel kernel;
  float stretch[2]; /* of the kernel across and down, in the frame's pixels */
} HfSlotSource;

/* How the frame's values become elements. */
typedef struct {
  HfColorMap map; /* gives the tensor's channels, from 0 to 255 */
  float gain[HF_TENSOR_MAX_CHANNELS], offset[HF_TENSOR_MAX_CHANNELS]; /* from those to elements */
  float border[HF_TENSOR_MAX_CHANNELS]; /* the channels outside the picture */
} HfSlotColors;

typedef struct {
  HfSlotSource source;
  HfSlotColors colors;
} HfSlot;

/* Each includes those before it. */
typedef enum {
  HF_SLOT_USUAL,    /* two taps of NV12 or its like */
  HF_SLOT_TWO_TAPS, /* of any frame */
  HF_SLOT_FILTERED,
} HfSlotKind;

HF_INLINE HfSlotKind
hf_slot_get_kind (const HfSlotSource *slot)
{
  bool is_usual = slot->frame.n_planes == 2 && slot->frame.planes[0].type == HF_SAMPLE_UINT8;
  return slot->kernel != HF_KERNEL_TWO_TAPS ? HF_SLOT_FILTERED
         : is_usual                         ? HF_SLOT_USUAL
                                            : HF_SLOT_TWO_TAPS;
}

/* The slots follow each other without gaps, from `first`. */
typedef struct {
  HfTensorView first;
  const HfSlot *slots;
  int32_t n_slots;
} HfTensorJob;

/* Elements times `gain` plus `offset` are held within the levels. `dst` has the view's size, and
 * one channel for one, or four for three, the last of them opaque. */
typedef struct {
  HfTensorView src;
  HfPlane dst;
  float gain[HF_TENSOR_MAX_CHANNELS], offset[HF_TENSOR_MAX_CHANNELS];
} HfUntensorJob;

HF_INLINE int
hf_tensor_type_size (HfTensorType type)
{
  return type == HF_TENSOR_FLOAT32   ? 4
         : type == HF_TENSOR_FLOAT16 ? 2
         : type == HF_TENSOR_UINT8   ? 1
                                     : 8;
}

HF_INLINE int64_t
hf_tensor_view_index (const HfTensorView *view, int32_t x, int32_t y, int channel)
{
  return x * view->step_x + y * view->step_y + channel * view->step_channel;
}
