/* Antialiased warps and remaps, on top of the plain ones. A stretch of a row is sampled once for
 * each place in its pixels' footprints, through a map of that stretch alone. */
#include "common/cpu/simd/antialias-spread.h"

#include "common/pixel/values.h"

enum {
  STRETCH = 256,
  STRETCH_SPOTS = STRETCH / LANES,
};

typedef struct {
  int width, n_spots;
  int most[2]; /* samples along each axis */
  Spot spots[STRETCH_SPOTS];
  Spreads spreads[STRETCH_SPOTS];
  Ints sums[STRETCH_SPOTS][HF_MAX_CHANNELS];
} Stretch;

/* `affine` is NULL for other jobs. */
static void
start_stretch (Stretch *self, const HfResampleJob *job, const Spreads *affine, int left, int y)
{
  Ints most[2] = { splat (1), splat (1) };
  Spreads runs = { 0 };

  self->width = MIN (job->dst.width - left, STRETCH);
  self->n_spots = hf_ceil_div (self->width, LANES);
  for (int s = 0; s < self->n_spots; s++) {
    int x = left + s * LANES, within = s % HF_FOOTPRINT_RUN * LANES;
    if (within == 0)
      runs = affine ? *affine : find_spreads (job, x, y);
    Spreads spreads = permute_spreads (&runs, (within + LANE) / HF_FOOTPRINT_RUN);
    find_positions (job, x, y, &self->spots[s]);

    Ints misses = spreads_miss (&spreads, &job->sampler, &self->spots[s]);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
      spreads.count[axis] = choose (misses, splat (1), spreads.count[axis]);
      most[axis] = max_ints (most[axis], spreads.count[axis]);
    }
    self->spreads[s] = spreads;
  }

  self->most[0] = self->most[1] = 1;
  for (int lane = 0; lane < LANES; lane++)
    for (int axis = 0; axis < 2; axis++)
      self->most[axis] = MAX (self->most[axis], most[axis][lane]);
}

HF_INLINE Ints
has_sample (const Spreads *spreads, int i, int j)
{
  return (i < spreads->count[0]) & (j < spreads->count[1]);
}

/* As hf_spread_sample. A pixel that has no such sample stays where it is. */
static void
place_samples (const Stretch *self, int i, int j, HfPosition *places)
{
  for (int s = 0; s < self->n_spots; s++) {
    const Spreads *spreads = &self->spreads[s];
    Ints has = has_sample (spreads, i, j);
    Ints first = (2 * i + 1 - spreads->count[0]) & has,
         second = (2 * j + 1 - spreads->count[1]) & has;
    Pixels place = { self->spots[s].x + first * spreads->half_x[0] + second * spreads->half_x[1],
                     self->spots[s].y + first * spreads->half_y[0] + second * spreads->half_y[1] };
    store_sized ((uint8_t *) (places + s * LANES), place, LANES, sizeof *places);
  }
}

HF_INLINE void
add_samples (Stretch *self, HfPlane row, int i, int j, int channels)
{
  for (int s = 0; s < self->n_spots; s++) {
    Pixels pixels = load_sized (hf_plane_at (&row, s * LANES, 0), LANES, channels << row.type);
    Ints has = has_sample (&self->spreads[s], i, j);
    HfValues levels = { 0 };
    hf_values_unpack (&row, pixels, 0, channels, &levels);
    UNROLL
    for (int c = 0; c < channels; c++)
      self->sums[s][c] =
          (i + j > 0 ? self->sums[s][c] : splat (0)) + (to_ints (levels.channel[c]) & has);
  }
}

/* As hf_mean_level. */
HF_INLINE void
store_means (const Stretch *self, HfPlane dst, int left, int y, int channels)
{
  for (int s = 0; s < self->n_spots; s++) {
    Floats share = 1.0f / to_floats (self->spreads[s].count[0] * self->spreads[s].count[1]);
    HfValues means;
    UNROLL
    for (int c = 0; c < channels; c++)
      means.channel[c] = fma_floats (to_floats (self->sums[s][c]), share, splat_float (0.5f));
    store_sized (hf_plane_at (&dst, left + s * LANES, y),
                 hf_values_pack (&dst, &means, 0, channels), MIN (self->width - s * LANES, LANES),
                 channels << dst.type);
  }
}

void
LEVEL (antialias) (const HfResampleJob *job, HfRows rows)
{
  Spreads affine = splat_spread (hf_projection_get_spread (&job->projection));
  bool is_affine = !job->map && !job->projection.perspective;
  Stretch stretch;
  HfPosition places[STRETCH];
  HfPixel pixels[STRETCH];
  HfPositions map = { .height = 1, .positions = places };
  HfResampleJob sampling = { job->sampler, hf_plane_resize (job->dst, STRETCH, 1), .map = &map };

  sampling.dst.data = (uint8_t *) pixels;
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int left = 0; left < job->dst.width; left += STRETCH) {
      start_stretch (&stretch, job, is_affine ? &affine : NULL, left, y);
      map.width = sampling.dst.width = stretch.n_spots * LANES;
      for (int j = 0; j < stretch.most[1]; j++) {
        for (int i = 0; i < stretch.most[0]; i++) {
          place_samples (&stretch, i, j, places);
          LEVEL (resample) (&sampling, (HfRows) { 0, 1 });
          WITH_CHANNELS (job->dst.channels, add_samples, &stretch, sampling.dst, i, j);
        }
      }
      WITH_CHANNELS (job->dst.channels, store_means, &stretch, job->dst, left, y);
    }
  }
}
