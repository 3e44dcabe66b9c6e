/* A check for each primitive of prelude.h and ampere.h that vendors spell differently:
 *
 *   SAME (primitive, arguments...)       the call gives the same on the GPU as on the host
 *   GIVES (primitive, on GPU, on host)   the two expressions are equal; for what the host lacks
 *
 * They may use the thread's random words `a`, `b` and `c`, its number `thread`, and all threads'
 * `inputs`. Arguments must lie in the range that the primitive is defined for. */
#pragma once

#include "hip/kernels/prelude.h"

#include "hip/probe/answers.h"

/* clang-format off */
#define HF_PORTABLE_CHECKS(SAME, GIVES) \
  GIVES (block_index, block_index ().z, HF_PROBE_BLOCKS_Z - 1) \
  GIVES (thread_index, thread_index (), thread) \
  GIVES (shared_memory, through_shared_memory (a, thread), a) \
  GIVES (shared_at, (shared_at<uint32_t> (shared_address (4 * thread))), a) \
  GIVES (barrier, through_shared_memory (b, opposite (thread)), inputs[opposite (thread)].words[1]) \
  GIVES (in_device_memory, *in_device_memory ((const uint8_t *) &inputs[thread]), a & 255) \
  SAME (opaque, a) \
  SAME (pick_bytes, a, b, 7, 0, 5, 2) \
  SAME (pick_bytes, a, b, c & 7, c >> 8 & 7, c >> 16 & 7, c >> 24 & 7) \
  SAME (extract_byte, a, c % 4) \
  SAME (spread_bytes, a, c % 4, c / 4 % 4) \
  SAME (reorder_bytes, a, c & 0x03030303) \
  SAME (shift_bytes, a, b, c) \
  SAME (dot_pairs, a, b | 0x00010001, (int16_t) c) \
  SAME (dot_pair_bytes, a, b, 0, (int16_t) c) \
  SAME (dot_pair_bytes, a, b, 1, (int16_t) c) \
  SAME (dot_bytes, a, b, (int32_t) c >> 1) \
  SAME (dot_unsigned_bytes, a, b, c) \
  SAME (multiply_24, a >> 8, b >> 8) \
  SAME (multiply_signed_24, (int32_t) a >> 8, (int8_t) b) \
  SAME (scale_halves, a & 0x00ff00ff, b & 127, c & 0x7fff7fff) \
  SAME (pack_clamped, sums_around_bytes (inputs[thread]).at) \
  SAME (byte_to_float, a, c % 4) \
  SAME (convert_byte, a, c % 4) \
  SAME (byte_difference, a, c % 4, b, c / 4 % 4) \
  SAME (reciprocal, ordinary_float (a, c)) \
  SAME (floor_to_int, ordinary_float (a, c))

#define HF_AMPERE_CHECKS(SAME, GIVES) \
  GIVES (start_copy, through_copy (inputs, thread, false), a) \
  GIVES (start_word_copy, through_copy (inputs, thread, true), a) \
  HF_PRODUCT_CHECKS (GIVES, int8_t, int8_t) \
  HF_PRODUCT_CHECKS (GIVES, int8_t, uint8_t) \
  HF_PRODUCT_CHECKS (GIVES, uint8_t, int8_t) \
  HF_PRODUCT_CHECKS (GIVES, uint8_t, uint8_t)

#define HF_PRODUCT_CHECKS(GIVES, A, B) \
  GIVES (multiply_add, (product<A, B, 16> (inputs[thread])), (plain_product<A, B, 16> (inputs, thread))) \
  GIVES (multiply_add, (product<A, B, 32> (inputs[thread])), (plain_product<A, B, 32> (inputs, thread)))
/* clang-format on */

