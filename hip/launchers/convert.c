#include "hip/kernels/convert.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_convert;

gboolean
hf_gpu_convert (HfBackend *backend, const HfConvertJob *job, GError **error)
{
  HfLaunch launch = {
    .module = &hf_module_convert,
    .kernel = "hf_convert",
    .blocks = { hf_ceil_div (job->dst[0].width, HF_CONVERT_TILE_WIDTH),
                hf_ceil_div (job->dst[0].height, HF_CONVERT_TILE_HEIGHT), 1 },
    .threads = HF_CONVERT_THREADS,
  };
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}
