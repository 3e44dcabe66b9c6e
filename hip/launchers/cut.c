#include "hip/kernels/cut.h"

#include "hip/launchers/launchers.h"

#include <string.h>

extern const HfModule hf_module_cut;

G_STATIC_ASSERT (sizeof (HfCutArgs) <= HF_MAX_ARGUMENT_BYTES);

static bool
is_usual (const HfCutJob *job)
{
  bool suits = job->frame.planes[0].type == HF_SAMPLE_UINT8;
  for (const HfCutCrop *crop = job->crops; crop < job->crops + job->n_crops; crop++)
    suits &= crop->canvas.n_planes == 1 && crop->canvas.planes[0].type == HF_SAMPLE_UINT8 &&
             hf_footprint_count (&crop->footprint) == 1;
  return suits;
}

gboolean
hf_gpu_cut (HfBackend *backend, const HfCutJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfCutArgs args = { .frame = job->frame, .color = job->color };
  gsize size = job->n_crops * sizeof (HfCutCrop);
  g_autoptr (HfDeviceBuffer) table = NULL;

  if (size <= sizeof args.few)
    memcpy (args.few, job->crops, size);
  else if ((table = hf_device_buffer_new (stream, job->crops, size, error)))
    args.many = (const HfCutCrop *) hf_device_buffer_get_address (table);
  else
    return FALSE;

  const HfPlane *crop = &job->crops[0].canvas.planes[0];
  HfLaunch launch = {
    .module = &hf_module_cut,
    .kernel = table            ? "hf_cut_many"
              : is_usual (job) ? "hf_cut_usual"
                               : "hf_cut_few",
    .blocks = { hf_ceil_div (crop->width, HF_CUT_TILE_WIDTH),
                hf_ceil_div (crop->height, HF_CUT_TILE_HEIGHT), job->n_crops },
    .threads = HF_CUT_THREADS,
  };
  return hf_stream_launch (stream, &launch, &args, error);
}
