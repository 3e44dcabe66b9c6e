/* Drawing coverages, and working through them. */
#include "common/cpu/lanes.h"

#include "common/pixel/mask.h"

void
NAME (cover) (const HfCoverJob *job, HfRows rows)
{
  if (!can_gather (&job->mask)) {
    hf_plain_cover (job, rows);
    return;
  }
  for (int y = rows.top; y < rows.bottom; y++)
    for (int x = 0; x < job->dst.width; x += LANES)
      hf_cover_write (job, x, y, hf_min (job->dst.width - x, LANES),
                      hf_cover_read (job, job->kind, x, y));
}

void
NAME (mask) (const HfMaskJob *shared_job, HfRows rows)
{
  const HfMaskJob job = *shared_job;

  if (!can_gather (&job.src) || !can_gather (&job.coverage)) {
    hf_plain_mask (shared_job, rows);
    return;
  }
  for (int y = rows.top; y < rows.bottom; y++)
    for (int x = 0; x < job.dst.width; x += LANES)
      hf_mask_run (&job, job.step, x, y, hf_min (job.dst.width - x, LANES));
}
