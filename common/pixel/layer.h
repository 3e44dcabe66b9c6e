/* The jobs of cutting pictures out of a frame and pasting them on. paste.h has the arithmetic. */
#pragma once

#include "common/pixel/convert.h"
#include "common/pixel/footprint.h"

enum {
  HF_MAX_CROPS = 64
};

typedef enum {
  HF_ROUNDING_NEAREST,
  HF_ROUNDING_TRUNCATE,
  HF_ROUNDING_STAGED,
} HfRounding;

/* An image to read or to write. Its values are the channels of its planes in a row, at most four.
 */
typedef struct {
  HfPlane planes[HF_MAX_PLANES];
  int32_t n_planes;
  /* A channel of the only plane, or HF_NO_ALPHA. Where a frame has three planes, 3 is a fourth,
   * which is only read. */
  int32_t alpha;
  int32_t padding; /* a channel that pasting leaves alone, or HF_NO_ALPHA */
  /* A later plane's sample times the step, plus `chroma`, is its position in the first plane. */
  int16_t step_x, step_y;
  float chroma_x, chroma_y;
} HfCanvas;

typedef struct {
  HfCanvas picture;
  HfColorMap color;
  float matrix[9]; /* from the frame's pixels to the picture's */
  bool perspective;
  bool adds_alpha;       /* to the frame's, in place of "over" */
  HfFootprint footprint; /* in the frame's pixels */
  float edge_gain[2];    /* 1 fades each edge over a pixel of the picture, and 2 over half of one */
  HfPlane mask;          /* data is NULL for none */
  float mask_scale_x, mask_scale_y; /* its size over the picture's */
  /* The soft box is the product of two profiles: one value for each column, then for each row. */
  const float *feather;
  float alpha;
  HfRounding rounding;
  /* The samples that may change, in the first plane and in the later ones. */
  HfRect bounds[2];
} HfPasteLayer;

/* Each sample of the frame takes the layers in order, and is a level again after each. */
typedef struct {
  HfCanvas frame;
  const HfPasteLayer *layers;
  int32_t n_layers;
} HfPasteJob;

typedef struct {
  HfCanvas canvas;
  float matrix[6];       /* from the crop's pixels to the frame's */
  HfFootprint footprint; /* in the crop's pixels */
} HfCutCrop;

/* The crops have one format and size. */
typedef struct {
  HfCanvas frame;
  HfColorMap color;
  int32_t n_crops;
  HfCutCrop crops[HF_MAX_CROPS];
} HfCutJob;

/* A canvas has one or two grids of samples: its first plane's, and that of the later planes. */
HF_INLINE int
hf_canvas_n_grids (const HfCanvas *canvas)
{
  return canvas->n_planes > 1 ? 2 : 1;
}

HF_INLINE int
hf_canvas_channels (const HfCanvas *canvas, int grid)
{
  return grid ? 2 : canvas->planes[0].channels;
}

HF_INLINE uint8_t *
hf_sample_at (const HfPlane *plane, int type, int32_t x, int32_t y, int channel)
{
  return plane->data + (uint32_t) (y * plane->stride + (x * plane->channels << type)) +
         (channel << type);
}

/* `type` repeats the planes', so that a caller can make it a constant. */
HF_INLINE uint8_t *
hf_canvas_at (const HfCanvas *canvas, int type, int grid, int32_t x, int32_t y, int channel)
{
  if (grid == 0)
    return hf_sample_at (&canvas->planes[0], type, x, y, channel);
  if (channel == 1 && canvas->n_planes == 3)
    return hf_sample_at (&canvas->planes[2], type, x, y, 0);
  return hf_sample_at (&canvas->planes[1], type, x, y, channel);
}
