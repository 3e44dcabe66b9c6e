/* Warps and remaps, with a pixel in each lane. The output is made in tiles, so that the source that
 * one needs stays in the cache at any angle. A run of spots is located first and sampled
 * afterwards, which keeps the loads from waiting for their addresses. */
#include "common/cpu/simd/resample-windows.h"

#include <stdlib.h>

enum {
  TILE_HEIGHT = 512,
  MAX_ROWS_CROSSED = 512, /* of the source, by one row of a tile */
};

typedef double Doubles __attribute__ ((vector_size (2 * VECTOR_BYTES)));

HF_INLINE Ints
resample_bilinear (const HfSampler *sampler, const Spot *spot, Source source, int channels)
{
  Ints weights[2];
  bilinear_weights (sampler, spot, weights);

  Ints sums[HF_MAX_CHANNELS] = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    sums[c] = splat (1 << (HF_WEIGHT_BITS - 1));
  UNROLL
  for (int j = 0; j < 2; j++) {
    TapRow taps = fetch_row (sampler, spot, source, j, HF_RESAMPLE_BILINEAR, channels);
    UNROLL
    for (int c = 0; c < channels; c++)
      sums[c] = dot_pairs (sums[c], taps.pairs[0][c], weights[j]);
  }
  UNROLL
  for (int c = 0; c < channels; c++)
    sums[c] >>= HF_WEIGHT_BITS;
  return channels == 1 ? sums[0] : pack_pixels (sums);
}

HF_INLINE Ints
resample_separable (const HfSampler *sampler, const Spot *spot, Source source,
                    HfResampleMethod method, int channels)
{
  Ints across[4], down[4], sums[HF_MAX_CHANNELS];
  axis_weights (sampler, method, spot->x, across);
  axis_weights (sampler, method, spot->y, down);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] = splat (HF_RESULT_HALF);

  for (int j = 0; j < hf_resample_taps (method); j++) {
    TapRow taps = fetch_row (sampler, spot, source, j, method, channels);
    Ints weight = (down[j / 2] >> j % 2 * 16) & 0xffff;
    UNROLL
    for (int c = 0; c < channels; c++) {
      Ints sum = splat (HF_BETWEEN_HALF);
      UNROLL
      for (int k = 0; k < hf_resample_taps (method) / 2; k++)
        sum = dot_pairs (sum, taps.pairs[k][c], across[k]);
      sums[c] = dot_pairs (sums[c], sum >> HF_BETWEEN_SHIFT, weight);
    }
  }
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] >>= HF_RESULT_SHIFT;
  return pack_pixels (sums);
}

/* As hf_resample_weighted. A colour times its alpha is made a signed word by taking a bias from it.
 * The sums of a row fit 32 bits, and doubles hold the totals exactly. */
HF_INLINE Ints
weigh_taps (const HfSampler *sampler, const Spot *spot, Source source, HfResampleMethod method)
{
  Ints across[4], down[4], values[HF_MAX_CHANNELS];
  Doubles totals[HF_MAX_CHANNELS] = { 0 };
  int alpha = sampler->alpha;
  axis_weights (sampler, method, spot->x, across);
  axis_weights (sampler, method, spot->y, down);

  for (int j = 0; j < hf_resample_taps (method); j++) {
    TapRow taps = fetch_row (sampler, spot, source, j, method, HF_MAX_CHANNELS);
    Doubles weight = __builtin_convertvector (signed_half (down[j / 2], j % 2), Doubles);
    UNROLL
    for (int c = 0; c < HF_MAX_CHANNELS; c++) {
      Ints sum = splat (WORD_BIAS << HF_WEIGHT_BITS);
      UNROLL
      for (int k = 0; k < hf_resample_taps (method) / 2; k++) {
        Words words = (Words) (alpha == 0 ? taps.pairs[k][0] : taps.pairs[k][3]);
        if (c != alpha)
          words *= (Words) taps.pairs[k][c];
        sum = dot_pairs (sum, (Ints) (words - WORD_BIAS), across[k]);
      }
      totals[c] += weight * __builtin_convertvector (sum, Doubles);
    }
  }

  Doubles total = alpha == 0 ? totals[0] : totals[3];
  Floats opacity = __builtin_convertvector (total, Floats);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values[c] = c == alpha ? __builtin_convertvector (total / (1 << 2 * HF_WEIGHT_BITS) + 0.5, Ints)
                           : weighted_result (__builtin_convertvector (totals[c], Floats), opacity);
  return pack_pixels (values);
}

