/* A pixel from the square of taps around its position, as pixel/resample.h defines it. CHANNELS
 * counts a pixel's bytes, and DEEP says that two make a sample. */
#pragma once

#include "hip/kernels/taps.h"

#include "common/pixel/resample.h"

template <HfResampleMethod METHOD>
constexpr int taps_of = METHOD == HF_RESAMPLE_NEAREST ? 1 : 2 * METHOD;

template <int CHANNELS>
HF_INLINE uint32_t
mix_bytes (const Run<CHANNELS, 2> runs[2], HfPosition position)
{
  constexpr int HALF = 1 << (HF_WEIGHT_BITS - 1), TO_TOP = 16 - HF_WEIGHT_BITS;
  constexpr uint32_t SCALE = 1 << (HF_WEIGHT_BITS - HF_POSITION_BITS), TO_RIGHT = 0xffff;
  int32_t phase_x = hf_resample_phase (position.x), phase_y = hf_resample_phase (position.y);
  int32_t weights[4], sums[HF_MAX_CHANNELS] = { HALF, HALF, HALF, HALF };

  /* Adding a multiple of TO_RIGHT to a pair moves that much weight from its first tap to its
   * second. */
  hf_bilinear_weights (phase_x, phase_y, weights);
  uint32_t bottom = weights[3] * TO_RIGHT + phase_y * SCALE;
  uint32_t top = phase_x * (SCALE * TO_RIGHT) + (1 << HF_WEIGHT_BITS) - bottom;
  add_run (runs[0], &top, sums);
  add_run (runs[1], &bottom, sums);

  if (CHANNELS == 1)
    return sums[0] >> HF_WEIGHT_BITS;
  return pick_bytes (pick_bytes (sums[0], sums[1], 1, 2, 5, 6) << TO_TOP,
                     pick_bytes (sums[2], sums[3], 1, 2, 5, 6) << TO_TOP, 1, 3, 5, 7);
}

/* A narrow separable filter over a square of taps. */
template <int CHANNELS, int TAPS>
HF_INLINE uint32_t
filter_bytes (const Run<CHANNELS, TAPS> runs[TAPS], const uint32_t *across, const int32_t *down)
{
  int32_t sums[HF_MAX_CHANNELS] = { HF_RESULT_HALF, HF_RESULT_HALF, HF_RESULT_HALF,
                                    HF_RESULT_HALF };
  HF_UNROLL
  for (int j = 0; j < TAPS; j++) {
    int32_t row[HF_MAX_CHANNELS] = { HF_BETWEEN_HALF, HF_BETWEEN_HALF, HF_BETWEEN_HALF,
                                     HF_BETWEEN_HALF };
    add_run (runs[j], across, row);
    for (int c = 0; c < CHANNELS; c++)
      sums[c] += multiply_signed_24 (down[j], row[c] >> HF_BETWEEN_SHIFT);
  }
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] >>= HF_RESULT_SHIFT;
  return pack_clamped (sums);
}

template <int CHANNELS>
HF_INLINE Pixel<CHANNELS>
mix_levels (const HfPlane &src, const Run<CHANNELS, 2> runs[2], HfPosition position)
{
  Pixel<CHANNELS> pixel = 0;
  int32_t weights[4];
  hf_bilinear_weights (hf_resample_phase (position.x), hf_resample_phase (position.y), weights);
  for (int c = 0; c < CHANNELS / 2; c++) {
    int32_t sum = 1 << (HF_WEIGHT_BITS - 1);
    for (int i = 0; i < 4; i++)
      sum += multiply_signed_24 (weights[i],
                                 unpack_level (src, runs[i / 2].word, i % 2 * CHANNELS / 2 + c));
    pixel |= (Pixel<CHANNELS>) (sum >> HF_WEIGHT_BITS) << 16 * c;
  }
  return pixel << src.shift;
}

HF_INLINE int32_t
weight_in_pairs (const uint32_t *pairs, int tap)
{
  return (int16_t) (pairs[tap / 2] >> 16 * (tap % 2));
}

