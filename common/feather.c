#include "common/feather.h"

#include <math.h>

/* The share of a Gaussian's weight that lies before each of its taps. */
typedef struct {
  int radius;
  double *before;
} Gaussian;

static double
weight_between (const Gaussian *gaussian, int from, int to)
{
  int taps = 2 * gaussian->radius + 1;
  return gaussian->before[CLAMP (to + gaussian->radius, 0, taps)] -
         gaussian->before[CLAMP (from + gaussian->radius, 0, taps)];
}

/* Blurs a run of ones between two margins of zeros, and its mirror image beyond each edge. */
static void
fill_profile (float *profile, int size, int margin, const Gaussian *gaussian)
{
  int length = MAX (size - 2 * margin, 0);
  int starts[] = { 1 - margin - length, margin, size - 1 + margin };

  for (int x = 0; x < size; x++) {
    double sum = 0;
    for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
      sum += weight_between (gaussian, starts[i] - x, starts[i] + length - x);
    profile[x] = (float) sum;
  }
}

float *
hf_feather_new (int width, int height, int softness)
{
  int radius = softness, taps = 2 * radius + 1; /* four sigmas */
  g_autofree double *before = g_new0 (double, taps + 1);
  for (int t = 0; t < taps; t++) {
    double sigmas = 4.0 * (t - radius) / MAX (softness, 1);
    before[t + 1] = before[t] + exp (-0.5 * sigmas * sigmas);
  }
  for (int t = 0; t <= taps; t++)
    before[t] /= before[taps];

  Gaussian gaussian = { radius, before };
  float *profiles = g_new (float, width + height);
  fill_profile (profiles, width, MAX (softness / 2, 1), &gaussian);
  fill_profile (profiles + width, height, MAX (softness / 2, 1), &gaussian);
  return profiles;
}
