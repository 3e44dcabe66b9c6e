#include "hip/kernels/recolor.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_recolor;

static bool
changes_depth_of_plane (const HfRecolorJob *job)
{
  const HfPlane *src = job->src, *dst = job->dst;
  return !job->light.tables && job->n_src == 1 && job->n_dst == 1 && src->channels <= 2 &&
         src->channels == dst->channels &&
         (src->type == HF_SAMPLE_UINT16 || dst->type == HF_SAMPLE_UINT16);
}

static bool
is_semi_planar (const HfPlane *planes, int n_planes, HfSampleType type)
{
  return n_planes == 2 && planes[0].type == type && planes[0].channels == 1 &&
         planes[1].channels == 2;
}

static bool
maps_tones_to_bytes (const HfRecolorJob *job)
{
  return job->light.tables && job->light.tone && !job->light.to_scene &&
         is_semi_planar (job->src, job->n_src, HF_SAMPLE_UINT16) &&
         is_semi_planar (job->dst, job->n_dst, HF_SAMPLE_UINT8);
}

gboolean
hf_gpu_recolor (HfBackend *backend, const HfRecolorJob *job, GError **error)
{
  const char *kernel = job->light.tables ? "hf_recolor_light" : "hf_recolor_pixels";
  int height = HF_RECOLOR_TILE_HEIGHT;
  if (changes_depth_of_plane (job)) {
    kernel = job->dst[0].channels == 1 ? "hf_recolor_plane_1" : "hf_recolor_plane_2";
    height *= HF_RECOLOR_PLANE_ROWS;
  } else if (maps_tones_to_bytes (job)) {
    kernel = "hf_recolor_to_sdr";
  }

  HfLaunch launch = {
    .module = &hf_module_recolor,
    .kernel = kernel,
    .blocks = { hf_ceil_div (job->dst[0].width, HF_RECOLOR_TILE_WIDTH),
                hf_ceil_div (job->dst[0].height, height), 1 },
    .threads = HF_RECOLOR_THREADS,
  };
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}

gboolean
hf_gpu_pack (HfBackend *backend, const HfPackJob *job, GError **error)
{
  int groups = job->packed.width / hf_group_words (job->packing);
  HfLaunch launch = {
    .module = &hf_module_recolor,
    .kernel = "hf_pack",
    .blocks = { hf_ceil_div (groups, HF_RECOLOR_THREADS), job->packed.height, 1 },
    .threads = HF_RECOLOR_THREADS,
  };
  if (job->unpacks && hf_group_pixels (job->packing) == 2) {
    launch.kernel = "hf_unpack_422";
    launch.blocks[0] = hf_ceil_div (groups, HF_RECOLOR_TILE_WIDTH);
    launch.blocks[1] = hf_ceil_div (job->packed.height, HF_RECOLOR_TILE_HEIGHT * HF_UNPACK_ROWS);
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}