template <int CHANNELS, int TAPS>
HF_INLINE Pixel<CHANNELS>
filter_levels (const HfPlane &src, const Run<CHANNELS, TAPS> runs[TAPS], const uint32_t *across,
               const int32_t *down)
{
  Pixel<CHANNELS> pixel = 0;
  HF_UNROLL
  for (int c = 0; c < CHANNELS / 2; c++) {
    int32_t sum = 0;
    HF_UNROLL
    for (int j = 0; j < TAPS; j++) {
      int32_t row = 0;
      for (int i = 0; i < TAPS; i++)
        row += multiply_signed_24 (weight_in_pairs (across, i),
                                   unpack_level (src, runs[j].word, i * CHANNELS / 2 + c));
      sum += multiply_signed_24 (down[j], hf_round_away (row, hf_between_shift (src.depth)));
    }
    pixel |= (Pixel<CHANNELS>) hf_filter_level (sum, src.depth) << 16 * c;
  }
  return pixel << src.shift;
}

/* Those across come in pairs. */
template <int TAPS>
HF_INLINE void
find_weights (const HfSampler &sampler, HfPosition position, uint32_t across[TAPS / 2],
              int32_t down[TAPS])
{
  if constexpr (TAPS == 2) {
    across[0] = pair_of (hf_resample_weight (&sampler, HF_RESAMPLE_BILINEAR, position.x, 0),
                         hf_resample_weight (&sampler, HF_RESAMPLE_BILINEAR, position.x, 1));
    for (int i = 0; i < TAPS; i++)
      down[i] = hf_resample_weight (&sampler, HF_RESAMPLE_BILINEAR, position.y, i);
  } else if constexpr (TAPS == 4) {
    int32_t weights[4];
    hf_bicubic_weights (hf_resample_phase (position.x), weights);
    hf_bicubic_weights (hf_resample_phase (position.y), down);
    across[0] = pair_of (weights[0], weights[1]);
    across[1] = pair_of (weights[2], weights[3]);
  } else {
    const Vector<4> *phases = (const Vector<4> *) sampler.phases;
    Vector<4> x = phases[hf_resample_phase (position.x)],
              y = phases[hf_resample_phase (position.y)];
    for (int i = 0; i < TAPS; i++) {
      across[i / 2] = x.word[i / 2];
      down[i] = weight_in_pairs (y.word, i);
    }
  }
}

/* As hf_resample_weighted. A row's sums still fit 32 bits. */
template <int TAPS>
HF_INLINE uint32_t
filter_weighted (const Run<4, TAPS> runs[TAPS], int alpha, const uint32_t *across,
                 const int32_t *down)
{
  int64_t sums[HF_MAX_CHANNELS] = {}; /* with alpha last */
  int turn = alpha == 0;

  HF_UNROLL
  for (int j = 0; j < TAPS; j++) {
    int32_t row[HF_MAX_CHANNELS] = {};
    HF_UNROLL
    for (int i = 0; i < TAPS; i++) {
      uint32_t pixel = shift_bytes (runs[j].word[i], runs[j].word[i], turn);
      int32_t weight = multiply_signed_24 (weight_in_pairs (across, i), extract_byte (pixel, 3));
      for (int c = 0; c < HF_MAX_CHANNELS; c++)
        row[c] += c < 3 ? multiply_signed_24 (weight, extract_byte (pixel, c)) : weight;
    }
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      sums[c] += (int64_t) row[c] * down[j];
  }

  uint32_t pixel = (uint32_t) hf_resample_alpha (sums[3]) << 24;
  for (int c = 0; c < 3; c++)
    pixel |= hf_weighted_result (sums[c], sums[3]) << 8 * c;
  return shift_bytes (pixel, pixel, -turn);
}

template <bool DEEP, bool WEIGHTED = false, int CHANNELS, int TAPS>
HF_INLINE Pixel<CHANNELS>
interpolate (const HfSampler &sampler, const Run<CHANNELS, TAPS> runs[TAPS], HfPosition position)
{
  if constexpr (TAPS == 1) {
    return (Pixel<CHANNELS>) ((uint64_t) runs[0].word[1] << 32 | runs[0].word[0]);
  } else if constexpr (TAPS == 2 && DEEP) {
    return mix_levels (sampler.src, runs, position);
  } else if constexpr (TAPS == 2 && !WEIGHTED) {
    return mix_bytes (runs, position);
  } else {
    uint32_t across[TAPS / 2];
    int32_t down[TAPS];
    find_weights<TAPS> (sampler, position, across, down);
    if constexpr (WEIGHTED)
      return filter_weighted (runs, sampler.alpha, across, down);
    else if constexpr (DEEP)
      return filter_levels (sampler.src, runs, across, down);
    else
      return filter_bytes (runs, across, down);
  }
}

