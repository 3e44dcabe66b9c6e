#pragma once

#include "hip/kernels/paste.h"

enum {
  HF_PASTE_RGB_FEW = 17, /* as HF_PASTE_FEW */
  HF_COLORS = 3,
};

/* An HfPasteLayer of three or four bytes to a pixel, with a mask of bytes or none, under an affine
 * matrix, with one sample, "over" and HF_ROUNDING_NEAREST. The picture's rows are whole, aligned
 * words, and it and the mask are at least two pixels wide. */
typedef struct {
  float matrix[6];
  HfRect bounds[2];
  HfPlane picture, mask;
  const float *feather;
  float mask_scale_x, mask_scale_y;
  float edge_gain[2];
  float alpha;
  uint8_t first_color; /* the picture's byte that its three colours start at */
  bool has_alpha;      /* in the fourth byte */
  bool mask_is_stretched;
  union {
    /* For a frame of words: the numbers of the bytes that hold those colours and the fourth
     * channel, and the numbers that put them back. */
    struct {
      uint32_t to_picture, to_frame;
    } order;
    /* For any other: each of its channels, from those colours. */
    struct {
      float gain[HF_COLORS], offset;
    } channels[HF_COLORS];
  };
} HfRgbLayer;

typedef struct {
  HfPasteTiles tiles;
  HfRgbLayer few[HF_PASTE_RGB_FEW];
} HfPasteRgbArgs;
