/* Warps and remaps in plain C. */
#include "common/cpu/routines.h"

#include <string.h>

HF_INLINE void
resample_rows (const HfResampleJob *shared_job, HfRows rows, HfResampleMethod method, int channels)
{
  HfResampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  for (int y = rows.top; y < rows.bottom; y++) {
    uint8_t *out = hf_plane_at (&job.dst, 0, y);
    for (int x = 0; x < job.dst.width; x++) {
      HfPosition position = job.map ? job.map->positions[(gsize) y * job.map->width + x]
                                    : hf_project (&job.projection, x, y);
      HfPixel pixel = hf_resample_pixel (&job.sampler, method, channels, position);
      memcpy (out + x * channels, pixel.channel, channels);
    }
  }
}

HF_INLINE void
resample_channels (const HfResampleJob *job, HfRows rows, int channels)
{
  if (job->sampler.method == HF_RESAMPLE_BILINEAR)
    resample_rows (job, rows, HF_RESAMPLE_BILINEAR, channels);
  else
    resample_rows (job, rows, job->sampler.method, channels);
}

void
hf_plain_resample (const HfResampleJob *job, HfRows rows)
{
  if (job->dst.channels == 1)
    resample_channels (job, rows, 1);
  else if (job->dst.channels == 2)
    resample_channels (job, rows, 2);
  else if (job->dst.channels == 3)
    resample_channels (job, rows, 3);
  else
    resample_channels (job, rows, 4);
}
