/* The vectors that this folder is written in, and the operations on them that C's operators lack.
 * The folder is compiled once for each level: avx2.h and avx512.h hold what differs. A comparison
 * gives Ints that are all ones where it holds. A quad is 16 bytes of a vector. */
#pragma once

#include "common/pixel/plane.h"

#include <immintrin.h>
#include <string.h>

/* A window is the most bytes among which one instruction can pick freely. */
#ifdef __AVX512VBMI__
#define LEVEL(name) hf_avx512_##name
#define INTRINSIC(name) _mm512_##name
typedef __m512i Native;
enum {
  VECTOR_BYTES = 64,
  WINDOW_BYTES = 64,
};
#else
#define LEVEL(name) hf_avx2_##name
#define INTRINSIC(name) _mm256_##name
typedef __m256i Native;
enum {
  VECTOR_BYTES = 32,
  WINDOW_BYTES = 16,
};
#endif

/* Loops over registers have to be unrolled whatever their size. */
#ifndef UNROLL
#define UNROLL _Pragma ("GCC unroll 16")
#endif

/* Marks a routine that is too large to copy into each of its callers. */
#define OUT_OF_LINE static __attribute__ ((noinline, unused))

#define ZERO_TO_15 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

enum {
  LANES = VECTOR_BYTES / 4,
  QUADS = VECTOR_BYTES / 16,
  WINDOWS = VECTOR_BYTES / WINDOW_BYTES,
  CACHE_LINE = 64,
  NO_BYTE = 0x80, /* in a pattern, gives zero */
  /* dot_pairs takes signed words, so this is subtracted from samples that are words. Weights add up
   * to one, so it comes out of a filter unchanged. */
  WORD_BIAS = 1 << 15,
};

typedef int32_t Ints __attribute__ ((vector_size (VECTOR_BYTES), may_alias));
typedef uint32_t Uints __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint16_t Words __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int8_t Bytes __attribute__ ((vector_size (VECTOR_BYTES)));
typedef float Floats __attribute__ ((vector_size (VECTOR_BYTES)));

HF_INLINE Ints
load (const void *address)
{
  Ints v;
  memcpy (&v, address, sizeof v);
  return v;
}

HF_INLINE void
store (void *address, Ints v)
{
  memcpy (address, &v, sizeof v);
}

/* The address may lie outside any object. */
HF_INLINE void
prefetch (const void *base, ptrdiff_t offset)
{
  __builtin_prefetch ((const void *) ((uintptr_t) base + offset), 0, 2);
}

HF_INLINE Ints
splat (int32_t value)
{
  return (Ints) INTRINSIC (set1_epi32) (value);
}

HF_INLINE Floats
splat_float (float value)
{
  return INTRINSIC (set1_ps) (value);
}

HF_INLINE Floats
to_floats (Ints v)
{
  return __builtin_convertvector (v, Floats);
}

/* Rounds towards zero. What does not fit gives INT32_MIN. */
HF_INLINE Ints
to_ints (Floats v)
{
  return (Ints) INTRINSIC (cvttps_epi32) (v);
}

HF_INLINE Ints
min_ints (Ints a, Ints b)
{
  return (Ints) INTRINSIC (min_epi32) ((Native) a, (Native) b);
}

HF_INLINE Ints
max_ints (Ints a, Ints b)
{
  return (Ints) INTRINSIC (max_epi32) ((Native) a, (Native) b);
}

/* As a < b ? a : b, NaN included. */
HF_INLINE Floats
min_floats (Floats a, Floats b)
{
  return INTRINSIC (min_ps) (a, b);
}

HF_INLINE Floats
max_floats (Floats a, Floats b)
{
  return INTRINSIC (max_ps) (a, b);
}

HF_INLINE Ints
bits_of_floats (Floats v)
{
  return (Ints) v;
}

HF_INLINE Floats
floats_of_bits (Ints v)
{
  return (Floats) v;
}