/* The square of taps from an inner column and row. */
template <int CHANNELS, int TAPS>
HF_INLINE void
load_taps (const HfPlane &src, uint32_t x, uint32_t y, Run<CHANNELS, TAPS> runs[TAPS])
{
  constexpr int LOADS = (CHANNELS * TAPS + (CHANNELS >= 4 ? 0 : 3) + 3) / 4;
  uint32_t lead = CHANNELS >= 4 ? 0 : (uintptr_t) src.data % 4, pitch = (uint32_t) src.stride / 4;
  uint32_t byte = x * CHANNELS + lead,
           first = y * pitch + (CHANNELS >= 4 ? x * (CHANNELS / 4) : byte / 4);

  HF_UNROLL
  for (int j = 0; j < TAPS; j++) {
    const uint32_t *row = (const uint32_t *) (src.data - lead) + (first + j * pitch);
    uint32_t words[LOADS + 1] = {};
    for (int i = 0; i < LOADS; i++)
      words[i] = row[i];
    runs[j] = {};
    for (int i = 0; i < Run<CHANNELS, TAPS>::WORDS; i++)
      runs[j].word[i] = CHANNELS >= 4 ? words[i] : shift_bytes (words[i], words[i + 1], byte);
  }
}

/* Whether no tap, of any method, reaches the picture. */
HF_INLINE bool
is_far_outside (const HfPlane &src, HfPosition position)
{
  constexpr int REACH = HF_RESAMPLE_MAX_TAPS / 2;
  int32_t x = position.x >> HF_POSITION_BITS, y = position.y >> HF_POSITION_BITS;
  return x < -REACH || y < -REACH || x >= src.width + REACH || y >= src.height + REACH;
}

template <int CHANNELS>
HF_INLINE Pixel<CHANNELS>
load_aligned_pixel (const uint8_t *address)
{
  if constexpr (CHANNELS == 8)
    return ((const uint32_t *) address)[0] | (uint64_t) ((const uint32_t *) address)[1] << 32;
  return CHANNELS == 4   ? *(const uint32_t *) address
         : CHANNELS == 2 ? *(const uint16_t *) address
                         : load_pixel<CHANNELS> (address);
}

/* Gathers the taps one by one, through the border. */
template <HfResampleMethod METHOD, bool DEEP, int CHANNELS, bool WEIGHTED = false>
HF_INLINE Pixel<CHANNELS>
resample_anywhere (const HfSampler &sampler, HfPosition position)
{
  constexpr int TAPS = taps_of<METHOD>;
  Pixel<CHANNELS> outside = load_pixel<CHANNELS> (sampler.border_color.channel);
  if (position.x == HF_POSITION_NONE)
    return outside;
  if (sampler.border == HF_BORDER_CONSTANT && is_far_outside (sampler.src, position))
    return WEIGHTED && (outside >> 8 * sampler.alpha & 255) == 0 ? 0 : outside;

  int32_t columns[TAPS], rows[TAPS];
  HF_UNROLL
  for (int i = 0; i < TAPS; i++) {
    columns[i] =
        hf_border_x (sampler.border, hf_resample_first (METHOD, position.x) + i, sampler.src.width);
    rows[i] = hf_border_y (sampler.border, hf_resample_first (METHOD, position.y) + i,
                           sampler.src.height);
  }

  Run<CHANNELS, TAPS> runs[TAPS] = {};
  HF_UNROLL
  for (int tap = 0; tap < TAPS * TAPS; tap++) {
    int32_t column = columns[tap % TAPS], row = rows[tap / TAPS];
    auto inside = load_aligned_pixel<CHANNELS> (
        sampler.src.data +
        (uint32_t) (hf_max (row, 0) * sampler.src.stride + hf_max (column, 0) * CHANNELS));
    int byte = tap % TAPS * CHANNELS;
    uint64_t placed = (uint64_t) ((column | row) < 0 ? outside : inside) << 8 * (byte % 4);
    runs[tap / TAPS].word[byte / 4] |= (uint32_t) placed;
    runs[tap / TAPS].word[byte / 4 + 1] |= (uint32_t) (placed >> 32);
  }
  return interpolate<DEEP, WEIGHTED> (sampler, runs, position);
}
