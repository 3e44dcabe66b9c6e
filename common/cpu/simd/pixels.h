/* Moving pixels between memory and vectors. In a vector a pixel has a lane to itself, with its
 * first channel in the lowest byte. `channels` should be a constant: every pattern then is one. */
#pragma once

#include "common/cpu/simd/vector.h"

/* Calls `function` with the number of channels as a constant last argument. */
#define WITH_CHANNELS(channels, function, ...)   \
  ((channels) == 1   ? function (__VA_ARGS__, 1) \
   : (channels) == 2 ? function (__VA_ARGS__, 2) \
   : (channels) == 3 ? function (__VA_ARGS__, 3) \
                     : function (__VA_ARGS__, 4))

HF_INLINE Ints
channel_of (Ints pixels, int channel)
{
  return (Ints) ((Uints) pixels >> 8 * channel) & 0xff;
}

/* Bytes 0 and 2 of each lane, or 1 and 3, as a pair for dot_pairs. */
HF_INLINE Ints
byte_pairs (Ints v, int first)
{
  return (Ints) (first ? (Words) v >> 8 : (Words) v & 0xff);
}

/* Pixels from their channels, each held between 0 and 255. */
HF_INLINE Ints
pack_pixels (const Ints values[HF_MAX_CHANNELS])
{
  return shuffle_quads (pack_quads (values), BYTE % 4 * 4 + BYTE / 4);
}

/* The lanes of four vectors in a row, each held between 0 and 255. */
HF_INLINE Ints
pack_bytes (const Ints v[4])
{
  return permute (pack_quads (v), LANE % QUADS * 4 + LANE / QUADS);
}

/* As hf_weighted_result. */
HF_INLINE Ints
weighted_result (Floats color_sum, Floats alpha_sum)
{
  return to_ints (clamp_floats (color_sum / alpha_sum + 0.5f, 0.0f, 255.0f)) & (alpha_sum > 0.0f);
}

/* `count` pixels, from 1 to LANES. Channels that they lack are zero. */
HF_INLINE Ints
load_pixels (const uint8_t *address, int count, int channels)
{
  Ints v = count == LANES ? load_part (address, LANES * channels)
                          : load_part (address, count * channels);
  if (channels == 4)
    return v;
  v = permute (v, LANE / 4 * channels + LANE % 4);
  int8_t size = channels;
  return shuffle_quads (v, (BYTE / 4 * size + BYTE % 4) | (BYTE % 4 >= size));
}

HF_INLINE void
store_pixels (uint8_t *address, Ints v, int count, int channels)
{
  if (channels < 4) {
    int8_t size = channels;
    v = shuffle_quads (v, BYTE / size * 4 + BYTE % size);
    v = permute (v, LANE / channels * 4 + LANE % channels);
  }
  if (count == LANES)
    store_part (address, v, LANES * channels);
  else
    store_part (address, v, count * channels);
}

/* Pixels of up to eight bytes, of which the first four are in `low`. */
typedef struct {
  Ints low, high;
} Pixels;

/* As load_pixels, for 1, 2, 3, 4 or 8 bytes. `size` need not be a constant. */
HF_INLINE Pixels
load_sized (const uint8_t *address, int count, int size)
{
  if (size < 8)
    return (Pixels) { .low = WITH_CHANNELS (size, load_pixels, address, count) };

  Ints first = load_pixels (address, hf_min (2 * count, LANES), 4);
  Ints second =
      2 * count > LANES ? load_pixels (address + VECTOR_BYTES, 2 * count - LANES, 4) : first;
  return (Pixels) { every_other (first, second, 0), every_other (first, second, 1) };
}

HF_INLINE void
store_sized (uint8_t *address, Pixels pixels, int count, int size)
{
  if (size < 8) {
    WITH_CHANNELS (size, store_pixels, address, pixels.low, count);
    return;
  }
  UNROLL
  for (int half = 0; half < 2; half++) {
    if (2 * count <= half * LANES)
      break;
    Ints lanes = LANE / 2 + half * (LANES / 2);
    store_pixels (address + half * VECTOR_BYTES,
                  choose (LANE % 2 == 0, permute (pixels.low, lanes), permute (pixels.high, lanes)),
                  hf_min (2 * count - half * LANES, LANES), 4);
  }
}

/* The levels of two words in each lane. */
HF_INLINE Words
words_to_levels (const HfPlane *plane, Ints words)
{
  return ((Words) words >> plane->shift) & (uint16_t) hf_plane_max_level (plane);
}

/* The lanes of two vectors in a row as a plane's words, each held within its levels. */
HF_INLINE Ints
pack_words (const HfPlane *plane, Ints a, Ints b)
{
  Native words =
      INTRINSIC (min_epu16) (INTRINSIC (packus_epi32) ((Native) a, (Native) b),
                             INTRINSIC (set1_epi16) ((short) hf_plane_max_level (plane)));
  Ints within = LANE % (LANES / 2);
  return permute ((Ints) ((Words) words << plane->shift),
                  within / 2 * 4 + within % 2 + LANE / (LANES / 2) * 2);
}

/* Puts `size` bytes from an address in each of the places that `size` divides a piece into. Loads
 * and blends take less time than the gather instructions do on AMD's processors, and on Intel's
 * since their microcode was hardened. */