/* Begins a function that makes checks for one thread. */
#define HF_BEGIN_CHECKS(args, thread)                                                 \
  const HfProbeInput *inputs = (args).inputs;                                         \
  [[maybe_unused]] uint32_t a = inputs[thread].words[0], b = inputs[thread].words[1], \
                            c = inputs[thread].words[2];                              \
  HfProbeRow *row = (args).rows

#define HF_KEEP(value) (row++)->words[thread] = bits_of (value);
#define HF_KEEP_CALL(primitive, ...) HF_KEEP (primitive (__VA_ARGS__))
#define HF_KEEP_ON_GPU(primitive, on_gpu, on_host) HF_KEEP (on_gpu)
#define HF_KEEP_ON_HOST(primitive, on_gpu, on_host) HF_KEEP (on_host)

template <typename Integer>
HF_INLINE uint32_t
bits_of (Integer value)
{
  return value;
}

HF_INLINE uint32_t
bits_of (float value)
{
  return __builtin_bit_cast (uint32_t, value);
}

/* With the sign and the digits of one word, and between 2^-8 and 2^24 by the other. */
HF_INLINE float
ordinary_float (uint32_t digits, uint32_t size)
{
  constexpr uint32_t SIGN_AND_DIGITS = 0x807fffff, EXPONENT_OF_ONE = 127, EXPONENT_SHIFT = 23;
  return __builtin_bit_cast (float, (digits & SIGN_AND_DIGITS) | (EXPONENT_OF_ONE - 8 + size % 32)
                                                                     << EXPONENT_SHIFT);
}

struct FourSums {
  int32_t at[4];
};

/* From -512 to 511, and fresh from a shift as a filter's are, which a compiler may fuse. */
HF_INLINE FourSums
sums_around_bytes (const HfProbeInput &input)
{
  FourSums sums;
  for (int i = 0; i < 4; i++)
    sums.at[i] = (int32_t) input.words[i] >> 22;
  return sums;
}

HF_INLINE int
opposite (int thread)
{
  return HF_PROBE_THREADS - 1 - thread;
}

/* Each thread gives a value, and gets that of the thread `from`. */
HF_INLINE uint32_t
through_shared_memory (uint32_t value, int from)
{
  uint32_t *values = (uint32_t *) shared_memory ();
  values[thread_index ()] = value;
  barrier ();
  value = values[from];
  barrier ();
  return value;
}

/* The factors that a thread holds, as ampere.h lays them out. */
HF_INLINE uint32_t
left_factor (const HfProbeInput &input, int word)
{
  return input.words[word];
}

HF_INLINE uint32_t
right_factor (const HfProbeInput &input, int word)
{
  return input.words[word] ^ input.words[word + 2];
}

/* One word that depends on all four sums and on their order. */
HF_INLINE uint32_t
digest (const int32_t sums[4])
{
  return ((sums[0] * 31u + sums[1]) * 31u + sums[2]) * 31u + sums[3];
}

/* A thread's part of its wave's product, added to its own number. */
template <typename A, typename B, int K>
HF_INLINE uint32_t
plain_product (const HfProbeInput *inputs, int thread)
{
  const HfProbeInput *wave = inputs + thread / 32 * 32;
  int g = thread % 32 / 4, t = thread % 4;
  int32_t sums[4] = { thread, thread, thread, thread };

  for (int i = 0; i < 4; i++)
    for (int k = 0; k < K; k++) {
      int holder = k % 16 / 4, shift = k % 4 * 8, column = 2 * t + i % 2;
      sums[i] += (A) (left_factor (wave[4 * g + holder], i / 2 + k / 16 * 2) >> shift) *
                 (B) (right_factor (wave[4 * column + holder], k / 16) >> shift);
    }
  return digest (sums);
}

HF_INLINE bool
is_last_block ()
{
  Block block = block_index ();
  return block.x == HF_PROBE_BLOCKS_X - 1 && block.y == HF_PROBE_BLOCKS_Y - 1 &&
         block.z == HF_PROBE_BLOCKS_Z - 1;
}
