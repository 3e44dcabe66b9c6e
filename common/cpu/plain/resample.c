/* Warps and remaps in plain C. */
#include "common/cpu/routines.h"

#include <string.h>

HF_INLINE void
sample_rows (const HfSampleJob *shared_job, HfRows rows, HfSampleMethod method, int channels)
{
  HfSampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  for (int y = rows.top; y < rows.bottom; y++) {
    uint8_t *out = hf_plane_at (&job.dst, 0, y);
    for (int x = 0; x < job.dst.width; x++) {
      HfPosition position = job.map ? job.map->positions[(gsize) y * job.map->width + x]
                                    : hf_project (&job.projection, x, y);
      HfPixel pixel = hf_sample_pixel (&job.sampler, method, channels, position);
      memcpy (out + x * channels, pixel.channel, channels);
    }
  }
}

HF_INLINE void
sample_channels (const HfSampleJob *job, HfRows rows, int channels)
{
  if (job->sampler.method == HF_SAMPLE_BILINEAR)
    sample_rows (job, rows, HF_SAMPLE_BILINEAR, channels);
  else
    sample_rows (job, rows, job->sampler.method, channels);
}

void
hf_plain_sample (const HfSampleJob *job, HfRows rows)
{
  if (job->dst.channels == 1)
    sample_channels (job, rows, 1);
  else if (job->dst.channels == 2)
    sample_channels (job, rows, 2);
  else if (job->dst.channels == 3)
    sample_channels (job, rows, 3);
  else
    sample_channels (job, rows, 4);
}
