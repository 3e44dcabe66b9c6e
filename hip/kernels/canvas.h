/* Reading and writing a few samples of one grid of a frame, whatever its format, each as a word. */
#pragma once

#include "hip/kernels/quads.h"

#include "common/layer-pixel.h"

struct Point {
  int x, y;
};

HF_INLINE bool
has_words (const HfPlane &plane)
{
  return plane.channels == 4 && ((uintptr_t) plane.data | plane.stride) % 4 == 0;
}

/* The plane that holds a channel, from that channel's first byte. */
HF_INLINE HfPlane
channel_of (const HfCanvas &frame, int grid, int c)
{
  bool is_third = grid == 1 && c == 1 && frame.n_planes == 3;
  const HfPlane &plane = frame.planes[grid + is_third];
  return { plane.data + (is_third ? 0 : c), plane.stride, plane.width, plane.height,
           plane.channels };
}

/* Touches only those of the N that are `wanted`. */
template <int N>
HF_INLINE void
load_samples (const HfCanvas &frame, int grid, const Point *at, const bool *wanted,
              uint32_t *pixels)
{
  if (has_words (frame.planes[0])) {
    for (int i = 0; i < N; i++)
      pixels[i] =
          wanted[i] ? *(const uint32_t *) hf_plane_at (&frame.planes[0], at[i].x, at[i].y) : 0;
    return;
  }

  uint32_t bytes[N][HF_MAX_CHANNELS] = {};
  HF_UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c >= hf_canvas_channels (&frame, grid))
      break;
    HfPlane channel = channel_of (frame, grid, c);
    for (int i = 0; i < N; i++)
      if (wanted[i])
        bytes[i][c] = *hf_plane_at (&channel, at[i].x, at[i].y);
  }
  for (int i = 0; i < N; i++)
    pixels[i] = bytes[i][0] | bytes[i][1] << 8 | bytes[i][2] << 16 | bytes[i][3] << 24;
}

template <int N>
HF_INLINE void
store_samples (const HfCanvas &frame, int grid, const Point *at, const bool *wanted,
               const uint32_t *pixels)
{
  if (has_words (frame.planes[0])) {
    for (int i = 0; i < N; i++)
      if (wanted[i])
        *(uint32_t *) hf_plane_at (&frame.planes[0], at[i].x, at[i].y) = pixels[i];
    return;
  }

  HF_UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c >= hf_canvas_channels (&frame, grid))
      break;
    HfPlane channel = channel_of (frame, grid, c);
    for (int i = 0; i < N; i++)
      if (wanted[i])
        *hf_plane_at (&channel, at[i].x, at[i].y) = (uint8_t) (pixels[i] >> 8 * c);
  }
}
