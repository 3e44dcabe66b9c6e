/* Wide separable filters, whose sums take 64 bits. Across, a vector of four sums holds one pixel;
 * down, the samples of a row lie side by side. */
#include "common/cpu/simd/simd.h"
#include "common/cpu/strips.h"

typedef int64_t Longs __attribute__ ((vector_size (VECTOR_BYTES)));
typedef float HalfFloats __attribute__ ((vector_size (VECTOR_BYTES / 2)));

/* As hf_weighted_sample, for the whole line. Channels that a pixel lacks are undefined. */
static void
widen_line (const HfStrip *strip, __m256i *pixels)
{
  int channels = strip->filter->channels, alpha = strip->filter->alpha;
  __m256i is_color = _mm256_setr_epi64x (0, 1, 2, 3) != alpha;
  __m256i alpha_gain =
      _mm256_set1_epi64x (strip->filter->wide ? 1 : 1 << HF_PREMULTIPLIED_ALPHA_SHIFT);

  for (int i = 0; i < strip->source_width; i++) {
    __m256i pixel = _mm256_cvtepu8_epi64 (_mm_loadu_si32 (strip->line + i * channels));
    if (alpha != HF_NO_ALPHA) {
      __m256i opacity = _mm256_permutevar8x32_epi32 (pixel, _mm256_set1_epi32 (2 * alpha));
      pixel = _mm256_mul_epi32 (_mm256_blendv_epi8 (alpha_gain, pixel, is_color), opacity);
    }
    pixels[i] = pixel;
  }
}

static void
across (const HfStrip *strip, int32_t *between)
{
  const HfAxis axis = strip->filter->x;
  __m256i *line = (__m256i *) strip->spare;
  int shift = strip->filter->wide ? HF_WIDE_BETWEEN_SHIFT : HF_WEIGHT_BITS;
  widen_line (strip, line);

  for (int x = strip->left; x < strip->left + strip->width; x++) {
    const int32_t *weights = axis.weights + (axis.uniform ? 0 : (gsize) x * axis.taps);
    const __m256i *pixels = line + axis.first[x] - axis.first[strip->left];
    __m256i sums = _mm256_set1_epi64x (1 << (shift - 1));
    UNROLL
    for (int t = 0; t < axis.taps; t++)
      sums += _mm256_mul_epi32 (pixels[t], _mm256_set1_epi32 (weights[t]));

    sums = _mm256_permutevar8x32_epi32 (_mm256_srli_epi64 (sums, shift),
                                        _mm256_setr_epi32 (0, 2, 4, 6, 0, 0, 0, 0));
    _mm_storeu_si128 ((__m128i_u *) between, _mm256_castsi256_si128 (sums));
    between += strip->filter->channels;
  }
}

/* As hf_filter_wide_result, from the sums of the even and of the odd samples. */
HF_INLINE Ints
wide_results (Longs even, Longs odd, int alpha)
{
  int64_t half = (int64_t) 1 << (HF_WIDE_RESULT_SHIFT - 1);
  Ints plain =
      every_other ((Ints) (even + half), (Ints) (odd + half), 1) >> (HF_WIDE_RESULT_SHIFT - 32);
  Ints in_order = LANE / 2 + LANE % 2 * (LANES / 2);
  plain = permute (plain, in_order);
  if (alpha == HF_NO_ALPHA)
    return plain;

  HalfFloats halves[] = { __builtin_convertvector (even, HalfFloats),
                          __builtin_convertvector (odd, HalfFloats) };
  Ints sums = permute (load (halves), in_order);
  Floats opacity = (Floats) permute (sums, LANE / 4 * 4 + alpha);
  return choose_equal (LANE % 4, splat (alpha), plain, weighted_result ((Floats) sums, opacity));
}

/* As hf_premultiplied_result, before it is held between 0 and 255. */
HF_INLINE Ints
premultiplied_results (Ints sums, int alpha)
{
  Ints alpha_sums = permute (sums, LANE / 4 * 4 + alpha);
  Floats factors = splat_float (1 << HF_PREMULTIPLIED_ALPHA_SHIFT) / to_floats (alpha_sums);
  Floats colors = fma_floats (to_floats (sums), factors, splat_float (0.5f));
  Ints alphas =
      (sums + (1 << (HF_PREMULTIPLIED_RESULT_SHIFT - 1))) >> HF_PREMULTIPLIED_RESULT_SHIFT;
  return choose_equal (LANE % 4, splat (alpha), alphas,
                       to_ints (min_floats (colors, splat_float (255))) & (alpha_sums > 0));
}

static void
down (const HfStrip *strip, const int32_t *const *rows, int y, uint8_t *out)
{
  int taps = strip->filter->y.taps, alpha = strip->filter->alpha,
      count = strip->width * strip->filter->channels;
  const int32_t *weights = strip->filter->y.weights + (gsize) y * taps;

  for (int i = 0; i < count; i += LANES) {
    Longs even = { 0 }, odd = { 0 };
    for (int t = 0; t < taps; t++) {
      Native samples = (Native) load (rows[t] + i), weight = (Native) splat (weights[t]);
      even += (Longs) INTRINSIC (mul_epi32) (samples, weight);
      odd += (Longs) INTRINSIC (mul_epi32) (INTRINSIC (srli_epi64) (samples, 32), weight);
    }
    Ints results =
        strip->filter->wide
            ? wide_results (even, odd, alpha)
            : premultiplied_results (
                  choose_equal (LANE % 2, splat (0), (Ints) even, (Ints) (odd << 32)), alpha);
    results = min_ints (max_ints (results, splat (0)), splat (255));
    store_pixels (out + i, results, MIN (count - i, LANES), 1);
  }
}

void
LEVEL (filter_wide) (const HfFilterJob *job, HfRows rows)
{
  hf_cpu_filter_strips (job, rows, &(HfStripRoutines) { across, down });
}
