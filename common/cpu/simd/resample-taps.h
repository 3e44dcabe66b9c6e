/* Fetching a spot's taps, in the quickest of three ways that serves. A record is some neighbouring
 * taps of one row. Short records are picked, in resample-windows.h; others are gathered, if
 * all lie inside it; and elsewhere taps are gathered one by one, through the border. */
#pragma once

#include "common/cpu/simd/resample-spot.h"

enum {
  MAX_PAIRS = HF_RESAMPLE_MAX_TAPS / 2,
  ROWS_AHEAD = 3, /* of the taps, to prefetch */
};

/* One row of taps, as pairs of neighbours. */
typedef struct {
  Ints pairs[MAX_PAIRS][HF_MAX_CHANNELS];
} TapRow;

/* What each tap reads once the border is applied; negative for its colour. */
typedef struct {
  Ints columns[HF_RESAMPLE_MAX_TAPS], rows[HF_RESAMPLE_MAX_TAPS]; /* in bytes */
} Extended;

/* Where a spot's taps come from. With neither of these, they are gathered from inside the plane. */
typedef struct {
  const Extended *extended;
  const Ints *picked; /* a record for each row of taps, paired up */
} Source;

/* The lanes of a record that holds some taps. */
HF_INLINE int
record_lanes (int n_taps, int channels)
{
  return n_taps * channels <= 4 ? 1 : n_taps * channels <= 8 ? 2 : 4;
}

/* The pairs of hf_resample_weight along one axis. */
HF_INLINE void
axis_weights (const HfSampler *sampler, HfResampleMethod method, Ints coordinate, Ints pairs[4])
{
  Ints phase = coordinate & (HF_POSITION_ONE - 1);
  if (method == HF_RESAMPLE_BILINEAR) {
    Ints second = phase << (HF_WEIGHT_BITS - HF_POSITION_BITS);
    pairs[0] = (second << 16) + (1 << HF_WEIGHT_BITS) - second;
    return;
  }
  Ints offsets = phase * (int) (HF_PHASE_STRIDE * sizeof (int16_t));
  int n = record_lanes (hf_resample_taps (method), sizeof (int16_t));
  gather_records (sampler->phases, &offsets, n, pairs);
  transpose_records (pairs, n);
}

/* As hf_bilinear_weights: the lower row's pair, and the upper one's as what is left. */
HF_INLINE void
bilinear_weights (const HfSampler *sampler, const Spot *spot, Ints weights[2])
{
  Ints across[4], phase_x = spot->x & (HF_POSITION_ONE - 1),
                  phase_y = spot->y & (HF_POSITION_ONE - 1);
  axis_weights (sampler, HF_RESAMPLE_BILINEAR, spot->x, across);
  Ints corner = dot_pairs (splat (0), phase_x, phase_y) >> (2 * HF_POSITION_BITS - HF_WEIGHT_BITS);
  Ints lower = (corner << 16) + (phase_y << (HF_WEIGHT_BITS - HF_POSITION_BITS)) - corner;
  weights[0] = across[0] - lower;
  weights[1] = lower;
}

HF_INLINE Ints
signed_half (Ints pairs, int half)
{
  return (half ? pairs : pairs << 16) >> 16;
}

/* The taps in the record that starts with tap `first`. */
HF_INLINE int
record_taps (HfResampleMethod method, int first, int channels)
{
  int rest = hf_resample_taps (method) - first;
  return rest * channels <= 16 ? rest : 4;
}

/* Each lane of records of `n` lanes comes to hold two of their pairs, as byte_pairs takes them. */
HF_INLINE Ints
pair_up (Ints records, int n, int channels)
{
  int8_t size = channels;
  Bytes within = BYTE % (int8_t) (4 * n), pair = within / 4 * 2 + within % 2;
  return shuffle_quads (records,
                        BYTE - within + (pair / size * 2 + within / 2 % 2) * size + pair % size);
}

/* Sets the offsets, and returns whether records can be read there in every lane. */
HF_INLINE bool
locate (const HfPlane *src, Spot *spot, HfResampleMethod method, int channels)
{
  int taps = hf_resample_taps (method);
  int last_record = taps == record_taps (method, 0, channels) ? 0 : 4;
  int columns =
      last_record + hf_ceil_div (4 * record_lanes (taps - last_record, channels), channels);
  Ints x = first_tap (method, spot->x), y = first_tap (method, spot->y);
  spot->offsets = y * src->stride + x * channels;
  return !any_negative (x | y | (src->width - columns - x) | (src->height - taps - y));
}

