#include "hip/launchers/paste.h"

extern const HfModule hf_module_paste;

G_STATIC_ASSERT (sizeof (HfPasteArgs) <= HF_MAX_ARGUMENT_BYTES);

static const HfPasteKernels kernels = {
  .module = &hf_module_paste,
  .few = "hf_paste_few",
  .many = "hf_paste_many",
  .n_few = HF_PASTE_FEW,
  .few_offset = offsetof (HfPasteArgs, few),
  .layer_size = sizeof (HfPasteLayer),
};

gboolean
hf_gpu_paste (HfBackend *backend, const HfPasteJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  if (hf_paste_rgb_suits (job))
    return hf_paste_rgb (stream, job, error);

  HfPasteArgs args = { 0 };
  return hf_paste_launch (stream, &kernels, &args.tiles, job, job->layers, error);
}
