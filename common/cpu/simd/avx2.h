/* The rest of vector.h for AVX2 with FMA. avx512.h has the same operations. */
#pragma once

/* Patterns are written as functions of these: each lane's number, and each byte's in its quad. */
static const Ints LANE = { 0, 1, 2, 3, 4, 5, 6, 7 };
static const Bytes BYTE = { ZERO_TO_15, ZERO_TO_15 };

/* Whether any bit is set. */
HF_INLINE bool
any (Ints v)
{
  return !_mm256_testz_si256 ((Native) v, (Native) v);
}

HF_INLINE bool
any_negative (Ints v)
{
  return _mm256_movemask_ps ((Floats) v) != 0;
}

/* As choose (a == b, yes, no). */
HF_INLINE Ints
choose_equal (Ints a, Ints b, Ints yes, Ints no)
{
  return (Ints) _mm256_blendv_ps ((Floats) no, (Floats) yes, (Floats) (a == b));
}

HF_INLINE Floats
sqrt_floats (Floats v)
{
  return _mm256_sqrt_ps (v);
}

/* What does not fit gives INT32_MIN. */
HF_INLINE Ints
floor_to_ints (Floats v)
{
  return to_ints (_mm256_floor_ps (v));
}

HF_INLINE Floats
floor_floats (Floats v)
{
  return _mm256_floor_ps (v);
}

/* Ties go to the even number. */
HF_INLINE Floats
round_floats (Floats v)
{
  return _mm256_round_ps (v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

/* Adds to each lane of `sum` the two products of its signed 16-bit halves in `a` and `b`. */
HF_INLINE Ints
dot_pairs (Ints sum, Ints a, Ints b)
{
  return (Ints) _mm256_add_epi32 ((Native) sum, _mm256_madd_epi16 ((Native) a, (Native) b));
}

/* The low half of each lane from `low`, and the high half from `high`. */
HF_INLINE Ints
join_halves (Ints low, Ints high)
{
  return (Ints) _mm256_blend_epi16 ((Native) low, (Native) high, 0xaa);
}

HF_INLINE Ints
permute (Ints v, Ints lanes)
{
  return (Ints) _mm256_permutevar8x32_epi32 ((Native) v, (Native) lanes);
}

/* Every other lane of `a` and then of `b`, from lane `first` (0 or 1). */
HF_INLINE Ints
every_other (Ints a, Ints b, int first)
{
  Ints mixed = first ? odd_of_quads (a, b) : even_of_quads (a, b);
  return (Ints) _mm256_permute4x64_epi64 ((Native) mixed, _MM_SHUFFLE (3, 1, 2, 0));
}

/* A vector from pieces of 32 bytes. */
HF_INLINE Ints
join_pieces (const __m256i pieces[1])
{
  return (Ints) pieces[0];
}

HF_INLINE Ints
load_windows (const uint8_t *row, const int32_t offsets[WINDOWS])
{
  return (Ints) _mm256_loadu2_m128i ((const __m128i_u *) (row + offsets[1]),
                                     (const __m128i_u *) (row + offsets[0]));
}

/* Each 16-bit word becomes the byte of its window that its low byte in `pattern` numbers. The high
 * bytes of `pattern` are NO_BYTE. */
HF_INLINE Ints
pick_words (Ints windows, Ints pattern)
{
  return shuffle_quads (windows, (Bytes) pattern);
}

/* Each byte of `pattern` numbers a byte of its own window. */
HF_INLINE Ints
pick_in_windows (Ints windows, Ints pattern)
{
  return shuffle_quads (windows, (Bytes) pattern);
}

/* The bytes of the lower half, as words. */
HF_INLINE Ints
widen_bytes (Ints v)
{
  return (Ints) _mm256_cvtepu8_epi16 (_mm256_castsi256_si128 ((Native) v));
}

/* The first LANES bytes, one in each lane. */
HF_INLINE Ints
bytes_to_lanes (Ints v)
{
  return (Ints) _mm256_cvtepu8_epi32 (_mm256_castsi256_si128 ((Native) v));
}

/* The upper half as the lower one. The rest is undefined. */
HF_INLINE Ints
upper_half (Ints v)
{
  return (Ints) _mm256_castsi128_si256 (_mm256_extracti128_si256 ((Native) v, 1));
}

/* Each byte of `pattern` numbers a byte of one window in memory. */
HF_INLINE Ints
pick_bytes (const uint8_t *window, Ints pattern)
{
  __m128i quad = _mm_loadu_si128 ((const __m128i_u *) window);
  return shuffle_quads ((Ints) _mm256_broadcastsi128_si256 (quad), (Bytes) pattern);
}

/* The first `size` bytes, then zeros. Neither of these touches memory beyond them. */
HF_INLINE Ints
load_part (const uint8_t *address, int size)
{
  if (size == 8)
    return (Ints) _mm256_zextsi128_si256 (_mm_loadu_si64 (address));
  if (size == 16)
    return (Ints) _mm256_zextsi128_si256 (_mm_loadu_si128 ((const __m128i_u *) address));
  if (size == 24)
    return (Ints) _mm256_set_m128i (_mm_loadu_si64 (address + 16),
                                    _mm_loadu_si128 ((const __m128i_u *) address));
  if (size == VECTOR_BYTES)
    return load (address);
  Ints v = { 0 };
  memcpy (&v, address, size);
  return v;
}

HF_INLINE void
store_part (uint8_t *address, Ints v, int size)
{
  if (size == 24) {
    _mm_storeu_si128 ((__m128i_u *) address, _mm256_castsi256_si128 ((Native) v));
    _mm_storeu_si64 (address + 16, _mm256_extracti128_si256 ((Native) v, 1));
  } else {
    memcpy (address, &v, size);
  }
}
