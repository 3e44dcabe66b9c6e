/* Warps and remaps in plain C. */
#include "common/cpu/routines.h"

#include <string.h>

HF_INLINE HfPosition
find_position (const HfResampleJob *job, int x, int y)
{
  return job->map ? job->map->positions[(gsize) y * job->map->width + x]
                  : hf_project (&job->projection, x, y);
}

/* For a job that is not affine. */
static HfSpread
find_spread (const HfResampleJob *job, int x, int y)
{
  HfPosition probes[HF_N_PROBES];
  for (int i = 0; i < HF_N_PROBES; i++) {
    int32_t probe_x = x, probe_y = y;
    probes[i] = hf_find_probe (&job->dst, i, &probe_x, &probe_y)
                    ? find_position (job, probe_x, probe_y)
                    : (HfPosition) { HF_POSITION_NONE, 0 };
  }
  return hf_spread_from_probes (probes);
}

HF_INLINE void
antialias_pixel (const HfResampleJob *job, HfResampleMethod method, HfPixelKind kind,
                 HfSpread spread, HfPosition position, uint8_t *out)
{
  int32_t sums[HF_MAX_CHANNELS] = { 0 };

  if (hf_spread_misses (&job->sampler, position, hf_spread_reach (&spread)))
    spread.count[0] = spread.count[1] = 1;
  for (int j = 0; j < spread.count[1]; j++) {
    for (int i = 0; i < spread.count[0]; i++) {
      HfPixel pixel = hf_resample_pixel (&job->sampler, method, kind,
                                         hf_spread_sample (&spread, position, i, j));
      for (int c = 0; c < kind.channels; c++)
        sums[c] += hf_level_load (&job->dst, kind.type, pixel.channel, c);
    }
  }

  float share = 1.0f / (float) (spread.count[0] * spread.count[1]);
  for (int c = 0; c < kind.channels; c++)
    hf_level_store (&job->dst, kind.type, out, c, hf_mean_level (sums[c], share));
}

HF_INLINE void
antialias_row (const HfResampleJob *job, int y, HfResampleMethod method, HfPixelKind kind)
{
  HfSpread spread = hf_projection_get_spread (&job->projection);
  for (int x = 0; x < job->dst.width; x++) {
    if (x % HF_FOOTPRINT_RUN == 0 && (job->map || job->projection.perspective))
      spread = find_spread (job, x, y);
    antialias_pixel (job, method, kind, spread, find_position (job, x, y),
                     hf_plane_at (&job->dst, x, y));
  }
}

HF_INLINE void
resample_rows (const HfResampleJob *shared_job, HfRows rows, HfResampleMethod method,
               HfPixelKind kind)
{
  int size = kind.channels << kind.type;
  HfResampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  for (int y = rows.top; y < rows.bottom; y++) {
    if (job.antialias) {
      antialias_row (shared_job, y, method, kind);
      continue;
    }
    uint8_t *out = hf_plane_at (&job.dst, 0, y);
    for (int x = 0; x < job.dst.width; x++) {
      HfPixel pixel = hf_resample_pixel (&job.sampler, method, kind, find_position (&job, x, y));
      memcpy (out + x * size, pixel.channel, size);
    }
  }
}

HF_INLINE void
resample_channels (const HfResampleJob *job, HfRows rows, int channels)
{
  HfPixelKind kind = { HF_SAMPLE_UINT8, channels };
  if (job->sampler.method == HF_RESAMPLE_BILINEAR)
    resample_rows (job, rows, HF_RESAMPLE_BILINEAR, kind);
  else
    resample_rows (job, rows, job->sampler.method, kind);
}

void
hf_plain_resample (const HfResampleJob *job, HfRows rows)
{
  if (job->dst.type == HF_SAMPLE_UINT16)
    resample_rows (job, rows, job->sampler.method,
                   (HfPixelKind) { HF_SAMPLE_UINT16, hf_min (job->dst.channels, HF_MAX_CHANNELS) });
  else if (job->dst.channels == 1)
    resample_channels (job, rows, 1);
  else if (job->dst.channels == 2)
    resample_channels (job, rows, 2);
  else if (job->dst.channels == 3)
    resample_channels (job, rows, 3);
  else
    resample_channels (job, rows, 4);
}
