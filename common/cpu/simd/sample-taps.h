/* Fetching a spot's taps, in the quickest of three ways that serves. A record is some neighbouring
 * taps of one row. Short records are picked out of windows of the source; others are gathered, if
 * all lie inside it; and elsewhere taps are gathered one by one, through the border. */
#pragma once

#include "common/cpu/simd/sample-spot.h"

enum {
  MAX_PAIRS = HF_SAMPLE_MAX_TAPS / 2,
  MAX_DROP = LANES / 2, /* rows from one end of a spot to the other, for picking to pay */
  ROWS_AHEAD = 3,       /* of the taps, to prefetch */
};

/* One row of taps, as pairs of neighbours. */
typedef struct {
  Ints pairs[MAX_PAIRS][HF_MAX_CHANNELS];
} TapRow;

/* What each tap reads once the border is applied; negative for its colour. */
typedef struct {
  Ints columns[HF_SAMPLE_MAX_TAPS], rows[HF_SAMPLE_MAX_TAPS]; /* in bytes */
} Extended;

/* Where a spot's taps come from. With neither of these, they are gathered from inside the plane. */
typedef struct {
  const Extended *extended;
  const Ints *picked; /* a record for each row of taps */
} Source;

/* The lanes of a record that holds some taps. */
HF_INLINE int
record_lanes (int n_taps, int channels)
{
  return n_taps * channels <= 4 ? 1 : n_taps * channels <= 8 ? 2 : 4;
}

/* The taps in the record that starts with tap `first`. */
HF_INLINE int
record_taps (HfSampleMethod method, int first, int channels)
{
  int rest = hf_sample_taps (method) - first;
  return rest * channels <= 16 ? rest : 4;
}

/* Sets the offsets, and returns whether records can be read there in every lane. */
HF_INLINE bool
locate (const HfPlane *src, Spot *spot, HfSampleMethod method, int channels)
{
  int taps = hf_sample_taps (method);
  int last_record = taps == record_taps (method, 0, channels) ? 0 : 4;
  int columns =
      last_record + hf_ceil_div (4 * record_lanes (taps - last_record, channels), channels);
  Ints x = first_tap (method, spot->x), y = first_tap (method, spot->y);
  spot->offsets = y * src->stride + x * channels;
  return !any_negative (x | y | (src->width - columns - x) | (src->height - taps - y));
}

/* Picks each row's record of one lane out of a window, which is quicker than gathering, where the
 * taps lie inside the source along a gentle slope from the first lane to the last. Returns whether
 * they do. */
HF_INLINE bool
pick_records (const HfPlane *src, const Spot *spot, HfSampleMethod method, int channels,
              Ints records[])
{
  int taps = hf_sample_taps (method);
  int left = hf_sample_first (method, MIN (spot->x[0], spot->x[LANES - 1]));
  int top = hf_sample_first (method, MIN (spot->y[0], spot->y[LANES - 1]));
  int drop = hf_sample_first (method, MAX (spot->y[0], spot->y[LANES - 1])) - top;
  if (drop > MAX_DROP || (left | top | ((src->width - left) * channels - WINDOW_BYTES) |
                          (src->height - taps - drop - top)) < 0)
    return false;
  Ints bytes = (first_tap (method, spot->x) - left) * channels;
  Ints rows = first_tap (method, spot->y) - top;
  if (any_negative (bytes | rows | (WINDOW_BYTES - taps * channels - bytes) | (drop - rows)))
    return false;

  Ints pattern = shuffle_quads (bytes, BYTE / 4 * 4) + 0x03020100, picked[4];
  const uint8_t *window = hf_plane_at (src, left, top);
  UNROLL
  for (int j = 0; j < taps; j++, window += src->stride)
    records[j] = picked[j] = pick_bytes (window, pattern);
  for (int row = 1; row <= drop; row++, window += src->stride) {
    UNROLL
    for (int j = 0; j < taps; j++) {
      picked[j] = j + 1 < taps ? picked[j + 1] : pick_bytes (window, pattern);
      records[j] = choose_equal (rows, splat (row), picked[j], records[j]);
    }
  }
  prefetch (window, ROWS_AHEAD * src->stride);
  prefetch (window, ROWS_AHEAD * src->stride + WINDOW_BYTES);
  return true;
}

HF_INLINE void
fetch_inside (const HfPlane *src, const Spot *spot, const Ints *picked, int j,
              HfSampleMethod method, int channels, TapRow *taps)
{
  UNROLL
  for (int first = 0; first < hf_sample_taps (method); first += record_taps (method, 0, channels)) {
    int n_taps = record_taps (method, first, channels), n = record_lanes (n_taps, channels);
    Ints v[4];
    if (picked)
      v[0] = picked[j];
    else
      gather_records (hf_plane_at (src, first, j), &spot->offsets, n, v);

    /* Each lane of a record comes to hold two of its pairs, as byte_pairs takes them. */
    int8_t size = channels;
    Bytes within = BYTE % (int8_t) (4 * n), pair = within / 4 * 2 + within % 2;
    UNROLL
    for (int k = 0; k < n; k++)
      v[k] = shuffle_quads (v[k], BYTE - within + (pair / size * 2 + within / 2 % 2) * size +
                                      pair % size);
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

  for (int i = 0; i < hf_sample_taps (sampler->method); i++) {
    extended->columns[i] =
        (apply_border (sampler->border, x + i, src->width) | missing) * src->channels;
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

static Ints
fetch_tap (const HfSampler *sampler, const Extended *extended, int i, int j)
{
  Ints outside = (extended->columns[i] | extended->rows[j]) >> 31;
  Ints offsets = (extended->columns[i] + extended->rows[j]) & ~outside;
  return choose (outside, border_color (sampler),
                 gather_pixels (&sampler->src, offsets, sampler->src.channels));
}

HF_INLINE TapRow
fetch_row (const HfSampler *sampler, const Spot *spot, Source source, int j, HfSampleMethod method,
           int channels)
{
  TapRow taps;
  if (!source.extended) {
    fetch_inside (&sampler->src, spot, source.picked, j, method, channels, &taps);
    return taps;
  }
  UNROLL
  for (int k = 0; k < hf_sample_taps (method) / 2; k++) {
    Ints left = fetch_tap (sampler, source.extended, 2 * k, j),
         right = fetch_tap (sampler, source.extended, 2 * k + 1, j);
    UNROLL
    for (int c = 0; c < channels; c++)
      taps.pairs[k][c] = channel_of (left, c) | channel_of (right, c) << 16;
  }
  return taps;
}
