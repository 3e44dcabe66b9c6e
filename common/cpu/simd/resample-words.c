/* The taps of planes of words, for resample.c. Two neighbouring words are already a pair for
 * dot_pairs, once they are biased to be signed. */
#include "common/cpu/simd/resample-taps.h"

enum {
  MAX_LANES = 2, /* of a pixel */
};

HF_INLINE int
pixel_lanes (int channels)
{
  return (channels + 1) / 2;
}

static void
fetch_extended (const HfSampler *sampler, const Extended *extended, int i, int j, Ints *lanes)
{
  const HfPlane *src = &sampler->src;
  Ints outside = (extended->columns[i] | extended->rows[j]) >> 31;
  Ints offsets = (extended->columns[i] + extended->rows[j]) & ~outside;
  int32_t color[MAX_LANES];
  memcpy (color, sampler->border_color.word, sizeof color);
  for (int k = 0; k < pixel_lanes (src->channels); k++)
    lanes[k] = choose (outside, splat (color[k]),
                       gather_pixels (src, offsets + 4 * k, src->channels == 1 ? 2 : 4));
}

/* Taps `i` and the next of row `j`, for each channel. Without `extended`, they lie in the plane. */
HF_INLINE void
fetch_pairs (const HfSampler *sampler, const Spot *spot, const Extended *extended, int i, int j,
             int channels, Ints pairs[HF_MAX_CHANNELS])
{
  Ints taps[2 * MAX_LANES] = { 0 }, *right = taps + pixel_lanes (channels);
  if (extended) {
    fetch_extended (sampler, extended, i, j, taps);
    fetch_extended (sampler, extended, i + 1, j, right);
  } else {
    gather_records (hf_plane_at (&sampler->src, i, j), &spot->offsets, channels, taps);
    transpose_records (taps, channels);
  }
  UNROLL
  for (int c = 0; c < channels; c++) {
    Ints words = channels == 1 && !extended ? taps[0]
                 : c % 2                    ? join_halves (taps[c / 2] >> 16, right[c / 2])
                                            : join_halves (taps[c / 2], right[c / 2] << 16);
    pairs[c] = (Ints) (words_to_levels (&sampler->src, words) - WORD_BIAS);
  }
}

/* As hf_resample_bilinear and hf_resample_separable. */
HF_INLINE Pixels
interpolate (const HfSampler *sampler, const Spot *spot, const Extended *extended,
             HfResampleMethod method, int channels)
{
  const HfPlane *src = &sampler->src;
  bool is_bilinear = method == HF_RESAMPLE_BILINEAR;
  int between = is_bilinear ? HF_WEIGHT_BITS : hf_between_shift (src->depth);
  int32_t start = (WORD_BIAS << HF_WEIGHT_BITS) + (1 << (between - 1));
  Ints across[4], down[4], pairs[HF_MAX_CHANNELS], sums[HF_MAX_CHANNELS] = { 0 };
  if (is_bilinear) {
    bilinear_weights (sampler, spot, across);
  } else {
    axis_weights (sampler, method, spot->x, across);
    axis_weights (sampler, method, spot->y, down);
  }

  for (int j = 0; j < hf_resample_taps (method); j++) {
    Ints row[HF_MAX_CHANNELS] = { 0 };
    UNROLL
    for (int i = 0; i < hf_resample_taps (method); i += 2) {
      fetch_pairs (sampler, spot, extended, i, j, channels, pairs);
      UNROLL
      for (int c = 0; c < channels; c++)
        row[c] = dot_pairs (row[c], pairs[c], across[is_bilinear ? j : i / 2]);
    }
    UNROLL
    for (int c = 0; c < channels; c++)
      if (is_bilinear)
        sums[c] += row[c];
      else
        sums[c] += ((row[c] + start) >> between) * signed_half (down[j / 2], j % 2);
  }

  int shift = 2 * HF_WEIGHT_BITS - between, half = is_bilinear ? start : 1 << (shift - 1);
  UNROLL
  for (int c = 0; c < channels; c++) {
    Ints level = (sums[c] + half) >> shift;
    if (!is_bilinear)
      level = min_ints (max_ints (level, splat (0)), splat (hf_plane_max_level (src)));
    sums[c] = level << (16 * (c % 2) + src->shift);
  }
  return (Pixels) { sums[0] | sums[1], sums[2] | sums[3] };
}

