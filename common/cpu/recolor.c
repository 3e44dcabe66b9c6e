/* Recolouring and packing. */
#include "common/cpu/lanes.h"

#include "common/pixel/pack.h"
#include "common/pixel/recolor.h"

HF_INLINE void
recolor_run (const HfRecolorJob *job, int x, int y, int count)
{
  Pixels pixels[HF_MAX_PLANES] = { 0 };
  UNROLL
  for (int p = 0; p < HF_MAX_PLANES; p++)
    if (p < job->n_src)
      pixels[p] =
          load_sized (hf_plane_at (&job->src[p], x, y), count, hf_plane_pixel_size (&job->src[p]));
  hf_recolor (job, job->light.tables != NULL, x, y, pixels);
  UNROLL
  for (int p = 0; p < HF_MAX_PLANES; p++)
    if (p < job->n_dst)
      store_sized (hf_plane_at (&job->dst[p], x, y), pixels[p], count,
                   hf_plane_pixel_size (&job->dst[p]));
}

void
NAME (recolor) (const HfRecolorJob *shared_job, HfRows rows)
{
  const HfRecolorJob job = *shared_job; /* which the compiler knows that no pixel overlaps */
  int width = job.dst[0].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    int x = 0;
    for (; x + LANES <= width; x += LANES)
      recolor_run (&job, x, y, LANES);
    if (LANES > 1 && x < width)
      recolor_run (&job, x, y, width - x);
  }
}

void
NAME (pack) (const HfPackJob *shared_job, HfRows rows)
{
  const HfPackJob job = *shared_job;
  int n_groups = job.packed.width / hf_group_words (job.packing);
  for (int y = rows.top; y < rows.bottom; y++)
    for (int group = 0; group < n_groups; group += LANES)
      hf_pack_groups (&job, group, y, hf_min (n_groups - group, LANES));
}
