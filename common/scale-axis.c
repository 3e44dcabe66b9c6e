#include "common/scale-axis.h"

#include <math.h>

#define LANCZOS_LOBES 3
/* Less than the gap between any two positions that sizes within the limit can give. */
#define POSITION_SLACK 1e-7

double
hf_lanczos (double distance)
{
  double angle = G_PI * distance;
  if (fabs (distance) >= LANCZOS_LOBES)
    return 0;
  if (fabs (distance) < POSITION_SLACK)
    return 1;
  return LANCZOS_LOBES * sin (angle) * sin (angle / LANCZOS_LOBES) / (angle * angle);
}

/* The Mitchell-Netravali family. With b = 0 it is Keys' cubic, whose a is -c. */
static double
cubic (double distance, double b, double c)
{
  double x = fabs (distance);
  if (x < 1)
    return (((12 - 9 * b - 6 * c) * x + (-18 + 12 * b + 6 * c)) * x * x + 6 - 2 * b) / 6;
  if (x < 2)
    return ((((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c) / 6;
  return 0;
}

/* `width` is how far the filter is stretched, in source samples. */
static double
weight_at (const HfScaleParams *params, double distance, double width)
{
  switch (params->method) {
    case HF_SCALE_AREA:
      return MAX (MIN (distance + 0.5, width / 2) - MAX (distance - 0.5, -width / 2), 0);
    case HF_SCALE_BICUBIC:
      return cubic (distance / width, 0, -params->cubic_a);
    case HF_SCALE_MITCHELL:
      return cubic (distance / width, 1 / 3.0, 1 / 3.0);
    case HF_SCALE_LANCZOS:
      return hf_lanczos (distance / width);
    default:
      return MAX (1 - fabs (distance / width), 0);
  }
}

/* The distance from which weights are zero. */
static double
reach_of (HfScaleMethod method, double width)
{
  if (method == HF_SCALE_AREA)
    return (width + 1) / 2;
  return width * (method == HF_SCALE_LANCZOS ? LANCZOS_LOBES : method == HF_SCALE_BILINEAR ? 1 : 2);
}

/* Where an output sample lies among the source plane's samples. */
static double
source_position (const HfScaleParams *params, HfScaleSide in, HfScaleSide out, int index)
{
  double x = index * out.step + out.offset;
  if (params->coordinates == HF_COORDINATES_HALF_PIXEL || params->method == HF_SCALE_AREA)
    x = (x + 0.5) * in.length / out.length - 0.5;
  else if (params->coordinates == HF_COORDINATES_ALIGN_CORNERS)
    x = x * (in.length - 1) / MAX (out.length - 1, 1);
  else
    x = x * in.length / out.length;
  return (in.start + x - in.offset) / in.step;
}

static HfRealAxis *
nearest_axis_new (const HfScaleParams *params, HfScaleSide in, HfScaleSide out)
{
  HfRealAxis *axis = hf_real_axis_new (out.size, 1, false);
  double bias = params->coordinates == HF_COORDINATES_ASYMMETRIC ? 0 : 0.5;
  for (int i = 0; i < axis->size; i++) {
    int nearest = (int) floor (source_position (params, in, out, i) + bias + POSITION_SLACK);
    axis->first[i] = hf_clamp (nearest, 0, in.size - 1);
    axis->weights[i] = 1;
  }
  return axis;
}

HfRealAxis *
hf_scale_axis_new (const HfScaleParams *params, HfScaleSide in, HfScaleSide out)
{
  if (params->method == HF_SCALE_NEAREST)
    return nearest_axis_new (params, in, out);

  double ratio = in.length * out.step / (out.length * in.step);
  double width = params->method == HF_SCALE_AREA ? ratio : params->antialias ? MAX (ratio, 1) : 1;
  double reach = reach_of (params->method, width);
  HfRealAxis *axis = hf_real_axis_new (out.size, (int) ceil (2 * reach), false);

  for (int i = 0; i < axis->size; i++) {
    double position = source_position (params, in, out, i);
    axis->first[i] = (int32_t) floor (position - reach) + 1;
    for (int t = 0; t < axis->taps; t++)
      axis->weights[(gsize) i * axis->taps + t] =
          weight_at (params, axis->first[i] + t - position, width);
  }
  return axis;
}