/* Whether every tap of every lane reads the border's colour. */
HF_INLINE bool
misses_source (const HfSampler *sampler, const Spot *spot, HfResampleMethod method)
{
  int taps = hf_resample_taps (method);
  Ints x = first_tap (method, spot->x), y = first_tap (method, spot->y);
  return sampler->border == HF_BORDER_CONSTANT &&
         !any_negative ((-taps - x) & (-taps - y) & (x - sampler->src.width) &
                        (y - sampler->src.height));
}

/* For the spots below one that has been located. */
HF_INLINE void
prefetch_taps (const HfSampler *sampler, const Spot *spot, HfResampleMethod method)
{
  ptrdiff_t rows_ahead = hf_resample_taps (method) + ROWS_AHEAD;
  prefetch (sampler->src.data, spot->offsets[0] + rows_ahead * sampler->src.stride);
}

HF_INLINE void
fetch_inside (const HfPlane *src, const Spot *spot, const Ints *picked, int j,
              HfResampleMethod method, int channels, TapRow *taps)
{
  UNROLL
  for (int first = 0; first < hf_resample_taps (method);
       first += record_taps (method, 0, channels)) {
    int n_taps = record_taps (method, first, channels), n = record_lanes (n_taps, channels);
    Ints v[4];
    if (picked) {
      v[0] = picked[j];
    } else {
      gather_records (hf_plane_at (src, first, j), &spot->offsets, n, v);
      UNROLL
      for (int k = 0; k < n; k++)
        v[k] = pair_up (v[k], n, channels);
    }
    transpose_records (v, n);
    UNROLL
    for (int pair = 0; pair < n_taps / 2 * channels; pair++)
      taps->pairs[first / 2 + pair / channels][pair % channels] =
          byte_pairs (v[pair / 2], pair % 2);
  }
}

/* As hf_border_x. Floats divide closely enough for one correction: positions are below 2^22. */
HF_INLINE Ints
apply_border (HfBorder border, Ints x, int size)
{
  Ints held = min_ints (max_ints (x, splat (0)), splat (size - 1));
  if (border == HF_BORDER_CONSTANT)
    return held | (held != x);
  if (border == HF_BORDER_REPLICATE || size == 1)
    return held;

  int period = border == HF_BORDER_REFLECT ? 2 * (size - 1) : size;
  Ints phase = x - to_ints (round_floats (to_floats (x) * (1.0f / period))) * period;
  phase += (phase < 0) & period;
  return border == HF_BORDER_REFLECT ? min_ints (phase, period - phase) : phase;
}

/* Returns whether any tap reads the source. */
static bool
extend (const HfSampler *sampler, const Spot *spot, Extended *extended)
{
  const HfPlane *src = &sampler->src;
  HfBorder down = sampler->border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : sampler->border;
  Ints x = first_tap (sampler->method, spot->x), y = first_tap (sampler->method, spot->y);
  Ints no_column = splat (-1), no_row = no_column, missing = spot->x == HF_POSITION_NONE;

  for (int i = 0; i < hf_resample_taps (sampler->method); i++) {
    extended->columns[i] =
        (apply_border (sampler->border, x + i, src->width) | missing) * hf_plane_pixel_size (src);
    extended->rows[i] = apply_border (down, y + i, src->height) * src->stride;
    no_column &= extended->columns[i];
    no_row &= extended->rows[i];
  }
  return any_negative (~(no_column | no_row));
}

HF_INLINE Ints
border_color (const HfSampler *sampler)
{
  int32_t color;
  memcpy (&color, sampler->border_color.channel, sizeof color);
  return splat (color);
}

static __attribute__ ((unused)) Ints
fetch_tap (const HfSampler *sampler, const Extended *extended, int i, int j)
{
  Ints outside = (extended->columns[i] | extended->rows[j]) >> 31;
  Ints offsets = (extended->columns[i] + extended->rows[j]) & ~outside;
  return choose (outside, border_color (sampler),
                 gather_pixels (&sampler->src, offsets, sampler->src.channels));
}

HF_INLINE TapRow
fetch_row (const HfSampler *sampler, const Spot *spot, Source source, int j,
           HfResampleMethod method, int channels)
{
  TapRow taps;
  if (!source.extended) {
    fetch_inside (&sampler->src, spot, source.picked, j, method, channels, &taps);
    return taps;
  }
  UNROLL
  for (int k = 0; k < hf_resample_taps (method) / 2; k++) {
    Ints left = fetch_tap (sampler, source.extended, 2 * k, j),
         right = fetch_tap (sampler, source.extended, 2 * k + 1, j);
    UNROLL
    for (int c = 0; c < channels; c++)
      taps.pairs[k][c] = channel_of (left, c) | channel_of (right, c) << 16;
  }
  return taps;
}
