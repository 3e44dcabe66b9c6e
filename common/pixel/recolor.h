/* The arithmetic of an HfRecolorJob, on the lanes of values.h:
 *
 *   levels -> unpremultiply -> to_signal -> light -> map -> premultiply -> round or dither */
#pragma once

#include "common/pixel/values.h"

#define HF_MAX_WORD 65535.0f

HF_INLINE Floats
hf_curve_at (const HfCurveStep *curve, Ints step, Floats x)
{
  Floats line[2];
  gather_float_pairs (curve, step * (int) sizeof (HfCurveStep), line);
  return fma_floats (x, line[1], line[0]);
}

/* The first step is flat, and also serves all that lies below it. */
HF_INLINE Floats
hf_light_look_up (const HfCurveStep *curve, Floats light)
{
  Ints bits = min_ints (max_ints (bits_of_floats (light), splat (HF_LIGHT_START)),
                        splat (HF_LIGHT_END - 1));
  return hf_curve_at (curve, (bits - HF_LIGHT_START) >> HF_LIGHT_FRACTION_BITS, light);
}

HF_INLINE Floats
hf_light_dot (const float row[3], const Floats rgb[3])
{
  return fma_floats (splat_float (row[2]), rgb[2],
                     fma_floats (splat_float (row[1]), rgb[1], row[0] * rgb[0]));
}

HF_INLINE void
hf_light_amplify (const HfCurveStep *curve, Floats by, Floats rgb[3])
{
  Floats gain = hf_light_look_up (curve, by);
  UNROLL
  for (int c = 0; c < 3; c++)
    rgb[c] *= gain;
}

/* Colours beyond the output's primaries are clipped. */
HF_INLINE void
hf_light_apply (const HfLight *light, Floats signal[3])
{
  const HfLightTables *tables = light->tables;
  Floats in[3], out[3];

  UNROLL
  for (int c = 0; c < 3; c++) {
    Floats x = clamp_floats (signal[c], 0.0f, 1.0f) * (float) HF_SIGNAL_STEPS;
    in[c] = hf_curve_at (tables->decode, to_ints (x), x);
  }
  if (light->from_scene)
    hf_light_amplify (tables->from_scene, hf_light_dot (light->luminance_in, in), in);
  UNROLL
  for (int c = 0; c < 3; c++)
    out[c] = max_floats (hf_light_dot (light->primaries[c], in), splat_float (0.0f));
  if (light->tone)
    hf_light_amplify (tables->tone, max_floats (max_floats (out[0], out[1]), out[2]), out);
  if (light->to_scene)
    hf_light_amplify (tables->to_scene, hf_light_dot (light->luminance_out, out), out);
  UNROLL
  for (int c = 0; c < 3; c++)
    signal[c] = min_floats (hf_light_look_up (tables->encode, out[c]), splat_float (1.0f));
}

/* The colour is black where nothing was opaque. */
HF_INLINE void
hf_values_unpremultiply (HfValues *values)
{
  Floats alpha = values->channel[3];
  Floats factor = HF_MAX_WORD / max_floats (alpha, splat_float (1.0f));
  UNROLL
  for (int c = 0; c < 3; c++)
    values->channel[c] = min_floats (values->channel[c] * factor, splat_float (HF_MAX_WORD));
  values->channel[3] =
      min_floats (alpha * (float) HF_PREMULTIPLIED_SCALE, splat_float (HF_MAX_WORD));
}

/* Colours are multiplied by alpha as it will be stored. */
HF_INLINE void
hf_values_premultiply (HfValues *values)
{
  values->channel[3] = floor_floats (values->channel[3] * (1.0f / HF_PREMULTIPLIED_SCALE) + 0.5f);
  UNROLL
  for (int c = 0; c < 3; c++)
    values->channel[c] *= values->channel[3] * (1.0f / HF_MAX_WORD);
}

/* Bayer's matrix of 8x8, between 0 and 1. */
HF_INLINE Floats
hf_dither_threshold (Ints x, int32_t y)
{
  Ints mixed = x ^ y;
  Ints rank = (mixed & 1) << 5 | (mixed & 2) << 2 | (mixed & 4) >> 1 |
              ((y & 1) << 4 | (y & 2) << 1 | (y & 4) >> 2);
  return scale_shift (to_floats (rank), 1 / 64.0f, 1 / 128.0f);
}

/* The most channels that each of a job's planes has. */
HF_INLINE int
hf_recolor_channels (int plane)
{
  return plane == 0 ? HF_MAX_CHANNELS : plane == 1 ? 2 : 1;
}

/* From the source's pixels at x and y to the destination's, in place. `changes_light` repeats
 * whether the job does, so that a caller can make it a constant. */
HF_INLINE void
hf_recolor (const HfRecolorJob *job, bool changes_light, int x, int y, Pixels pixels[HF_MAX_PLANES])
{
  HfValues in = { 0 }, out;
  UNROLL
  for (int p = 0; p < HF_MAX_PLANES; p++)
    if (p < job->n_src)
      hf_values_unpack (&job->src[p], pixels[p], p, hf_recolor_channels (p), &in);
  if (job->unpremultiplies)
    hf_values_unpremultiply (&in);
  if (changes_light) {
    UNROLL
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      out.channel[c] = hf_color_map_row (&job->to_signal, &in, c);
    hf_light_apply (&job->light, out.channel);
    in = out;
  }

  float max = (float) hf_plane_max_level (job->dst);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    out.channel[c] = clamp_floats (hf_color_map_row (&job->map, &in, c), 0.0f, max);
  if (job->premultiplies)
    hf_values_premultiply (&out);
  Floats threshold = job->dithers ? hf_dither_threshold (x + LANE, y) : splat_float (0.5f);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    out.channel[c] += threshold;

  UNROLL
  for (int p = 0; p < HF_MAX_PLANES; p++)
    if (p < job->n_dst)
      pixels[p] = hf_values_pack (&job->dst[p], &out, p, hf_recolor_channels (p));
}
