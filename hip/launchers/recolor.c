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

gboolean
hf_gpu_recolor (HfBackend *backend, const HfRecolorJob *job, GError **error)
{
  const char *kernel = job->light.tables ? "hf_recolor_light" : "hf_recolor_pixels";
  int height = HF_RECOLOR_TILE_HEIGHT;
  if (changes_depth_of_plane (job)) {
    kernel = job->dst[0].channels == 1 ? "hf_recolor_plane_1" : "hf_recolor_plane_2";
    height *= HF_RECOLOR_PLANE_ROWS;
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
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}
