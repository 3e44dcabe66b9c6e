/* The GPU back end's routines, one file to each, and what they have in common. */
#pragma once

#include "common/filter.h"
#include "common/pixel/convert.h"
#include "common/pixel/layer.h"
#include "common/pixel/mask-jobs.h"
#include "common/pixel/tensor-jobs.h"
#include "common/resample.h"
#include "hip/kernels/gather.h"
#include "hip/launch.h"

HfStream *hf_gpu_get_stream (HfBackend *backend);
bool hf_gpu_uses_mma (HfBackend *backend);

gboolean hf_gpu_copy (HfBackend *backend, const HfCopyJob *jobs, int n_jobs, GError **error);
gboolean hf_gpu_filter (HfBackend *backend, const HfFilterJob *jobs, int n_jobs, GError **error);
gboolean hf_gpu_convert (HfBackend *backend, const HfConvertJob *job, GError **error);
gboolean hf_gpu_recolor (HfBackend *backend, const HfRecolorJob *job, GError **error);
gboolean hf_gpu_pack (HfBackend *backend, const HfPackJob *job, GError **error);
/* How many of the jobs, from the first, hf_gpu_resample takes at once. */
int hf_gpu_count_resample_planes (const HfResampleJob *jobs, int n_jobs);
gboolean hf_gpu_resample (HfBackend *backend, const HfResampleJob *jobs, int n_jobs,
                          GError **error);
/* For hf_gpu_resample: runs the jobs if all are quarter turns, and sets `taken` to whether it did.
 */
gboolean hf_gpu_try_transpose (HfBackend *backend, const HfResampleJob *jobs, int n_jobs,
                               bool *taken, GError **error);
gboolean hf_gpu_paste (HfBackend *backend, const HfPasteJob *job, GError **error);
gboolean hf_gpu_cut (HfBackend *backend, const HfCutJob *job, GError **error);
gboolean hf_gpu_tensor (HfBackend *backend, const HfTensorJob *job, GError **error);
gboolean hf_gpu_untensor (HfBackend *backend, const HfUntensorJob *job, GError **error);
gboolean hf_gpu_cover (HfBackend *backend, const HfCoverJob *job, GError **error);
gboolean hf_gpu_view (HfBackend *backend, const HfViewJob *jobs, int n_jobs, GError **error);
gboolean hf_gpu_mask (HfBackend *backend, const HfMaskJob *jobs, int n_jobs, GError **error);

/* Runs the first two of `passes` as one if a kernel can, and sets `fused` to whether it did. */
gboolean hf_gpu_try_fusion (HfBackend *backend, const HfPass *passes, bool *fused, GError **error);

/* The device address of the table that `derived` keeps for this back end, or NULL. */
const void *hf_gpu_find_table (HfBackend *backend, const HfDerived *derived);
/* Uploads a table for `derived` to keep, and returns its device address. */
const void *hf_gpu_keep_table (HfBackend *backend, HfDerived *derived, const void *contents,
                               gsize size, GError **error);

/* The largest power of two, up to 16, that divides the address of each of the plane's rows. */
int hf_plane_alignment (const HfPlane *plane);

/* Puts the blocks of plane `index` below those that the launch has so far. */
void hf_stack_add (HfStack *stack, HfLaunch *launch, int index, int across, int down);

/* The same for a kernel of gather.h. */
void hf_gather_add (HfStack *stack, HfLaunch *launch, int index, const HfPlane *dst);
/* For a kernel of rows.h, whose threads take `rows` pixels each. */
HfLaunch hf_rows_launch (const HfModule *module, const char *kernel, int width, int height,
                         int rows, int n_layers);

/* The map as the tiles of kernels/resample.h, followed by their residuals. */
GBytes *hf_map_pack (const HfPositions *map, GError **error);
