/* Light is converted as a display would show it (ITU-R BT.2408): SDR is a power of 2.4 with its
 * white at 203 nits, and HLG has a display of 1000 nits. What is too bright for the output is
 * compressed by the curve of BT.2390. That curve scales red, green and blue alike, by the largest
 * of them, so hues hold. */
#include "common/light.h"

#include "common/matrix.h"

#include <math.h>
#include <string.h>

#define NIT 1e-4
#define SDR_WHITE (203 * NIT)
#define SDR_GAMMA 2.4
/* After compression 203 nits has at most this signal, which leaves room for highlights. */
#define MAX_COMPRESSED_WHITE 0.945
#define HLG_PEAK (1000 * NIT)
#define HLG_GAMMA 1.2

/* The constants of BT.2100. */
#define PQ_M1 (2610 / 16384.0)
#define PQ_M2 (2523 / 32.0)
#define PQ_C1 (3424 / 4096.0)
#define PQ_C2 (2413 / 128.0)
#define PQ_C3 (2392 / 128.0)
#define HLG_A 0.17883277
#define HLG_B 0.28466892
#define HLG_C 0.55991073

typedef struct {
  HfTransferFunction in, out;
  double peak;  /* the brightest light that comes in */
  double white; /* what that is compressed to, if it is brighter */
} Curves;

struct HfLightPlan {
  HfLightTables tables;
  HfLight light;
  HfDerived shared;
};

static double
pq_encode (double light)
{
  double power = pow (light, PQ_M1);
  return pow ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
}

