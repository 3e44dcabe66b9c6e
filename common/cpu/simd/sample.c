/* Warps and remaps, with a pixel in each lane. The output is made in tiles, so that the source that
 * one needs stays in the cache at any angle. Each row of a tile is located first, and its taps are
 * fetched afterwards: in records of several taps where all lie inside the source, and one by one
 * through the border elsewhere. */
#include "common/cpu/simd/simd.h"

#include <stdlib.h>

enum {
  TILE_HEIGHT = 512,
  MAX_ROWS_CROSSED = 512, /* of the source, by one row of a tile */
  ROWS_AHEAD = 3,
  RUN_SPOTS = 32,
  MAX_DROP = LANES / 2, /* rows from one end of a spot to the other */
  MAX_PAIRS = HF_SAMPLE_MAX_TAPS / 2,
};

typedef double Doubles __attribute__ ((vector_size (2 * VECTOR_BYTES)));

/* The positions of a vector of output pixels, and the byte offsets of their first taps. */
typedef struct {
  Ints x, y;
  Ints offsets;
} Spot;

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

/* As hf_project_float. */
HF_INLINE void
project (const HfProjection *projection, int x, int y, Floats *u, Floats *v)
{
  const float *m = projection->m;
  Floats columns = to_floats (x + lane_numbers ());
  *u = scale_shift (columns, m[0], __builtin_fmaf (m[1], y, m[2]));
  *v = scale_shift (columns, m[3], __builtin_fmaf (m[4], y, m[5]));
  if (projection->perspective) {
    Floats scale = 1.0f / scale_shift (columns, m[6], __builtin_fmaf (m[7], y, m[8]));
    *u = fma_floats (*u, scale, splat_float (projection->bias));
    *v = fma_floats (*v, scale, splat_float (projection->bias));
  }
}

HF_INLINE void
look_up (const HfPositions *map, int x, int y, Spot *spot)
{
  const HfPosition *positions = map->positions + (gsize) y * map->width + x;
  HfPosition padded[LANES];
  if (x + LANES > map->width) {
    for (int i = 0; i < LANES; i++)
      padded[i] = positions[MIN (i, map->width - 1 - x)];
    positions = padded;
  }
  prefetch (positions, map->width * sizeof *positions);
  prefetch (positions + LANES / 2, map->width * sizeof *positions);
  Ints first = load (positions), second = load (positions + LANES / 2);
  spot->x = every_other (first, second, 0);
  spot->y = every_other (first, second, 1);
}

/* Unless `anywhere`, a position that is far away or not finite is merely outside the source. */
HF_INLINE void
find_positions (const HfSampleJob *job, int x, int y, bool anywhere, Spot *spot)
{
  if (job->map) {
    look_up (job->map, x, y, spot);
    return;
  }
  Floats u, v;
  project (&job->projection, x, y, &u, &v);
  spot->x = floor_to_ints (anywhere ? clamp_floats (u, -HF_POSITION_LIMIT, HF_POSITION_LIMIT) : u);
  spot->y = floor_to_ints (anywhere ? clamp_floats (v, -HF_POSITION_LIMIT, HF_POSITION_LIMIT) : v);
  if (anywhere)
    spot->x = choose (u * 0.0f == v * 0.0f, spot->x, splat (HF_POSITION_NONE));
}

HF_INLINE Ints
first_tap (HfSampleMethod method, Ints coordinate)
{
  if (method == HF_SAMPLE_NEAREST)
    return (coordinate + HF_POSITION_ONE / 2) >> HF_POSITION_BITS;
  return (coordinate >> HF_POSITION_BITS) - (hf_sample_taps (method) / 2 - 1);
}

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
  int taps = hf_sample_taps (method),
      last_record = taps == record_taps (method, 0, channels) ? 0 : 4;
  int columns =
      last_record + hf_ceil_div (4 * record_lanes (taps - last_record, channels), channels);
  Ints x = first_tap (method, spot->x), y = first_tap (method, spot->y);
  spot->offsets = y * src->stride + x * channels;
  return !any_negative (x | y | (src->width - columns - x) | (src->height - taps - y));
}

/* Picks each row's record of one lane out of a window, which is quicker than gathering, where the
 * taps lie along a gentle slope from the first lane to the last. Returns whether they do. */
