/* Reading a plane or a canvas between its pixels, in float32. It is written once, on the lanes of
 * values.h. */
#pragma once

#include "common/pixel/layer.h"
#include "common/pixel/values.h"

/* The two taps around a position along one axis, held inside the picture. */
typedef struct {
  Ints low, high;
  Floats fraction;
} HfSpan;

/* How far a bilinear sample lies along its upper row of taps, along the lower, and between them. */
typedef struct {
  Floats top, bottom, between;
} HfFractions;

HF_INLINE Floats
hf_lerp (Floats from, Floats to, Floats fraction)
{
  return fma_floats (to - from, fraction, from);
}

/* A byte over 255, rounded as a float32 division would, at the cost of a multiplication. */
HF_INLINE Floats
hf_unit (Floats byte)
{
  return fma_floats (byte, splat_float (0x1.010102p-8f), byte * -0x1.fdfdfep-33f);
}

/* A level as a share of the plane's highest. */
HF_INLINE Floats
hf_level_unit (const HfPlane *plane, Floats level)
{
  return plane->type == HF_SAMPLE_UINT16 ? level / (float) hf_plane_max_level (plane)
                                         : hf_unit (level);
}

/* Alpha is the first channel or the last. */
HF_INLINE Floats
hf_alpha_of (const HfValues *values, int alpha)
{
  return alpha == 0 ? values->channel[0] : values->channel[3];
}

HF_INLINE HfSpan
hf_span (Floats position, int32_t size)
{
  Floats held = clamp_floats (position, 0.0f, (float) (size - 1));
  Ints low = to_ints (held);
  return (HfSpan) { low, min_ints (low + 1, splat (size - 1)), held - to_floats (low) };
}

/* Floats are held between 0 and 255. */
HF_INLINE HfValues
hf_load_values (const HfPlane *plane, int channels, HfSampleType type, Ints x, Ints y)
{
  HfValues values = { 0 };
  if (type == HF_SAMPLE_UINT8) {
    gather_channels (plane, y * plane->stride + x * channels, channels, values.channel);
    return values;
  }
  if (type == HF_SAMPLE_UINT16) {
    gather_words (plane, y * plane->stride + x * (2 * channels), channels, values.channel);
    return values;
  }
  Ints offsets = y * plane->stride + x * (int) (channels * sizeof (float));
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < channels)
      values.channel[c] =
          clamp_floats (gather_floats (plane->data + c * sizeof (float), offsets), 0.0f, 255.0f);
  return values;
}

/* From the top left, top right, bottom left and bottom right taps. */
HF_INLINE Floats
hf_bilinear (Floats a, Floats b, Floats c, Floats d, HfFractions fractions)
{
  return hf_lerp (hf_lerp (a, b, fractions.top), hf_lerp (c, d, fractions.bottom),
                  fractions.between);
}

/* Returns the sample's opacity, and weights colour by moving its fractions towards the more opaque
 * taps. Flat colour stays exact that way. */
HF_INLINE Floats
hf_weight_fractions (const Floats opacity[4], HfFractions *fractions)
{
  HfFractions plain = *fractions;
  Floats top = hf_lerp (opacity[0], opacity[1], plain.top);
  Floats bottom = hf_lerp (opacity[2], opacity[3], plain.bottom);
  Floats total = hf_lerp (top, bottom, plain.between);
  Ints uneven =
      ((opacity[0] != opacity[1]) | (opacity[0] != opacity[2]) | (opacity[0] != opacity[3])) &
      (total >= 1e-6f);

  if (any (uneven)) {
    Floats none = splat_float (0.0f);
    Floats along_top = choose_floats (top > 0.0f, opacity[1] * plain.top / top, none);
    Floats along_bottom = choose_floats (bottom > 0.0f, opacity[3] * plain.bottom / bottom, none);
    fractions->top = choose_floats (uneven, along_top, plain.top);
    fractions->bottom = choose_floats (uneven, along_bottom, plain.bottom);
    fractions->between = choose_floats (uneven, bottom * plain.between / total, plain.between);
  }
  return total;
}

/* Bilinear, with edges replicated and colour weighted by the channel `alpha`. `channels` and `type`
 * repeat the plane's, so that a caller can make them constants. */
