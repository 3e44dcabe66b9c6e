/* The rest of vector.h for AVX-512 with VBMI and VNNI. avx2.h says what each operation does. */
#pragma once

static const Ints LANE = { ZERO_TO_15 };
static const Bytes BYTE = { ZERO_TO_15, ZERO_TO_15, ZERO_TO_15, ZERO_TO_15 };

HF_INLINE bool
any (Ints v)
{
  return _mm512_test_epi32_mask ((Native) v, (Native) v) != 0;
}

HF_INLINE bool
any_negative (Ints v)
{
  return _mm512_movepi32_mask ((Native) v) != 0;
}

HF_INLINE Ints
choose_equal (Ints a, Ints b, Ints yes, Ints no)
{
  return (Ints) _mm512_mask_mov_epi32 (
      (Native) no, _mm512_cmpeq_epi32_mask ((Native) a, (Native) b), (Native) yes);
}

HF_INLINE Floats
sqrt_floats (Floats v)
{
  return _mm512_sqrt_ps (v);
}

HF_INLINE Ints
floor_to_ints (Floats v)
{
  return (Ints) _mm512_cvt_roundps_epi32 (v, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

HF_INLINE Floats
floor_floats (Floats v)
{
  return _mm512_floor_ps (v);
}

HF_INLINE Floats
round_floats (Floats v)
{
  return _mm512_roundscale_ps (v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

HF_INLINE Ints
dot_pairs (Ints sum, Ints a, Ints b)
{
  return (Ints) _mm512_dpwssd_epi32 ((Native) sum, (Native) a, (Native) b);
}

HF_INLINE Ints
join_halves (Ints low, Ints high)
{
  return (Ints) _mm512_mask_blend_epi16 (0xaaaaaaaa, (Native) low, (Native) high);
}

HF_INLINE Ints
permute (Ints v, Ints lanes)
{
  return (Ints) _mm512_permutexvar_epi32 ((Native) lanes, (Native) v);
}

HF_INLINE Ints
every_other (Ints a, Ints b, int first)
{
  return (Ints) _mm512_permutex2var_epi32 ((Native) a, (Native) (2 * LANE + first), (Native) b);
}

HF_INLINE Ints
join_pieces (const __m256i pieces[2])
{
  return (Ints) _mm512_inserti64x4 (_mm512_castsi256_si512 (pieces[0]), pieces[1], 1);
}

HF_INLINE Ints
load_windows (const uint8_t *row, const int32_t offsets[WINDOWS])
{
  /* Or the compiler would load it again for each use, across two cache lines. */
  Ints window = load (row + offsets[0]);
  __asm__ ("" : "+v"(window));
  return window;
}

HF_INLINE Ints
pick_words (Ints windows, Ints pattern)
{
  return (Ints) _mm512_maskz_permutexvar_epi8 (0x5555555555555555, (Native) pattern,
                                               (Native) windows);
}

HF_INLINE Ints
pick_in_windows (Ints windows, Ints pattern)
{
  return (Ints) _mm512_permutexvar_epi8 ((Native) pattern, (Native) windows);
}

HF_INLINE Ints
widen_bytes (Ints v)
{
  return (Ints) _mm512_cvtepu8_epi16 (_mm512_castsi512_si256 ((Native) v));
}

HF_INLINE Ints
bytes_to_lanes (Ints v)
{
  return (Ints) _mm512_cvtepu8_epi32 (_mm512_castsi512_si128 ((Native) v));
}

HF_INLINE Ints
upper_half (Ints v)
{
  return (Ints) _mm512_castsi256_si512 (_mm512_extracti64x4_epi64 ((Native) v, 1));
}

HF_INLINE Ints
pick_bytes (const uint8_t *window, Ints pattern)
{
  return (Ints) _mm512_permutexvar_epi8 ((Native) pattern, (Native) load (window));
}

HF_INLINE Ints
load_part (const uint8_t *address, int size)
{
  if (size == 16)
    return (Ints) _mm512_zextsi128_si512 (_mm_loadu_si128 ((const __m128i_u *) address));
  if (size == 32)
    return (Ints) _mm512_zextsi256_si512 (_mm256_loadu_si256 ((const __m256i_u *) address));
  return (Ints) _mm512_maskz_loadu_epi8 (UINT64_MAX >> (VECTOR_BYTES - size), address);
}

HF_INLINE void
store_part (uint8_t *address, Ints v, int size)
{
  if (__builtin_constant_p (size) && size != 48)
    memcpy (address, &v, size);
  else
    _mm512_mask_storeu_epi8 (address, UINT64_MAX >> (-size & (VECTOR_BYTES - 1)), (Native) v);
}