HF_INLINE bool
pick_records (const HfPlane *src, const Spot *spot, HfSampleMethod method, int channels,
              Ints records[])
{
  int taps = hf_sample_taps (method);
  int left = hf_sample_first (method, MIN (spot->x[0], spot->x[LANES - 1]));
  int top = hf_sample_first (method, MIN (spot->y[0], spot->y[LANES - 1]));
  int drop = hf_sample_first (method, MAX (spot->y[0], spot->y[LANES - 1])) - top;
  if (drop > MAX_DROP || (src->width - left) * channels < WINDOW_BYTES)
    return false;
  Ints bytes = (first_tap (method, spot->x) - left) * channels,
       rows = first_tap (method, spot->y) - top;
  if (any_negative (bytes | rows | (WINDOW_BYTES - taps * channels - bytes) | (drop - rows)))
    return false;

  Ints pattern = rearrange (bytes, BYTE / 4 * 4) + 0x03020100, picked[4];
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
    Quad within = BYTE % (int8_t) (4 * n), pair = within / 4 * 2 + within % 2;
    UNROLL
    for (int k = 0; k < n; k++)
      v[k] =
          rearrange (v[k], BYTE - within + (pair / size * 2 + within / 2 % 2) * size + pair % size);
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

/* The pairs of hf_sample_weight along one axis. */
HF_INLINE void
axis_weights (const HfSampler *sampler, HfSampleMethod method, Ints coordinate, Ints pairs[4])
{
  Ints phase = coordinate & (HF_POSITION_ONE - 1);
  if (method == HF_SAMPLE_BILINEAR) {
    Ints second = phase << (HF_WEIGHT_BITS - HF_POSITION_BITS);
    pairs[0] = (second << 16) + (1 << HF_WEIGHT_BITS) - second;
    return;
  }
  Ints offsets = phase * (int) (HF_PHASE_STRIDE * sizeof (int16_t));
  int n = record_lanes (hf_sample_taps (method), sizeof (int16_t));
  gather_records (sampler->phases, &offsets, n, pairs);
  transpose_records (pairs, n);
}

HF_INLINE Ints
sample_bilinear (const HfSampler *sampler, const Spot *spot, Source source, int channels)
{
  /* As hf_bilinear_weights: the lower row's pair, and the upper one's as what is left. */
  Ints across[4], phase_x = spot->x & (HF_POSITION_ONE - 1),
                  phase_y = spot->y & (HF_POSITION_ONE - 1);
  axis_weights (sampler, HF_SAMPLE_BILINEAR, spot->x, across);
  Ints corner = dot_pairs (splat (0), phase_x, phase_y) >> (2 * HF_POSITION_BITS - HF_WEIGHT_BITS);
  Ints lower = (corner << 16) + (phase_y << (HF_WEIGHT_BITS - HF_POSITION_BITS)) - corner;
  Ints weights[2] = { across[0] - lower, lower };

  Ints sums[HF_MAX_CHANNELS] = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    sums[c] = splat (1 << (HF_WEIGHT_BITS - 1));
  UNROLL
  for (int j = 0; j < 2; j++) {
    TapRow taps = fetch_row (sampler, spot, source, j, HF_SAMPLE_BILINEAR, channels);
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
sample_separable (const HfSampler *sampler, const Spot *spot, Source source, HfSampleMethod method,
                  int channels)
{
  Ints across[4], down[4], sums[HF_MAX_CHANNELS];
  axis_weights (sampler, method, spot->x, across);
  axis_weights (sampler, method, spot->y, down);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] = splat (HF_RESULT_HALF);

  for (int j = 0; j < hf_sample_taps (method); j++) {
    TapRow taps = fetch_row (sampler, spot, source, j, method, channels);
    Ints weight = (down[j / 2] >> j % 2 * 16) & 0xffff;
    UNROLL
    for (int c = 0; c < channels; c++) {
      Ints sum = splat (HF_BETWEEN_HALF);
      UNROLL
      for (int k = 0; k < hf_sample_taps (method) / 2; k++)
        sum = dot_pairs (sum, taps.pairs[k][c], across[k]);
      sums[c] = dot_pairs (sums[c], sum >> HF_BETWEEN_SHIFT, weight);
    }
  }
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] >>= HF_RESULT_SHIFT;
  return pack_pixels (sums);
}

HF_INLINE Ints
signed_half (Ints pairs, int half)
{
  return (half ? pairs : pairs << 16) >> 16;
}

/* As hf_sample_weighted. The sums of a row fit 32 bits, and doubles hold the totals exactly. */
static Ints
sample_weighted (const HfSampler *sampler, const Spot *spot, const Extended *extended)
{
  int taps = hf_sample_taps (sampler->method), alpha = sampler->alpha;
  Ints across[4], down[4];
  /* The tables of bicubic and Lanczos are laid out alike. */
  if (sampler->method == HF_SAMPLE_BILINEAR) {
    axis_weights (sampler, HF_SAMPLE_BILINEAR, spot->x, across);
    axis_weights (sampler, HF_SAMPLE_BILINEAR, spot->y, down);
  } else {
    axis_weights (sampler, HF_SAMPLE_LANCZOS, spot->x, across);
    axis_weights (sampler, HF_SAMPLE_LANCZOS, spot->y, down);
  }

  Doubles totals[HF_MAX_CHANNELS] = { 0 };
  for (int j = 0; j < taps; j++) {
    Ints sums[HF_MAX_CHANNELS] = { 0 };
    for (int i = 0; i < taps; i++) {
      Ints pixels = fetch_tap (sampler, extended, i, j);
      Ints weight = signed_half (across[i / 2], i % 2) * channel_of (pixels, alpha);
      UNROLL
      for (int c = 0; c < HF_MAX_CHANNELS; c++)
        sums[c] += weight * choose (splat (c) == alpha, splat (1), channel_of (pixels, c));
    }
    Doubles weight = __builtin_convertvector (signed_half (down[j / 2], j % 2), Doubles);
    UNROLL
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      totals[c] += weight * __builtin_convertvector (sums[c], Doubles);
  }

  Ints values[HF_MAX_CHANNELS];
  Floats opacity = __builtin_convertvector (totals[alpha], Floats);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values[c] = weighted_result (__builtin_convertvector (totals[c], Floats), opacity);
  values[alpha] = __builtin_convertvector (totals[alpha] / (1 << 2 * HF_WEIGHT_BITS) + 0.5, Ints);
  return choose (spot->x == HF_POSITION_NONE, border_color (sampler), pack_pixels (values));
}

HF_INLINE Ints
sample_spot (const HfSampler *sampler, const Spot *spot, Source source, HfSampleMethod method,
             int channels)
{
  if (method == HF_SAMPLE_NEAREST)
    return source.extended ? fetch_tap (sampler, source.extended, 0, 0)
           : source.picked ? source.picked[0]
                           : gather (sampler->src.data, spot->offsets);
  if (method == HF_SAMPLE_BILINEAR)
    return sample_bilinear (sampler, spot, source, channels);
  return sample_separable (sampler, spot, source, method, channels);
}

HF_INLINE bool
is_weighted (const HfSampler *sampler, HfSampleMethod method, int channels)
{
  return channels == HF_MAX_CHANNELS && method != HF_SAMPLE_NEAREST &&
         sampler->alpha != HF_NO_ALPHA;
}

/* Serves every spot. Its cost is in the fetches, so it takes all planes as four channels. */
static Ints
sample_anywhere (const HfSampleJob *job, int x, int y)
{
  const HfSampler *sampler = &job->sampler;
  Spot spot;
  Extended extended;
  Source source = { .extended = &extended };

  find_positions (job, x, y, true, &spot);
  bool meets_source = extend (sampler, &spot, &extended);
  if (is_weighted (sampler, sampler->method, sampler->src.channels))
    return sample_weighted (sampler, &spot, &extended);
  if (!meets_source)
    return border_color (sampler);
  if (sampler->method == HF_SAMPLE_NEAREST)
    return sample_spot (sampler, &spot, source, HF_SAMPLE_NEAREST, HF_MAX_CHANNELS);
  if (sampler->method == HF_SAMPLE_BILINEAR)
    return sample_spot (sampler, &spot, source, HF_SAMPLE_BILINEAR, HF_MAX_CHANNELS);
  if (sampler->method == HF_SAMPLE_BICUBIC)
    return sample_spot (sampler, &spot, source, HF_SAMPLE_BICUBIC, HF_MAX_CHANNELS);
  return sample_spot (sampler, &spot, source, HF_SAMPLE_LANCZOS, HF_MAX_CHANNELS);
}

HF_INLINE Ints
sample_inside (const HfSampler *sampler, const Spot *spot, HfSampleMethod method, int channels)
{
  Ints records[4];
  if (channels <= 2 && hf_sample_taps (method) * channels <= 4 &&
      pick_records (&sampler->src, spot, method, channels, records))
    return sample_spot (sampler, spot, (Source) { .picked = records }, method, channels);
  return sample_spot (sampler, spot, (Source) { 0 }, method, channels);
}

/* Up to RUN_SPOTS spots of one row. */
HF_INLINE void
sample_run (const HfSampleJob *job, const HfSampleJob *shared_job, int x, int y, int width,
            HfSampleMethod method, int channels)
{
  const HfPlane *src = &job->sampler.src;
  int n_spots = hf_ceil_div (width, LANES);
  Spot spots[RUN_SPOTS];
  bool inside[RUN_SPOTS];

  for (int i = 0; i < n_spots; i++) {
    find_positions (job, x + i * LANES, y, false, &spots[i]);
    inside[i] =
        locate (src, &spots[i], method, channels) && !is_weighted (&job->sampler, method, channels);
  }

  uint8_t *out = hf_plane_at (&job->dst, x, y);
  for (int i = 0; i < n_spots; i++, out += LANES * channels) {
    ptrdiff_t below =
        spots[i].offsets[0] + (ptrdiff_t) (ROWS_AHEAD + hf_sample_taps (method)) * src->stride;
    prefetch (src->data, below);
    if (channels <= 2)
      prefetch (src->data, below + WINDOW_BYTES);
    prefetch (out, job->dst.stride);
    Ints pixels = inside[i] ? sample_inside (&job->sampler, &spots[i], method, channels)
                            : sample_anywhere (shared_job, x + i * LANES, y);
    store_pixels (out, pixels, MIN (width - i * LANES, LANES), channels);
  }
}

HF_INLINE void
sample_tile (const HfSampleJob *shared_job, HfRect tile, HfSampleMethod method, int channels)
{
  const HfSampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  int right = tile.x + tile.width;
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < right; x += RUN_SPOTS * LANES)
      sample_run (&job, shared_job, x, y, MIN (right - x, RUN_SPOTS * LANES), method, channels);
}