HF_INLINE HfValues
hf_plane_read (const HfPlane *plane, int channels, HfSampleType type, int alpha, Floats x, Floats y)
{
  HfSpan across = hf_span (x, plane->width), down = hf_span (y, plane->height);
  HfValues taps[4] = { hf_load_values (plane, channels, type, across.low, down.low) };
  /* Most layers lie pixel on pixel. On a GPU the test would only delay the other loads. */
  if (LANES > 1 && !any (across.fraction + down.fraction != 0.0f))
    return taps[0];
  UNROLL
  for (int i = 1; i < 4; i++)
    taps[i] = hf_load_values (plane, channels, type, i % 2 ? across.high : across.low,
                              i / 2 ? down.high : down.low);

  HfFractions fractions = { across.fraction, across.fraction, down.fraction };
  Floats total = splat_float (0.0f);
  if (alpha != HF_NO_ALPHA) {
    Floats opacity[4];
    UNROLL
    for (int i = 0; i < 4; i++)
      opacity[i] = hf_alpha_of (&taps[i], alpha);
    total = hf_weight_fractions (opacity, &fractions);
  }

  HfValues values;
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values.channel[c] = c >= channels ? splat_float (0.0f)
                        : c == alpha
                            ? total
                            : hf_bilinear (taps[0].channel[c], taps[1].channel[c],
                                           taps[2].channel[c], taps[3].channel[c], fractions);
  return values;
}

HF_INLINE bool
hf_canvas_can_gather (const HfCanvas *picture)
{
  for (int p = 0; p < picture->n_planes; p++)
    if (!can_gather (&picture->planes[p]))
      return false;
  return true;
}

/* Where the first plane has one channel. */
HF_INLINE HfValues
hf_canvas_read_planes (const HfCanvas *picture, HfSampleType type, int n_planes, Floats x, Floats y)
{
  const HfPlane *planes = picture->planes;
  HfValues values = hf_plane_read (planes, 1, type, HF_NO_ALPHA, x, y);
  x = (x - picture->chroma_x) * (picture->step_x == 2 ? 0.5f : 1.0f);
  y = (y - picture->chroma_y) * (picture->step_y == 2 ? 0.5f : 1.0f);
  if (n_planes == 2) {
    HfValues chroma = hf_plane_read (&planes[1], 2, type, HF_NO_ALPHA, x, y);
    values.channel[1] = chroma.channel[0];
    values.channel[2] = chroma.channel[1];
  } else if (n_planes == 3) {
    values.channel[1] = hf_plane_read (&planes[1], 1, type, HF_NO_ALPHA, x, y).channel[0];
    values.channel[2] = hf_plane_read (&planes[2], 1, type, HF_NO_ALPHA, x, y).channel[0];
  }
  return values;
}

HF_INLINE HfValues
hf_canvas_read_levels (const HfCanvas *picture, HfSampleType type, Floats x, Floats y)
{
  const HfPlane *planes = picture->planes;
  if (LANES > 1 && planes[0].channels == 4 && picture->alpha == HF_NO_ALPHA)
    return hf_plane_read (planes, 4, type, HF_NO_ALPHA, x, y);
  if (planes[0].channels == 4)
    return hf_plane_read (planes, 4, type, picture->alpha, x, y);
  if (type == HF_SAMPLE_UINT8 && planes[0].channels == 3)
    return hf_plane_read (planes, 3, type, HF_NO_ALPHA, x, y);
  return hf_canvas_read_planes (picture, type, picture->n_planes, x, y);
}

OUT_OF_LINE HfValues
hf_canvas_read (const HfCanvas *picture, Floats x, Floats y)
{
  const HfPlane *planes = picture->planes;
  if (planes[0].type == HF_SAMPLE_UINT8)
    return hf_canvas_read_levels (picture, HF_SAMPLE_UINT8, x, y);
  if (planes[0].type == HF_SAMPLE_UINT16)
    return hf_canvas_read_levels (picture, HF_SAMPLE_UINT16, x, y);
  return hf_plane_read (planes, planes[0].channels, HF_SAMPLE_FLOAT32, picture->alpha, x, y);
}

/* One of a canvas's values, within its levels. */
HF_INLINE Floats
hf_color_map_apply (const HfColorMap *map, const HfValues *values, const HfCanvas *to, int output)
{
  return clamp_floats (hf_color_map_row (map, values, output), 0.0f,
                       (float) hf_plane_max_level (to->planes));
}

/* Takes a sample of a grid through one row of a matrix. */
HF_INLINE Floats
hf_canvas_project (const HfCanvas *canvas, int grid, const float m[3], Ints x, int32_t y)
{
  Floats px = grid ? to_floats (x * (int32_t) canvas->step_x) + canvas->chroma_x : to_floats (x);
  float py = grid ? (float) (y * canvas->step_y) + canvas->chroma_y : (float) y;
  return scale_shift (px, m[0], __builtin_fmaf (m[1], py, m[2]));
}

/* The same for one of the samples of a footprint. */
HF_INLINE Floats
hf_canvas_project_sample (const HfCanvas *canvas, int grid, const float m[3], Ints x, int32_t y,
                          const HfFootprint *footprint, int index)
{
  Floats position = hf_canvas_project (canvas, grid, m, x, y);
  if (hf_footprint_count (footprint) == 1)
    return position;
  float dx = hf_footprint_offset (footprint, index, 0) * (float) (grid ? canvas->step_x : 1);
  float dy = hf_footprint_offset (footprint, index, 1) * (float) (grid ? canvas->step_y : 1);
  return position + (m[0] * dx + m[1] * dy);
}
