/* Prints the launches that the benchmark's cases make on an AMD card, and runs none. Its rows are:
 * kernel, threads, shared bytes, case. It stands in for all of launch.h, so it needs no GPU. */
#include "tests/benchmarks/kernels/cases.h"
#include "tests/benchmarks/kernels/workers.h"

enum {
  COMPUTE_UNITS = 96,
  FRAME_BYTES = 3840 * 2160 * 4,
};

static char *current_case;
/* Stands for all device memory, which nothing here reads or writes. */
static _Alignas (256) uint8_t frames[2][FRAME_BYTES];

const HfGpuTraits *
hf_stream_get_traits (HfStream *self)
{
  static const HfGpuTraits traits = { COMPUTE_UNITS, .wave_size = 64, .shared_bytes = 64 * 1024 };
  return &traits;
}

gboolean
hf_stream_launch (HfStream *self, const HfLaunch *launch, const void *args, GError **error)
{
  g_print ("%s\t%u\t%u\t%s\n", launch->kernel, launch->threads, launch->shared_bytes, current_case);
  return TRUE;
}

HfDeviceBuffer *
hf_device_buffer_new (HfStream *stream, const void *contents, gsize size, GError **error)
{
  return g_aligned_alloc (1, MAX (size, 1), 256);
}

void
hf_device_buffer_free (HfDeviceBuffer *self)
{
  g_aligned_free (self);
}

uint8_t *
hf_device_buffer_get_address (const HfDeviceBuffer *self)
{
  return (uint8_t *) self;
}

/* Frees the worker. */
static void
list (Worker *worker, HfFormat in, HfFormat out, const char *format, const char *name)
{
  HfImage src = hf_image_lay_out (&in, 4, frames[0]), dst = hf_image_lay_out (&out, 4, frames[1]);
  current_case = g_strjoin (" ", format, name, NULL);
  worker->run (worker, &src, &dst);
  worker->free (worker);
  g_free (current_case);
}

static void
list_work (const Work *work, const char *from, const char *to)
{
  HfFormat in = hf_format_make (from, work->in.width, work->in.height);
  HfFormat out = hf_format_make (to, work->out.width, work->out.height);
  list (our_worker_new (work, &in, &out, hf_gpu_backend_new (NULL)), in, out, from, work->name);
}

int
main (void)
{
  static const char *const formats[] = { "RGBA", "RGB", "GRAY8", "NV12" };
  const Work *const lists[] = { default_works, works, awkward_works, rare_works };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
      for (const Work *work = lists[i]; work->name; work++)
        list_work (work, formats[f], formats[f]);
    for (LayersKind kind = 0; kind < LAYERS_NONE; kind++)
      list (layers_worker_new (kind, hf_gpu_backend_new (NULL)),
            hf_format_make ("RGBA", 3840, 2160), hf_format_make (formats[f], 3840, 2160),
            formats[f], "layers");
  }
  for (const Conversion *conversion = conversions; conversion->in; conversion++)
    list_work (&conversion->work, conversion->in, conversion->out);
  return 0;
}
