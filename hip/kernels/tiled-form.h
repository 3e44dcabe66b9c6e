/* The kinds of pixel that filter-tiled.hip takes, and how each becomes the bytes that it
 * multiplies. A digit is one byte of a sample or of a value between the passes, counted from the
 * lowest. */
#pragma once

#include "hip/kernels/quads.h"

#include "hip/kernels/filter-tiled.h"

/* Not every GPU multiplies signed bytes by unsigned ones. So where weights are signed, each
 * unsigned digit is held less 128, by FLIP, and sums start from what that takes away. */
template <HfTiledKind KIND_, int PARTS_, int CHANNELS_> struct Form {
  static constexpr HfTiledKind KIND = KIND_;
  static constexpr int PARTS = PARTS_, CHANNELS = CHANNELS_, GROUP = HF_TILED_GROUP (PARTS);
  static constexpr bool IS_DEEP = KIND == HF_TILED_DEEP || KIND == HF_TILED_DEEPEST;
  static constexpr int SAMPLE_BYTES = 1 + IS_DEEP, PIXEL_BYTES = CHANNELS * SAMPLE_BYTES;
  static constexpr int SAMPLE_DIGITS = HF_TILED_SAMPLE_DIGITS (KIND);
  static constexpr int BETWEEN_DIGITS = HF_TILED_BETWEEN_DIGITS (KIND, PARTS);
  static constexpr uint32_t FLIP = PARTS == 2 ? 0x80808080 : 0;
};

/* For each channel and digit, a word that holds it for the four pixels of a quad. */
template <typename F> struct QuadDigits {
  uint32_t word[F::CHANNELS * F::SAMPLE_DIGITS];
};

/* Two channels of hf_premultiply, as the halves of a word. `alpha` counts from the first of them.
 */
HF_INLINE uint32_t
premultiply_pair (uint32_t pair, uint32_t opacity, int alpha)
{
  uint32_t lane = alpha == 0 ? 0xffff : alpha == 1 ? 0xffff0000 : 0;
  uint32_t gains = (1 << HF_PREMULTIPLIED_ALPHA_SHIFT) * 0x10001u;
  return scale_halves ((pair & ~lane) | (gains & lane), opacity, 0);
}

/* From the words that hold a quad in memory. */
template <typename F>
HF_INLINE QuadDigits<F>
split_digits (const HfTiledPlane &plane, const uint32_t *words)
{
  QuadDigits<F> digits;
  if constexpr (F::KIND == HF_TILED_BYTES) {
    split_quad<F::CHANNELS> (words, digits.word);
  } else if constexpr (F::IS_DEEP) {
    const HfPlane &src = plane.source.src;
    uint32_t levels[F::PIXEL_BYTES];
    for (int i = 0; i < F::PIXEL_BYTES; i++)
      levels[i] = words[i] >> src.shift & hf_plane_max_level (&src) * 0x10001u;
    split_quad<F::PIXEL_BYTES> (levels, digits.word);
  } else {
    int alpha = plane.source.alpha;
    for (int c = 0; c < F::CHANNELS; c += 2) {
      uint32_t pairs[QUAD];
      for (int i = 0; i < QUAD; i++)
        pairs[i] = premultiply_pair (spread_bytes (words[i], c, c + 1), words[i] >> 8 * alpha & 255,
                                     alpha - c);
      transpose_quad (pairs, digits.word + 2 * c);
    }
  }
  for (uint32_t &word : digits.word)
    word ^= F::FLIP;
  return digits;
}

/* The bits that are rounded away after the first pass. */
template <typename F>
HF_INLINE int
between_shift (const HfTiledPlane &plane)
{
  return F::KIND == HF_TILED_BYTES  ? HF_BETWEEN_SHIFT
         : F::KIND == HF_TILED_DEEP ? hf_between_shift (plane.dst.depth)
                                    : HF_WEIGHT_BITS;
}

/* And after the second. */
template <typename F>
HF_INLINE int
result_shift (const HfTiledPlane &plane)
{
  return 2 * HF_WEIGHT_BITS - between_shift<F> (plane);
}