HF_INLINE Pixels
interpolate_extended (const HfSampler *sampler, const Spot *spot, const Extended *extended,
                      HfResampleMethod method)
{
  if (sampler->src.channels == 1)
    return interpolate (sampler, spot, extended, method, 1);
  if (sampler->src.channels == 2)
    return interpolate (sampler, spot, extended, method, 2);
  return interpolate (sampler, spot, extended, method, 4);
}

static Pixels
resample_anywhere (const HfResampleJob *job, int x, int y)
{
  const HfSampler *sampler = &job->sampler;
  Spot spot;
  Extended extended;
  Ints lanes[MAX_LANES] = { 0 };

  find_positions (job, x, y, &spot);
  if (!extend (sampler, &spot, &extended) || sampler->method == HF_RESAMPLE_NEAREST) {
    fetch_extended (sampler, &extended, 0, 0, lanes);
    return (Pixels) { lanes[0], lanes[1] };
  }
  if (sampler->method == HF_RESAMPLE_BILINEAR)
    return interpolate_extended (sampler, &spot, &extended, HF_RESAMPLE_BILINEAR);
  if (sampler->method == HF_RESAMPLE_BICUBIC)
    return interpolate_extended (sampler, &spot, &extended, HF_RESAMPLE_BICUBIC);
  return interpolate_extended (sampler, &spot, &extended, HF_RESAMPLE_LANCZOS);
}

HF_INLINE void
resample_run (const HfResampleJob *job, const HfResampleJob *shared_job, int x, int y, int width,
              HfResampleMethod method, int channels)
{
  const HfPlane *src = &job->sampler.src;
  int n_spots = hf_ceil_div (width, LANES), taps = hf_resample_taps (method), size = 2 * channels;
  Spot spots[RUN_SPOTS];
  bool inside[RUN_SPOTS];

  find_run_positions (job, x, y, n_spots, spots);
  for (int i = 0; i < n_spots; i++) {
    Ints left = first_tap (method, spots[i].x), top = first_tap (method, spots[i].y);
    spots[i].offsets = top * src->stride + left * size;
    inside[i] =
        method != HF_RESAMPLE_NEAREST &&
        !any_negative (left | top | (src->width - taps - left) | (src->height - taps - top));
  }

  uint8_t *out = hf_plane_at (&job->dst, x, y);
  for (int i = 0; i < n_spots; i++, out += LANES * size) {
    Pixels pixels = inside[i] ? interpolate (&job->sampler, &spots[i], NULL, method, channels)
                              : resample_anywhere (shared_job, x + i * LANES, y);
    prefetch_taps (&job->sampler, &spots[i], method);
    prefetch (out, job->dst.stride);
    if (job->map)
      prefetch_positions (job->map, x + i * LANES, y);
    store_sized (out, pixels, MIN (width - i * LANES, LANES), size);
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

HF_INLINE void
resample_channels (const HfResampleJob *job, HfRect tile, int channels)
{
  if (job->sampler.method == HF_RESAMPLE_BILINEAR)
    resample_tile (job, tile, HF_RESAMPLE_BILINEAR, channels);
  else if (job->sampler.method == HF_RESAMPLE_BICUBIC)
    resample_tile (job, tile, HF_RESAMPLE_BICUBIC, channels);
  else if (job->sampler.method == HF_RESAMPLE_LANCZOS)
    resample_tile (job, tile, HF_RESAMPLE_LANCZOS, channels);
  else
    resample_tile (job, tile, HF_RESAMPLE_NEAREST, channels);
}

void
LEVEL (resample_words) (const HfResampleJob *job, HfRect tile)
{
  if (job->dst.channels == 1)
    resample_channels (job, tile, 1);
  else if (job->dst.channels == 2)
    resample_channels (job, tile, 2);
  else
    resample_channels (job, tile, 4);
}
