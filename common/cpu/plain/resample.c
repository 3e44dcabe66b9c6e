/* Warps and remaps in plain C. */
#include "common/cpu/routines.h"

#include <string.h>

HF_INLINE void
resample_rows (const HfResampleJob *shared_job, HfRows rows, HfResampleMethod method,
               HfPixelKind kind)
{
  int size = kind.channels << kind.type;
  HfResampleJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  for (int y = rows.top; y < rows.bottom; y++) {
    uint8_t *out = hf_plane_at (&job.dst, 0, y);
    for (int x = 0; x < job.dst.width; x++) {
      HfPosition position = job.map ? job.map->positions[(gsize) y * job.map->width + x]
                                    : hf_project (&job.projection, x, y);
      HfPixel pixel = hf_resample_pixel (&job.sampler, method, kind, position);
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