/* The values between the passes, from four rows' sums that include the half that rounds. */
template <typename F>
HF_INLINE void
split_between (const HfTiledPlane &plane, const uint32_t sums[QUAD],
               uint32_t digits[HF_MAX_CHANNELS])
{
  static_assert (HF_BETWEEN_SHIFT == 8, "for bytes, the shift is a choice of bytes");
  constexpr int FIRST = F::KIND == HF_TILED_BYTES;
  uint32_t values[QUAD];
  for (int row = 0; row < QUAD; row++)
    values[row] = FIRST ? sums[row] : (int32_t) sums[row] >> between_shift<F> (plane);

  for (int i = 0; i < F::BETWEEN_DIGITS; i += 2) {
    int a = FIRST + i, b = a + 1;
    uint32_t upper = pick_bytes (values[0], values[1], a, a + 4, b, b + 4);
    uint32_t lower = pick_bytes (values[2], values[3], a, a + 4, b, b + 4);
    digits[i] = pick_bytes (upper, lower, 0, 1, 4, 5);
    digits[i + 1] = pick_bytes (upper, lower, 2, 3, 6, 7);
  }
  for (int i = 0; i + 1 < F::BETWEEN_DIGITS; i++)
    digits[i] ^= F::FLIP;
}

/* As hf_premultiplied_result, for a pixel whose alpha is its first channel or its last. */
HF_INLINE uint32_t
unpremultiply (const uint32_t sums[HF_MAX_CHANNELS], int alpha)
{
  int32_t opacity = alpha == 0 ? sums[0] : sums[3], results[HF_MAX_CHANNELS];
  /* A power of two changes no rounding, so this is hf_unpremultiply_factor. */
  float factor =
      opacity > 0 ? (1 << HF_PREMULTIPLIED_ALPHA_SHIFT) * reciprocal ((float) opacity) : 0.0f;
  for (int c = 0; c < 3; c++) {
    int32_t sum = c == 0 && alpha == 0 ? sums[3] : sums[c];
    results[c] = floor_to_int (__builtin_fmaf ((float) sum, factor, 0.5f));
  }
  results[3] =
      (opacity + (1 << (HF_PREMULTIPLIED_RESULT_SHIFT - 1))) >> HF_PREMULTIPLIED_RESULT_SHIFT;
  return reorder_bytes (pack_clamped (results), alpha == 0 ? 0x00020103 : 0x03020100);
}

/* Four samples of an output row, as they lie in memory. */
template <typename F> using Results = Pixel<QUAD * F::SAMPLE_BYTES>;

/* Unless they are premultiplied, the sums include the half that rounds. */
template <typename F>
HF_INLINE Results<F>
pack_results (const HfTiledPlane &plane, const uint32_t sums[QUAD])
{
  if (F::KIND == HF_TILED_PREMULTIPLIED)
    return unpremultiply (sums, plane.source.alpha);
  if constexpr (F::IS_DEEP) {
    uint32_t levels[QUAD];
    for (int i = 0; i < QUAD; i++) {
      levels[i] = (int32_t) sums[i] >> result_shift<F> (plane);
      if (F::PARTS == 2)
        levels[i] = hf_clamp (levels[i], 0, hf_plane_max_level (&plane.dst));
    }
    return (uint64_t) ((levels[2] | levels[3] << 16) << plane.dst.shift) << 32 |
           (levels[0] | levels[1] << 16) << plane.dst.shift;
  }

  /* The results become the top bytes. Without negative weights, nothing needs clamping. */
  uint32_t held[QUAD];
  for (int i = 0; i < QUAD; i++)
    held[i] = F::PARTS == 1 ? sums[i] : hf_clamp (sums[i], 0, (256 << HF_RESULT_SHIFT) - 1);
  return pick_bytes (pick_bytes (held[0], held[1], 2, 3, 6, 7) << (24 - HF_RESULT_SHIFT),
                     pick_bytes (held[2], held[3], 2, 3, 6, 7) << (24 - HF_RESULT_SHIFT), 1, 3, 5,
                     7);
}
