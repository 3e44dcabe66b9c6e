/* The sampling of pixel/paste.h for planes of bytes at least two pixels wide, cut into steps so
 * that a thread can load for several samples before it uses the first. */
#pragma once

#include "hip/kernels/prelude.h"

#include "common/pixel/paste.h"

/* clamp_floats from zero, in the instructions that a GPU has for it. */
HF_INLINE float
clamp (float value, float high)
{
  return __builtin_fminf (__builtin_fmaxf (value, 0.0f), high);
}

/* The four taps around a position. Unlike those of hf_span, a row's two always lie side by side, so
 * the last column is the right one at a fraction of one. Between two bytes that is exact. */
struct Spot {
  int32_t left, top;
  bool has_below;
  float across, down;
};

HF_INLINE Spot
spot_at (const HfPlane &plane, float x, float y)
{
  x = clamp (x, (float) (plane.width - 1));
  y = clamp (y, (float) (plane.height - 1));
  int32_t left = hf_min ((int32_t) x, plane.width - 2), top = (int32_t) y;
  return { left, top, top < plane.height - 1, x - (float) left, y - (float) top };
}

/* A spot's two rows: a word for each tap, or for RGB the words that hold the two. */
struct Taps {
  uint32_t words[2][3];
};

/* Rows of three or four channels are whole, aligned words. */
template <int CHANNELS>
HF_INLINE Taps
load_taps (const HfPlane &plane, const Spot &spot)
{
  uint32_t offset = spot.top * plane.stride + spot.left * CHANNELS;
  const uint32_t *row = (const uint32_t *) in_device_memory (plane.data) + offset / 4;
  Taps taps;

  for (int j = 0; j < 2; j++, row += spot.has_below ? (uint32_t) plane.stride / 4 : 0) {
    taps.words[j][0] = row[0];
    taps.words[j][1] = row[1];
    taps.words[j][2] = CHANNELS == 3 && offset % 4 == 3 ? row[2] : 0;
  }
  return taps;
}

HF_INLINE Taps
load_gray_taps (const HfPlane &plane, const Spot &spot)
{
  uint32_t offset = spot.top * plane.stride + spot.left;
  const uint8_t *upper = in_device_memory (plane.data) + offset;
  const uint8_t *lower = upper + (spot.has_below ? (uint32_t) plane.stride : 0);
  return { { { upper[0], upper[1] }, { lower[0], lower[1] } } };
}

HF_INLINE float
mix_gray (const Taps &taps, const Spot &spot)
{
  return hf_bilinear ((float) taps.words[0][0], (float) taps.words[0][1], (float) taps.words[1][0],
                      (float) taps.words[1][1], { spot.across, spot.across, spot.down });
}

/* As hf_lerp, between a byte of one word and a byte of another. */
HF_INLINE float
lerp_bytes (uint32_t from, int from_index, uint32_t to, int to_index, float fraction)
{
  if (from_index == 0) /* as many as the converter has time for */
    return hf_lerp (convert_byte (from, from_index), convert_byte (to, to_index), fraction);
  return __builtin_fmaf (byte_difference (from, from_index, to, to_index), fraction,
                         byte_to_float (from, from_index));
}

HF_INLINE void
mix_rgb (const Taps &taps, const Spot &spot, float colors[3])
{
  float rows[2][3];
  for (int j = 0; j < 2; j++) {
    uint32_t run[2];
    for (int i = 0; i < 2; i++)
      run[i] = shift_bytes (taps.words[j][i], taps.words[j][i + 1], spot.left * 3);
    for (int c = 0; c < 3; c++)
      rows[j][c] = lerp_bytes (run[0], c, run[(c + 3) / 4], (c + 3) % 4, spot.across);
  }
  for (int c = 0; c < 3; c++)
    colors[c] = hf_lerp (rows[0][c], rows[1][c], spot.down);
}

/* The colours start at byte `first`. Returns the opacity, from 0 to 1. */
HF_INLINE float
mix_rgba (const Taps &taps, const Spot &spot, int first, bool has_alpha, float colors[3])
{
  HfFractions fractions = { spot.across, spot.across, spot.down };
  uint32_t words[4];
  float opacity[4];
  for (int i = 0; i < 4; i++) {
    /* Weighting looks at all four taps, so in the last column they must be the definition's. */
    uint32_t word = spot.across == 1.0f ? taps.words[i / 2][1] : taps.words[i / 2][i % 2];
    words[i] = shift_bytes (word, word, first);
    opacity[i] = convert_byte (words[i], 3);
  }

  float total = has_alpha ? hf_unit (hf_weight_fractions (opacity, &fractions)) : 1.0f;
  for (int c = 0; c < 3; c++)
    colors[c] =
        hf_lerp (lerp_bytes (words[0], c, words[1], c, fractions.top),
                 lerp_bytes (words[2], c, words[3], c, fractions.bottom), fractions.between);
  return total;
}

/* The product of the two profiles of a picture that is `width` wide. */
HF_INLINE float
sample_feather (const float *feather, int32_t width, const Spot &spot)
{
  const float *profiles = (const float *) in_device_memory ((const uint8_t *) feather);
  const float *columns = profiles + (uint32_t) spot.left;
  const float *rows = profiles + (uint32_t) (width + spot.top);
  float left = columns[0], right = columns[1];
  return hf_lerp (spot.across == 1.0f ? right : left, right, spot.across) *
         hf_lerp (rows[0], rows[spot.has_below], spot.down);
}

/* As hf_layer_mix_lesser. */
HF_INLINE float
mix_lesser (const Taps &mask, const float *feather, int32_t width, const Spot &spot)
{
  const float *profiles = (const float *) in_device_memory ((const uint8_t *) feather);
  const float *columns = profiles + (uint32_t) spot.left;
  const float *rows = profiles + (uint32_t) (width + spot.top);
  float mixed[2];
  for (int j = 0; j < 2; j++) {
    float taps[2];
    for (int i = 0; i < 2; i++)
      taps[i] = __builtin_fminf (columns[i] * rows[j & spot.has_below],
                                 hf_unit ((float) mask.words[j][i]));
    mixed[j] = hf_lerp (spot.across == 1.0f ? taps[1] : taps[0], taps[1], spot.across);
  }
  return hf_lerp (mixed[0], mixed[1], spot.down);
}
