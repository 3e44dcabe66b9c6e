#include "hip/kernels/sample.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_sample;

static const char *
choose_kernel (const HfSampler *sampler)
{
  static const char *const kernels[][3] = {
    [HF_SAMPLE_NEAREST] = { "hf_sample_nearest_planar", "hf_sample_nearest_3",
                            "hf_sample_nearest_4" },
    [HF_SAMPLE_BILINEAR] = { "hf_sample_bilinear_planar", "hf_sample_bilinear_3",
                             "hf_sample_bilinear_4" },
    [HF_SAMPLE_BICUBIC] = { "hf_sample_bicubic_planar", "hf_sample_bicubic_3",
                            "hf_sample_bicubic_4" },
    [HF_SAMPLE_LANCZOS] = { "hf_sample_lanczos_planar", "hf_sample_lanczos_3",
                            "hf_sample_lanczos_4" },
  };
  if (sampler->alpha != HF_NO_ALPHA && sampler->method != HF_SAMPLE_NEAREST)
    return "hf_sample_weighted_4";
  return kernels[sampler->method][MAX (sampler->src.channels - 2, 0)];
}

static const HfMapTile *
share_map (HfBackend *backend, HfPositions *map, GError **error)
{
  const HfMapTile *tiles = hf_gpu_find_table (backend, &map->derived);
  if (tiles)
    return tiles;

  g_autoptr (GBytes) packed = hf_map_pack (map);
  return hf_gpu_keep_table (backend, &map->derived, g_bytes_get_data (packed, NULL),
                            g_bytes_get_size (packed), error);
}

/* Several jobs are the planes of one frame, so each has one or two channels. */
gboolean
hf_gpu_sample (HfBackend *backend, const HfSampleJob *jobs, int n_jobs, GError **error)
{
  HfLaunch launch = { .module = &hf_module_sample, .kernel = choose_kernel (&jobs[0].sampler) };
  HfSampleArgs args = { 0 };

  for (int i = 0; i < n_jobs; i++) {
    const HfSampleJob *job = &jobs[i];
    args.planes[i] = (HfSamplePlane) {
      .gather = hf_gather_add (&args.stack, &launch, i, &job->sampler, &job->dst,
                               hf_sample_taps (job->sampler.method)),
      .projection = job->projection,
      .tiles_across = hf_ceil_div (job->dst.width, HF_GATHER_TILE),
    };
    if (job->map && !(args.planes[i].map = share_map (backend, job->map, error)))
      return FALSE;
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}
