/* Conversion between formats. A lane holds a pixel's inputs as two pairs, so each output is two dot
 * products. */
#include "common/cpu/simd/simd.h"

typedef struct {
  Ints gains[HF_MAX_CHANNELS][2];
  Ints offsets[HF_MAX_CHANNELS];
} Matrix;

HF_INLINE Ints
convert_pixels (const Matrix *matrix, Ints inputs, int n_outputs)
{
  Ints outputs[HF_MAX_CHANNELS] = { 0 };
  UNROLL
  for (int c = 0; c < n_outputs; c++) {
    Ints sum = dot_pairs (matrix->offsets[c], byte_pairs (inputs, 0), matrix->gains[c][0]);
    outputs[c] = dot_pairs (sum, byte_pairs (inputs, 1), matrix->gains[c][1]) >> HF_CONVERT_BITS;
  }
  return pack_pixels (outputs);
}

HF_INLINE Ints
load_plane (const HfPlane *plane, int x, int y, int count, int channels)
{
  const uint8_t *pixels = hf_plane_at (plane, 0, y) + x * channels;
  prefetch (pixels, plane->stride);
  return load_pixels (pixels, count, channels);
}

/* Later source planes follow one of a single channel. */
HF_INLINE Ints
load_inputs (const HfConvertJob *job, int x, int y, int count)
{
  const HfPlane *src = job->src;
  if (job->n_src == 1)
    return WITH_CHANNELS (src[0].channels, load_plane, &src[0], x, y, count);

  Ints inputs = load_plane (&src[0], x, y, count, 1);
  if (src[1].channels == 2)
    return inputs | load_plane (&src[1], x, y, count, 2) << 8;
  inputs |= load_plane (&src[1], x, y, count, 1) << 8;
  if (job->n_src == 3)
    inputs |= load_plane (&src[2], x, y, count, 1) << 16;
  return inputs;
}

HF_INLINE void
convert_run (const HfConvertJob *job, const Matrix *matrix, int x, int y, int count, int channels)
{
  Ints inputs = load_inputs (job, x, y, count);
  bool has_second = channels == 1 && job->n_dst > 1;
  Ints outputs = convert_pixels (matrix, inputs, MAX (channels, 2));
  uint8_t *out = hf_plane_at (&job->dst[0], 0, y) + x * channels;
  prefetch (out, job->dst[0].stride);
  store_pixels (out, outputs, count, channels);
  if (has_second)
    store_pixels (hf_plane_at (&job->dst[1], x, y), outputs >> 8, count, 1);
}

HF_INLINE void
convert_rows (HfConvertJob job, Matrix matrix, HfRows rows, int channels)
{
  int width = job.dst[0].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    int x = 0;
    for (; x + LANES <= width; x += LANES)
      convert_run (&job, &matrix, x, y, LANES, channels);
    if (x < width)
      convert_run (&job, &matrix, x, y, width - x, channels);
  }
}

void
LEVEL (convert) (const HfConvertJob *job, HfRows rows)
{
  Matrix matrix;
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    const int16_t *gain = job->conversion.gain[c];
    for (int i = 0; i < 2; i++)
      matrix.gains[c][i] = join_halves (splat (gain[i]), splat (gain[i + 2] * (1 << 16)));
    matrix.offsets[c] = splat (job->conversion.offset[c]);
  }
  WITH_CHANNELS (job->dst[0].channels, convert_rows, *job, matrix, rows);
}
