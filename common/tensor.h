/* A model's input from frames, and pictures from its output. Everything here is a value. */
#pragma once

#include "common/matrix.h"
#include "common/passes.h"
#include "common/pixel/tensor-jobs.h"
#include "common/scale-axis.h"

G_BEGIN_DECLS

typedef enum {
  HF_CHANNELS_RGB,
  HF_CHANNELS_BGR,
  HF_CHANNELS_GRAY, /* BT.601's luma */
} HfTensorChannels;

/* Of one slot. */
typedef struct {
  int width, height;
  bool is_interleaved; /* NHWC, and not NCHW */
  HfTensorType type;
  HfTensorChannels channels;
} HfTensorShape;

/* A float is (level / 255 - mean) / std, by the tensor's channels. Bytes are levels. */
typedef struct {
  double mean[HF_TENSOR_MAX_CHANNELS], std[HF_TENSOR_MAX_CHANNELS];
} HfNormalization;

typedef struct {
  HfNormalization normalization;
  HfScaleMethod method;
  bool antialias;
  guint32 border_color; /* ARGB */
  HfMatrix matrix;      /* from the frame's pixels to the slot's: affine, and not singular */
  HfRect picture;       /* the rest of the slot is `border_color` */
} HfSlotParams;

static inline int
hf_tensor_shape_count_channels (const HfTensorShape *shape)
{
  return shape->channels == HF_CHANNELS_GRAY ? 1 : HF_TENSOR_MAX_CHANNELS;
}

gsize hf_tensor_shape_get_size (const HfTensorShape *shape);

/* `frame` has a format that hf_canvas_format gives. Its edges are replicated. */
HfSlot hf_slot_make (const HfTensorShape *shape, const HfSlotParams *params, const HfImage *frame);
/* One pass, which borrows the slots. */
void hf_tensor_add_pass (HfPasses *passes, const HfTensorShape *shape, const HfSlot *slots,
                         int n_slots, uint8_t *data);

/* Of the first slot. */
HfTensorView hf_tensor_view_make (const HfTensorShape *shape, uint8_t *data);
/* The rectangle lies inside. */
HfTensorView hf_tensor_view_crop (HfTensorView view, HfRect rect);
/* Each of these is one pass. `dst` has the view's size. It is grey for one channel, or else red,
 * green, blue and alpha or padding. A mask's elements run from 0 to 1, whatever their type. */
void hf_untensor_add_picture (HfPasses *passes, HfTensorView src, HfTensorChannels channels,
                              const HfNormalization *normalization, const HfPlane *dst);
void hf_untensor_add_mask (HfPasses *passes, HfTensorView src, const HfPlane *dst);

G_END_DECLS