HF_INLINE Floats
abs_floats (Floats v)
{
  return (Floats) ((Ints) v & INT32_MAX);
}

HF_INLINE Floats
invert_floats (Floats v)
{
  return 1.0f / v;
}

HF_INLINE Ints
shift_left (Ints v, int bits)
{
  return (Ints) ((Uints) v << bits);
}

/* NaN gives `low`. */
HF_INLINE Floats
clamp_floats (Floats v, float low, float high)
{
  return min_floats (INTRINSIC (max_ps) (v, splat_float (low)), splat_float (high));
}

HF_INLINE Floats
fma_floats (Floats a, Floats b, Floats c)
{
  return INTRINSIC (fmadd_ps) (a, b, c);
}

HF_INLINE Floats
scale_shift (Floats v, float scale, float shift)
{
  return fma_floats (v, splat_float (scale), splat_float (shift));
}

HF_INLINE Ints
choose (Ints condition, Ints yes, Ints no)
{
  return (condition & yes) | (~condition & no);
}

HF_INLINE Floats
choose_floats (Ints condition, Floats yes, Floats no)
{
  return (Floats) choose (condition, (Ints) yes, (Ints) no);
}

/* Each byte of `pattern` numbers a byte of its own quad, or is negative for zero. */
HF_INLINE Ints
shuffle_quads (Ints v, Bytes pattern)
{
  return (Ints) INTRINSIC (shuffle_epi8) ((Native) v, (Native) pattern);
}

/* For each word, the two products of its unsigned bytes in `a` and its signed ones in `b`, added.
 */
HF_INLINE Words
dot_bytes (Ints a, Words b)
{
  return (Words) INTRINSIC (maddubs_epi16) ((Native) a, (Native) b);
}

/* Shifts signed words right, rounding halves up. */
HF_INLINE Ints
round_words (Words v, int shift)
{
  return (Ints) INTRINSIC (mulhrs_epi16) ((Native) v,
                                          INTRINSIC (set1_epi16) ((short) (1 << (15 - shift))));
}

/* In each quad, lanes 0 and 2 of `a` and then of `b`. */
HF_INLINE Ints
even_of_quads (Ints a, Ints b)
{
  return (Ints) INTRINSIC (shuffle_ps) ((Floats) a, (Floats) b, _MM_SHUFFLE (2, 0, 2, 0));
}

HF_INLINE Ints
odd_of_quads (Ints a, Ints b)
{
  return (Ints) INTRINSIC (shuffle_ps) ((Floats) a, (Floats) b, _MM_SHUFFLE (3, 1, 3, 1));
}

/* In each quad, the units of `size` bytes (1, 2, 4 or 8) of the lower or upper halves, in turn. */
HF_INLINE Ints
interleave_quads (Ints a, Ints b, bool upper, int size)
{
#define INTERLEAVE(bits)                                                  \
  (Ints) (upper ? INTRINSIC (unpackhi_epi##bits) ((Native) a, (Native) b) \
                : INTRINSIC (unpacklo_epi##bits) ((Native) a, (Native) b))
  return size == 1   ? INTERLEAVE (8)
         : size == 2 ? INTERLEAVE (16)
         : size == 4 ? INTERLEAVE (32)
                     : INTERLEAVE (64);
#undef INTERLEAVE
}

/* In each quad, the four lanes of v[0] and then of the others, held between 0 and 255. */
HF_INLINE Ints
pack_quads (const Ints v[4])
{
  return (Ints) INTRINSIC (packus_epi16) (INTRINSIC (packs_epi32) ((Native) v[0], (Native) v[1]),
                                          INTRINSIC (packs_epi32) ((Native) v[2], (Native) v[3]));
}

#ifdef __AVX512VBMI__
#include "common/cpu/simd/avx512.h"
#else
#include "common/cpu/simd/avx2.h"
#endif
