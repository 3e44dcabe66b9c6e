#include "common/feather.h"

#include <math.h>

enum {
  MAX_KEPT_FEATHERS = 64
};

typedef struct {
  int width, height, softness;
  float *profiles;
  HfDerived derived;
} Feather;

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

/* The soft box that fades a layer's edges is the product of two profiles. This gives one value for
 * each column, then one for each row. */
static float *
profiles_new (int width, int height, int softness)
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

static void
feather_free (gpointer data)
{
  Feather *feather = data;
  hf_derived_clear (&feather->derived);
  g_free (feather->profiles);
  g_free (feather);
}

HfFeathers *
hf_feathers_new (void)
{
  return g_ptr_array_new_with_free_func (feather_free);
}

void
hf_feathers_trim (HfFeathers *self, int n_layers)
{
  if (self->len > (guint) MAX (n_layers, MAX_KEPT_FEATHERS))
    g_ptr_array_set_size (self, 0);
}

const float *
hf_feathers_share (HfFeathers *self, HfPasses *passes, int width, int height, double share)
{
  /* A product that should be whole, such as 100 * 0.58 / 2, may come out just below that. */
  int softness = (int) floor (MIN (width, height) * share / 2 + 1e-9);
  Feather *feather = NULL;

  for (guint i = 0; i < self->len && !feather; i++) {
    Feather *kept = g_ptr_array_index (self, i);
    if (kept->width == width && kept->height == height && kept->softness == softness)
      feather = kept;
  }
  if (!feather) {
    feather = g_new (Feather, 1);
    *feather = (Feather) { width, height, softness, profiles_new (width, height, softness), { 0 } };
    g_ptr_array_add (self, feather);
  }
  return hf_passes_share (passes, feather->profiles, (width + height) * sizeof (float),
                          &feather->derived);
}