static double
pq_decode (double signal)
{
  double root = pow (signal, 1 / PQ_M2);
  return pow (MAX (root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1);
}

/* For HLG, this gives the scene's light from 0 to 1, and `encode` takes that. */
static double
decode (const Curves *curves, double signal)
{
  if (curves->in == HF_TRANSFER_PQ)
    return pq_decode (signal);
  if (curves->in == HF_TRANSFER_SDR)
    return SDR_WHITE * pow (signal, SDR_GAMMA);
  return signal <= 0.5 ? signal * signal / 3 : (exp ((signal - HLG_C) / HLG_A) + HLG_B) / 12;
}

/* It may pass 1. A table that stopped there would cut the corner, and dim white. */
static double
encode (const Curves *curves, double light)
{
  if (curves->out == HF_TRANSFER_PQ)
    return pq_encode (light);
  if (curves->out == HF_TRANSFER_SDR)
    return pow (light / curves->white, 1 / SDR_GAMMA);
  return light <= 1 / 12.0 ? sqrt (3 * light) : HLG_A * log (12 * light - HLG_B) + HLG_C;
}

static double
gain_from_scene (const Curves *curves, double luminance)
{
  return HLG_PEAK * pow (luminance, HLG_GAMMA - 1);
}

static double
gain_to_scene (const Curves *curves, double luminance)
{
  return pow (luminance / HLG_PEAK, 1 / HLG_GAMMA - 1) / HLG_PEAK;
}

/* In PQ's signal: straight up to a knee, and from there a cubic that levels out at the peak. */
static double
compress (const Curves *curves, double light)
{
  double peak = pq_encode (curves->peak), white = pq_encode (curves->white);
  double knee = 1.5 * white - 0.5 * peak, signal = pq_encode (light);
  if (light >= curves->peak)
    return curves->white;
  if (signal <= knee)
    return light;
  return pq_decode (white - (white - knee) * pow ((peak - signal) / (peak - knee), 3));
}

static double
tone_gain (const Curves *curves, double light)
{
  return compress (curves, light) / light;
}

static Curves
choose_curves (const HfLighting *in, const HfLighting *out)
{
  Curves curves = { in->transfer, out->transfer, SDR_WHITE, SDR_WHITE };
  if (in->transfer == HF_TRANSFER_SDR)
    return curves;

  double stated = MIN (in->peak * NIT, in->transfer == HF_TRANSFER_HLG ? HLG_PEAK : 1);
  curves.white = out->transfer == HF_TRANSFER_HLG ? HLG_PEAK : SDR_WHITE;
  curves.peak = MAX (stated, curves.white);
  /* A dim stream is hardly compressed, so it needs a brighter white to leave that room. */
  while (out->transfer == HF_TRANSFER_SDR &&
         encode (&curves, compress (&curves, SDR_WHITE)) > MAX_COMPRESSED_WHITE) {
    curves.white += NIT;
    curves.peak = MAX (stated, curves.white);
  }
  return curves;
}

/* Matrices are inverted only up to a factor. This one gives white a luminance, or a green, of 1. */
static HfMatrix
keep_white (HfMatrix matrix)
{
  double sum = matrix.m[3] + matrix.m[4] + matrix.m[5];
  for (int i = 0; i < 9; i++)
    matrix.m[i] /= sum;
  return matrix;
}

/* From red, green and blue to CIE XYZ, so its middle row gives luminance. */
static HfMatrix
to_xyz (const HfLighting *lighting)
{
  static const double d65[] = { 0.3127 / 0.3290, 1, (1 - 0.3127 - 0.3290) / 0.3290 };
  HfMatrix matrix, inverse = HF_MATRIX_IDENTITY;
  for (int c = 0; c < 3; c++) {
    matrix.m[c] = lighting->primaries[c][0];
    matrix.m[3 + c] = lighting->primaries[c][1];
    matrix.m[6 + c] = 1 - matrix.m[c] - matrix.m[3 + c];
  }
  hf_matrix_invert (matrix, &inverse);
  for (int i = 0; i < 9; i++) {
    const double *row = &inverse.m[i % 3 * 3];
    matrix.m[i] *= row[0] * d65[0] + row[1] * d65[1] + row[2] * d65[2];
  }
  return keep_white (matrix);
}

static HfMatrix
between_primaries (const HfLighting *in, const HfLighting *out)
{
  HfMatrix from_xyz = HF_MATRIX_IDENTITY;
  if (hf_lighting_has_primaries_of (in, out))
    return HF_MATRIX_IDENTITY;
  hf_matrix_invert (to_xyz (out), &from_xyz);
  return keep_white (hf_matrix_chain (to_xyz (in), from_xyz));
}

static HfCurveStep
step_through (double x0, double y0, double x1, double y1)
{
  float slope = (float) ((y1 - y0) / (x1 - x0));
  return (HfCurveStep) { (float) (y0 - slope * x0), slope };
}

static double
light_at_step (int step)
{
  int32_t bits = HF_LIGHT_START + (step << HF_LIGHT_FRACTION_BITS);
  float light;
  memcpy (&light, &bits, sizeof light);
  return light;
}

/* The first step stays zero, so that black stays black. */
static void
fill_over_light (HfCurveStep *steps, double (*curve) (const Curves *, double), const Curves *curves)
{
  double next = curve (curves, light_at_step (1));
  for (int i = 1; i < HF_LIGHT_STEPS; i++) {
    double value = next;
    next = curve (curves, light_at_step (i + 1));
    steps[i] = step_through (light_at_step (i), value, light_at_step (i + 1), next);
  }
}

HfLightPlan *
hf_light_plan_new (const HfLighting *in, const HfLighting *out)
{
  HfLightPlan *self = g_new0 (HfLightPlan, 1);
  HfLight *light = &self->light;
  Curves curves = choose_curves (in, out);
  HfMatrix primaries = between_primaries (in, out), xyz_in = to_xyz (in), xyz_out = to_xyz (out);

  for (int c = 0; c < 3; c++) {
    light->luminance_in[c] = (float) xyz_in.m[3 + c];
    light->luminance_out[c] = (float) xyz_out.m[3 + c];
    for (int i = 0; i < 3; i++)
      light->primaries[c][i] = (float) primaries.m[3 * c + i];
  }
  light->from_scene = in->transfer == HF_TRANSFER_HLG;
  light->to_scene = out->transfer == HF_TRANSFER_HLG;
  light->tone = in->transfer != HF_TRANSFER_SDR && out->transfer != HF_TRANSFER_PQ &&
                in->transfer != out->transfer;

  for (int i = 0; i <= HF_SIGNAL_STEPS; i++)
    self->tables.decode[i] = step_through (i, decode (&curves, (double) i / HF_SIGNAL_STEPS), i + 1,
                                           decode (&curves, (i + 1.0) / HF_SIGNAL_STEPS));
  if (light->from_scene)
    fill_over_light (self->tables.from_scene, gain_from_scene, &curves);
  if (light->tone)
    fill_over_light (self->tables.tone, tone_gain, &curves);
  if (light->to_scene)
    fill_over_light (self->tables.to_scene, gain_to_scene, &curves);
  fill_over_light (self->tables.encode, encode, &curves);
  return self;
}

void
hf_light_plan_free (HfLightPlan *self)
{
  hf_derived_clear (&self->shared);
  g_free (self);
}

HfLight
hf_light_plan_share (HfLightPlan *self, HfPasses *passes)
{
  HfLight light = self->light;
  light.tables = hf_passes_share (passes, &self->tables, sizeof self->tables, &self->shared);
  return light;
}

void
hf_light_from_srgb (const HfLighting *out, double signal[3])
{
  const HfLighting srgb = HF_LIGHTING_SRGB;
  Curves curves = choose_curves (&srgb, out);
  HfMatrix primaries = between_primaries (&srgb, out), xyz = to_xyz (out);
  double light[3] = { 0 }, luminance = 0;

  for (int c = 0; c < 3; c++) {
    for (int i = 0; i < 3; i++)
      light[c] += primaries.m[3 * c + i] * decode (&curves, signal[i]);
    light[c] = MAX (light[c], 0);
    luminance += xyz.m[3 + c] * light[c];
  }
  bool to_scene = out->transfer == HF_TRANSFER_HLG && luminance > 0;
  for (int c = 0; c < 3; c++)
    signal[c] =
        MIN (encode (&curves, light[c] * (to_scene ? gain_to_scene (&curves, luminance) : 1)), 1);
}
