/* What the launchers ask of a stream: to run kernels, and to hold their device buffers. */
#pragma once

#include "common/backend.h"

G_BEGIN_DECLS

typedef struct HfStream HfStream;

/* The code built from one file of kernels/, for every vendor. Each is a generated constant,
 * hf_module_NAME. */
typedef struct HfModule HfModule;

enum {
  HF_MAX_SHARED_BYTES = 48 * 1024, /* what every supported GPU gives a block without asking */
  HF_MAX_ARGUMENT_BYTES = 4000,
};

typedef struct {
  int compute_units;
  int wave_size, shared_bytes; /* a compute unit's; they only guide the choice of a block's size */
  bool has_mma;                /* NVIDIA from compute capability 8.0: mma.m16n8k32 and cp.async */
} HfGpuTraits;

typedef struct {
  const HfModule *module;
  const char *kernel; /* static */
  unsigned blocks[3];
  unsigned threads;
  unsigned shared_bytes;
} HfLaunch;

const HfGpuTraits *hf_stream_get_traits (HfStream *self);

/* Queues a kernel that takes one struct, loading its module if this is its first use. */
gboolean hf_stream_launch (HfStream *self, const HfLaunch *launch, const void *args,
                           GError **error);

/* Device memory that one stream alone uses, aligned to 256 bytes. A buffer keeps its stream alive.
 *
 * Up to 4 MiB, making and freeing one waits for no queued work. A freed buffer is reused behind the
 * work that was queued before, so making one for each frame allocates nothing once warm. A larger
 * one waits for the stream when it is made with contents, and again when it is freed. */
typedef struct HfDeviceBuffer HfDeviceBuffer;

/* `contents` is copied before this returns; NULL leaves the buffer undefined. */
HfDeviceBuffer *hf_device_buffer_new (HfStream *stream, const void *contents, gsize size,
                                      GError **error);
void hf_device_buffer_free (HfDeviceBuffer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfDeviceBuffer, hf_device_buffer_free)
uint8_t *hf_device_buffer_get_address (const HfDeviceBuffer *self);

/* The GPU back end, which queues all its work on `stream`. The stream must outlive it. */
HfBackend *hf_gpu_backend_new (HfStream *stream);
/* The same, kept to the kernels that every vendor has. With it, tests and benchmarks run on an
 * NVIDIA card what an AMD card runs. */
HfBackend *hf_gpu_backend_new_portable (HfStream *stream);

G_END_DECLS