HF_INLINE Ints
resample_weighted (const HfSampler *sampler, Spot *spot, HfResampleMethod method)
{
  Extended extended;
  if (locate (&sampler->src, spot, method, HF_MAX_CHANNELS)) {
    prefetch_taps (sampler, spot, method);
    return weigh_taps (sampler, spot, (Source) { 0 }, method);
  }
  extend (sampler, spot, &extended);
  return choose (spot->x == HF_POSITION_NONE, border_color (sampler),
                 weigh_taps (sampler, spot, (Source) { .extended = &extended }, method));
}

HF_INLINE Ints
resample_spot (const HfSampler *sampler, const Spot *spot, Source source, HfResampleMethod method,
               int channels)
{
  if (method == HF_RESAMPLE_NEAREST)
    return source.extended ? fetch_tap (sampler, source.extended, 0, 0)
           : source.picked ? source.picked[0]
                           : gather (sampler->src.data, spot->offsets);
  if (method == HF_RESAMPLE_BILINEAR)
    return resample_bilinear (sampler, spot, source, channels);
  return resample_separable (sampler, spot, source, method, channels);
}

HF_INLINE bool
is_weighted (const HfSampler *sampler, HfResampleMethod method, int channels)
{
  return channels == HF_MAX_CHANNELS && method != HF_RESAMPLE_NEAREST &&
         sampler->alpha != HF_NO_ALPHA;
}

/* Serves every spot. Its cost is in the fetches, so it takes all planes as four channels. */
static Ints
resample_anywhere (const HfResampleJob *job, int x, int y)
{
  const HfSampler *sampler = &job->sampler;
  Spot spot;
  Extended extended;
  Source source = { .extended = &extended };

  find_positions (job, x, y, &spot);
  if (is_weighted (sampler, sampler->method, sampler->src.channels)) {
    if (sampler->method == HF_RESAMPLE_BILINEAR)
      return resample_weighted (sampler, &spot, HF_RESAMPLE_BILINEAR);
    if (sampler->method == HF_RESAMPLE_BICUBIC)
      return resample_weighted (sampler, &spot, HF_RESAMPLE_BICUBIC);
    return resample_weighted (sampler, &spot, HF_RESAMPLE_LANCZOS);
  }
  if (!extend (sampler, &spot, &extended))
    return border_color (sampler);
  if (sampler->method == HF_RESAMPLE_NEAREST)
    return resample_spot (sampler, &spot, source, HF_RESAMPLE_NEAREST, HF_MAX_CHANNELS);
  if (sampler->method == HF_RESAMPLE_BILINEAR)
    return resample_spot (sampler, &spot, source, HF_RESAMPLE_BILINEAR, HF_MAX_CHANNELS);
  if (sampler->method == HF_RESAMPLE_BICUBIC)
    return resample_spot (sampler, &spot, source, HF_RESAMPLE_BICUBIC, HF_MAX_CHANNELS);
  return resample_spot (sampler, &spot, source, HF_RESAMPLE_LANCZOS, HF_MAX_CHANNELS);
}

HF_INLINE Ints
resample_inside (const HfSampler *sampler, const Spot *spot, HfResampleMethod method, int channels)
{
  prefetch_taps (sampler, spot, method);
  return resample_spot (sampler, spot, (Source) { 0 }, method, channels);
}

HF_INLINE void
put_spot (const HfResampleJob *job, int x, int y, uint8_t *out, Ints pixels, int count,
          int channels)
{
  if (job->map)
    prefetch_positions (job->map, x, y);
  prefetch (out, job->dst.stride);
  store_pixels (out, pixels, count, channels);
}

/* Samples the spots from `i` on for as long as their records can be picked, and returns the one
 * that it stopped at. With no call in this loop, its constants stay in registers. */
HF_INLINE int
resample_picked (const HfResampleJob *job, const Spot *spots, const Windows *windows, int i,
                 int end, int x, int y, HfResampleMethod method, int channels)
{
  const HfSampler *sampler = &job->sampler;
  uint8_t *out = hf_plane_at (&job->dst, x, y);
  Ints records[4];

  for (; i < end && pick_records (&sampler->src, spots, windows, i, method, channels, records);
       i++) {
    Ints pixels =
        resample_spot (sampler, &spots[i], (Source) { .picked = records }, method, channels);
    put_spot (job, x + i * LANES, y, out + i * LANES * channels, pixels, LANES, channels);
  }
  return i;
}

