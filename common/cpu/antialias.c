/* Antialiased warps and remaps, on top of any level's plain routine. A stretch of a row is sampled
 * once for each place in its pixels' footprints, through a map of that stretch alone. */
#include "common/cpu/routines.h"

#include <string.h>

enum {
  STRETCH = 8 * HF_FOOTPRINT_RUN
};

typedef struct {
  int width;
  HfPosition positions[STRETCH];
  HfSpread spreads[STRETCH];
  int most[2]; /* samples along each axis */
  int32_t sums[STRETCH * HF_MAX_CHANNELS];
} Stretch;

static HfPosition
position_at (const HfResampleJob *job, int x, int y)
{
  return job->map ? job->map->positions[(gsize) y * job->map->width + x]
                  : hf_project (&job->projection, x, y);
}

static HfSpread
find_spread (const HfResampleJob *job, int x, int y)
{
  HfPosition probes[HF_N_PROBES];
  for (int i = 0; i < HF_N_PROBES; i++) {
    int32_t probe_x = x, probe_y = y;
    probes[i] = hf_find_probe (&job->dst, i, &probe_x, &probe_y)
                    ? position_at (job, probe_x, probe_y)
                    : (HfPosition) { HF_POSITION_NONE, 0 };
  }
  return hf_spread_from_probes (probes);
}

/* `affine` is NULL for other jobs. */
static void
start_stretch (Stretch *self, const HfResampleJob *job, const HfSpread *affine, int left, int y)
{
  self->width = MIN (job->dst.width - left, STRETCH);
  self->most[0] = self->most[1] = 1;
  memset (self->sums, 0, sizeof self->sums);

  for (int first = 0; first < self->width; first += HF_FOOTPRINT_RUN) {
    HfSpread spread = affine ? *affine : find_spread (job, left + first, y);
    HfPosition reach = hf_spread_reach (&spread);
    for (int x = first; x < MIN (first + HF_FOOTPRINT_RUN, self->width); x++) {
      self->positions[x] = position_at (job, left + x, y);
      self->spreads[x] = spread;
      if (hf_spread_misses (&job->sampler, self->positions[x], reach))
        self->spreads[x].count[0] = self->spreads[x].count[1] = 1;
      for (int axis = 0; axis < 2; axis++)
        self->most[axis] = MAX (self->most[axis], self->spreads[x].count[axis]);
    }
  }
}

HF_INLINE bool
has_sample (const HfSpread *spread, int i, int j)
{
  return i < spread->count[0] && j < spread->count[1];
}

/* `sampling` reads its map, and writes a row of its own. */
HF_INLINE void
add_samples (Stretch *self, const HfCpuRoutines *routines, const HfResampleJob *sampling, int i,
             int j, HfPixelKind kind)
{
  const HfPlane row = sampling->dst;
  HfPosition *places = sampling->map->positions;

  for (int x = 0; x < self->width; x++)
    places[x] = has_sample (&self->spreads[x], i, j)
                    ? hf_spread_sample (&self->spreads[x], self->positions[x], i, j)
                    : self->positions[x];
  routines->resample (sampling, (HfRows) { 0, 1 });
  for (int x = 0; x < self->width; x++)
    if (has_sample (&self->spreads[x], i, j))
      for (int s = x * kind.channels; s < (x + 1) * kind.channels; s++)
        self->sums[s] += hf_level_load (&row, kind.type, row.data, s);
}

HF_INLINE void
antialias_stretch (Stretch *self, const HfCpuRoutines *routines, const HfResampleJob *job,
                   uint8_t *out, HfPixelKind kind)
{
  HfPosition places[STRETCH];
  HfPixel pixels[STRETCH];
  HfPositions map = { .width = self->width, .height = 1, .positions = places };
  HfResampleJob sampling = { job->sampler, hf_plane_resize (job->dst, self->width, 1),
                             .map = &map };
  const HfPlane dst = job->dst;

  sampling.dst.data = (uint8_t *) pixels;
  for (int j = 0; j < self->most[1]; j++)
    for (int i = 0; i < self->most[0]; i++)
      add_samples (self, routines, &sampling, i, j, kind);

  for (int x = 0; x < self->width; x++) {
    float share = 1.0f / (float) (self->spreads[x].count[0] * self->spreads[x].count[1]);
    for (int s = x * kind.channels; s < (x + 1) * kind.channels; s++)
      hf_level_store (&dst, kind.type, out, s, hf_mean_level (self->sums[s], share));
  }
}

void
hf_cpu_antialias (const HfCpuRoutines *routines, const HfResampleJob *job, HfRows rows)
{
  const HfPlane *dst = &job->dst;
  HfSpread affine = hf_projection_get_spread (&job->projection);
  Stretch stretch;

  for (int y = rows.top; y < rows.bottom; y++) {
    for (int left = 0; left < dst->width; left += STRETCH) {
      uint8_t *out = hf_plane_at (dst, left, y);
      start_stretch (&stretch, job, job->map || job->projection.perspective ? NULL : &affine, left,
                     y);
      if (dst->type == HF_SAMPLE_UINT8 && dst->channels == 4)
        antialias_stretch (&stretch, routines, job, out, (HfPixelKind) { HF_SAMPLE_UINT8, 4 });
      else if (dst->type == HF_SAMPLE_UINT8 && dst->channels == 1)
        antialias_stretch (&stretch, routines, job, out, (HfPixelKind) { HF_SAMPLE_UINT8, 1 });
      else
        antialias_stretch (&stretch, routines, job, out,
                           (HfPixelKind) { dst->type, MIN (dst->channels, HF_MAX_CHANNELS) });
    }
  }
}
