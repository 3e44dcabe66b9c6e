#include "hip/kernels/tensor.h"

#include "hip/launchers/launchers.h"

#include <string.h>

extern const HfModule hf_module_tensor;

G_STATIC_ASSERT (sizeof (HfTensorArgs) <= HF_MAX_ARGUMENT_BYTES);

static HfLaunch
choose_launch (const HfTensorJob *job, bool has_table)
{
  static const char *const kernels[][2] = {
    { "hf_tensor_usual_few", "hf_tensor_usual_many" },
    { "hf_tensor_two_taps_few", "hf_tensor_two_taps_many" },
    { "hf_tensor_filtered_few", "hf_tensor_filtered_many" },
  };
  HfSlotKind kind = HF_SLOT_USUAL;

  for (int i = 0; i < job->n_slots; i++)
    kind = MAX (kind, hf_slot_get_kind (&job->slots[i].source));
  return hf_rows_launch (&hf_module_tensor, kernels[kind][has_table], job->first.width,
                         job->first.height, kind == HF_SLOT_USUAL ? HF_ROWS_PER_THREAD : 1,
                         job->n_slots);
}

/* Returns whether the arguments could take all the slots. */
static bool
embed_slots (const HfTensorJob *job, HfTensorArgs *args)
{
  args->colors = job->slots->colors;
  for (int i = 0; i < job->n_slots; i++) {
    const HfSlot *slot = &job->slots[i];
    if (i == HF_TENSOR_FEW || memcmp ((const char *) &slot->colors, (const char *) &args->colors,
                                      sizeof args->colors) != 0)
      return false;
    args->few[i] = slot->source;
  }
  return true;
}

gboolean
hf_gpu_tensor (HfBackend *backend, const HfTensorJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfTensorArgs args = { .first = job->first };
  g_autoptr (HfDeviceBuffer) table = NULL;

  if (!embed_slots (job, &args)) {
    if (!(table = hf_device_buffer_new (stream, job->slots, job->n_slots * sizeof (HfSlot), error)))
      return FALSE;
    args.many = (const HfSlot *) hf_device_buffer_get_address (table);
  }

  HfLaunch launch = choose_launch (job, table != NULL);
  return hf_stream_launch (stream, &launch, &args, error);
}

gboolean
hf_gpu_untensor (HfBackend *backend, const HfUntensorJob *job, GError **error)
{
  HfLaunch launch =
      hf_rows_launch (&hf_module_tensor, "hf_untensor", job->dst.width, job->dst.height, 1, 1);
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}
