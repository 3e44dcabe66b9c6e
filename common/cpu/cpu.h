/* The CPU back end. Its planes are in host memory, and its passes have finished when `run` returns.
 */
#pragma once

#include "common/backend.h"
#include "common/cpu/levels.h"
#include "common/cpu/parallel.h"

G_BEGIN_DECLS

HfBackend *hf_cpu_backend_new (HfCpuLevel level);
/* 0, the default, is every core. */
void hf_cpu_backend_set_threads (HfBackend *backend, int n_threads);
/* Cuts every job into this many bands of rows, so that tests can share small pictures among
 * threads. With 0, the default, the number follows the size of the job. */
void hf_cpu_backend_force_bands (HfBackend *backend, int n_bands);

/* Copies rows that a device will read next, past the CPU's caches, out of which it would read them
 * at half the speed. Each row of `dst` begins at a multiple of 16 bytes. */
void hf_copy_uncached (uint8_t *dst, gsize dst_stride, const uint8_t *src, gsize src_stride,
                       gsize bytes, gsize rows);

G_END_DECLS