HF_INLINE __m256i
gather_piece (const uint8_t *const addresses[], int size)
{
  if (size == 16)
    return _mm256_loadu2_m128i ((const __m128i_u *) addresses[1], (const __m128i_u *) addresses[0]);

  __m256i v[8];
  int count = 32 / size;
  UNROLL
  for (int i = 0; i < count; i++)
    v[i] = size == 8 ? _mm256_broadcastq_epi64 (_mm_loadu_si64 (addresses[i]))
                     : _mm256_broadcastd_epi32 (_mm_loadu_si32 (addresses[i]));
  if (size == 4) {
    UNROLL
    for (int i = 0; i < 4; i++)
      v[i] = _mm256_blend_epi32 (v[2 * i], v[2 * i + 1], 0xaa);
  }
  return _mm256_blend_epi32 (_mm256_blend_epi32 (v[0], v[1], 0xcc),
                             _mm256_blend_epi32 (v[2], v[3], 0xcc), 0xf0);
}

/* Reads a record of `n` lanes (1, 2 or 4) at each offset. The records for the lanes of one quad lie
 * in that quad of the `n` vectors, in order. */
HF_INLINE void
gather_records (const void *base, const Ints *offsets, int n, Ints records[])
{
  /* Hides where the offsets came from, or the compiler would take them out of a register one by
   * one, which is slower than loading them. */
  const uint32_t *each = (const uint32_t *) offsets;
  __asm__ ("" : "+r"(each) : "m"(*offsets));

  if (n != 1 && n != 2 && n != 4)
    __builtin_unreachable ();
  int per_quad = 4 / n;
  UNROLL
  for (int k = 0; k < n; k++) {
    __m256i pieces[QUADS / 2];
    UNROLL
    for (int p = 0; p < QUADS / 2; p++) {
      const uint8_t *addresses[8] = { NULL };
      UNROLL
      for (int i = 0; i < 2 * per_quad; i++)
        addresses[i] =
            (const uint8_t *) base + each[8 * p + i / per_quad * 4 + k * per_quad + i % per_quad];
      pieces[p] = gather_piece (addresses, 4 * n);
    }
    records[k] = join_pieces (pieces);
  }
}

/* Turns such records into vectors of their first lanes, their second lanes, and so on. */
HF_INLINE void
transpose_records (Ints v[], int n)
{
  UNROLL
  for (int round = 1; round < n; round *= 2) {
    Ints mixed[4];
    UNROLL
    for (int i = 0; i < n / 2; i++) {
      mixed[i] = even_of_quads (v[2 * i], v[2 * i + 1]);
      mixed[n / 2 + i] = odd_of_quads (v[2 * i], v[2 * i + 1]);
    }
    UNROLL
    for (int i = 0; i < n; i++)
      v[i] = mixed[i];
  }
}

HF_INLINE Ints
gather (const void *base, Ints offsets)
{
  Ints v;
  gather_records (base, &offsets, 1, &v);
  return v;
}

/* The last offset in a plane from which a whole lane can be read; negative if there is none. */
HF_INLINE int32_t
last_lane_offset (const HfPlane *plane)
{
  return (plane->height - 1) * plane->stride + plane->width * hf_plane_pixel_size (plane) - 4;
}

/* A plane of less than four bytes must be left to plain C. */
HF_INLINE bool
can_gather (const HfPlane *plane)
{
  return !plane->data || last_lane_offset (plane) >= 0;
}

/* The pixels at byte offsets in a plane of at least four bytes. Channels that they lack are
 * undefined. */
HF_INLINE Ints
gather_pixels (const HfPlane *plane, Ints offsets, int channels)
{
  if (channels == 4)
    return gather (plane->data, offsets);
  Ints held = min_ints (offsets, splat (last_lane_offset (plane)));
  return (Ints) ((Uints) gather (plane->data, held) >> (Uints) (offsets - held) * 8);
}

HF_INLINE void
gather_channels (const HfPlane *plane, Ints offsets, int channels, Floats values[])
{
  Ints pixels = gather_pixels (plane, offsets, channels);
  UNROLL
  for (int c = 0; c < channels; c++)
    values[c] = to_floats (channel_of (pixels, c));
}

HF_INLINE Floats
gather_floats (const void *base, Ints offsets)
{
  return (Floats) gather (base, offsets);
}

HF_INLINE void
gather_float_pairs (const void *base, Ints offsets, Floats pair[2])
{
  Ints records[2];
  gather_records (base, &offsets, 2, records);
  transpose_records (records, 2);
  pair[0] = (Floats) records[0];
  pair[1] = (Floats) records[1];
}

/* As gather_channels, for the levels of a plane of words. */
HF_INLINE void
gather_words (const HfPlane *plane, Ints offsets, int channels, Floats values[])
{
  UNROLL
  for (int c = 0; c < channels; c += 2) {
    Uints levels = (Uints) words_to_levels (
        plane, gather_pixels (plane, offsets + 2 * c, channels == 1 ? 2 : 4));
    values[c] = to_floats ((Ints) (levels & 0xffff));
    if (channels > 1)
      values[c + 1] = to_floats ((Ints) (levels >> 16));
  }
}