/* Up to RUN_SPOTS spots of one row. */
HF_INLINE void
resample_run (const HfResampleJob *job, const HfResampleJob *shared_job, int x, int y, int width,
              HfResampleMethod method, int channels)
{
  const HfSampler *sampler = &job->sampler;
  bool may_pick = can_pick (method, channels);
  bool may_gather = !is_weighted (sampler, method, channels);
  int n_spots = hf_ceil_div (width, LANES);
  Spot spots[RUN_SPOTS];
  bool inside[RUN_SPOTS];
  Windows windows;

  find_run_positions (job, x, y, n_spots, spots);
  if (may_pick)
    find_windows (job, spots, n_spots, method, channels, &windows);
  else
    for (int i = 0; i < n_spots; i++)
      inside[i] = may_gather && locate (&sampler->src, &spots[i], method, channels);

  uint8_t *out = hf_plane_at (&job->dst, x, y);
  for (int i = 0; i < n_spots; i++) {
    if (may_pick)
      i = resample_picked (job, spots, &windows, i, width / LANES, x, y, method, channels);
    if (i == n_spots)
      break;
    bool is_inside = may_pick ? locate (&sampler->src, &spots[i], method, channels) : inside[i];
    Ints pixels;
    if (is_inside)
      pixels = resample_inside (sampler, &spots[i], method, channels);
    else if (may_gather && misses_source (sampler, &spots[i], method))
      pixels = border_color (sampler);
    else
      pixels = resample_anywhere (shared_job, x + i * LANES, y);
    put_spot (job, x + i * LANES, y, out + i * LANES * channels, pixels,
              MIN (width - i * LANES, LANES), channels);
  }
}

HF_INLINE void
resample_tile (const HfResampleJob *shared_job, HfRect tile, HfResampleMethod method, int channels)
{
  const HfResampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  int right = tile.x + tile.width;
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < right; x += RUN_SPOTS * LANES)
      resample_run (&job, shared_job, x, y, MIN (right - x, RUN_SPOTS * LANES), method, channels);
}

/* Long rows stream best from memory, until they cross more source rows than the caches hold. */
static int
choose_tile_width (const HfResampleJob *job, int y)
{
  int n_spots = hf_ceil_div (job->dst.width, LANES), crossed = 0;
  for (int i = 0; i < n_spots; i++) {
    Spot spot;
    find_positions (job, i * LANES, y, &spot);
    Ints rows = spot.y >> HF_POSITION_BITS;
    crossed += hf_min (abs (rows[LANES - 1] - rows[0]), 2 * LANES);
  }
  return LANES * hf_ceil_div (n_spots, crossed / MAX_ROWS_CROSSED + 1);
}

void
LEVEL (resample) (const HfResampleJob *job, HfRows rows)
{
  if (job->antialias) {
    LEVEL (antialias) (job, rows);
    return;
  }
  if (LEVEL (try_turn) (job, rows))
    return;
  if (last_lane_offset (&job->sampler.src) < 0) {
    hf_plain_resample (job, rows);
    return;
  }

  HfResampleMethod method = job->sampler.method;
  int channels = job->dst.channels;
  for (int y = rows.top; y < rows.bottom; y += TILE_HEIGHT) {
    int height = MIN (TILE_HEIGHT, rows.bottom - y),
        width = choose_tile_width (job, y + height / 2);
    for (int x = 0; x < job->dst.width; x += width) {
      HfRect tile = { x, y, MIN (width, job->dst.width - x), height };
      if (job->dst.type == HF_SAMPLE_UINT16)
        LEVEL (resample_words) (job, tile);
      else if (method == HF_RESAMPLE_NEAREST)
        WITH_CHANNELS (channels, resample_tile, job, tile, HF_RESAMPLE_NEAREST);
      else if (method == HF_RESAMPLE_BILINEAR)
        WITH_CHANNELS (channels, resample_tile, job, tile, HF_RESAMPLE_BILINEAR);
      else if (method == HF_RESAMPLE_BICUBIC)
        WITH_CHANNELS (channels, resample_tile, job, tile, HF_RESAMPLE_BICUBIC);
      else
        WITH_CHANNELS (channels, resample_tile, job, tile, HF_RESAMPLE_LANCZOS);
    }
  }
}