/* Long rows stream best from memory, until they cross more source rows than the caches hold. */
static int
choose_tile_width (const HfSampleJob *job, int y)
{
  int n_spots = hf_ceil_div (job->dst.width, LANES), crossed = 0;
  for (int i = 0; i < n_spots; i++) {
    Spot spot;
    find_positions (job, i * LANES, y, true, &spot);
    Ints rows = spot.y >> HF_POSITION_BITS;
    crossed += hf_min (abs (rows[LANES - 1] - rows[0]), 2 * LANES);
  }
  return LANES * hf_ceil_div (n_spots, crossed / MAX_ROWS_CROSSED + 1);
}

void
LEVEL (sample) (const HfSampleJob *job, HfRows rows)
{
  if (last_lane_offset (&job->sampler.src) < 0) {
    hf_plain_sample (job, rows);
    return;
  }

  HfSampleMethod method = job->sampler.method;
  int channels = job->dst.channels;
  for (int y = rows.top; y < rows.bottom; y += TILE_HEIGHT) {
    int height = MIN (TILE_HEIGHT, rows.bottom - y),
        width = choose_tile_width (job, y + height / 2);
    for (int x = 0; x < job->dst.width; x += width) {
      HfRect tile = { x, y, MIN (width, job->dst.width - x), height };
      if (method == HF_SAMPLE_NEAREST)
        WITH_CHANNELS (channels, sample_tile, job, tile, HF_SAMPLE_NEAREST);
      else if (method == HF_SAMPLE_BILINEAR)
        WITH_CHANNELS (channels, sample_tile, job, tile, HF_SAMPLE_BILINEAR);
      else if (method == HF_SAMPLE_BICUBIC)
        WITH_CHANNELS (channels, sample_tile, job, tile, HF_SAMPLE_BICUBIC);
      else
        WITH_CHANNELS (channels, sample_tile, job, tile, HF_SAMPLE_LANCZOS);
    }
  }
}
