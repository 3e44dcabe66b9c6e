/* What the CPU back end is made of: for each kind of job, a routine that writes some of its rows.
 * Each level has a table of them. Any thread may call one, and several may share a job. */
#pragma once

#include "common/filter.h"
#include "common/pixel/convert.h"
#include "common/pixel/layer.h"
#include "common/pixel/mask-jobs.h"
#include "common/pixel/packing.h"
#include "common/pixel/tensor-jobs.h"
#include "common/resample.h"

/* From `top` to just above `bottom`. */
typedef struct {
  int top, bottom;
} HfRows;

/* A pass of filters, and the pass of conversions that alone reads their outputs. */
typedef struct {
  const HfFilterJob *filters;
  const HfConvertJob *converts;
  int n_filters, n_converts;
} HfFusedJob;

/* Writes rows of the last conversion's output, and the same part of the picture in the others'. */
typedef void (*HfFusedRoutine) (const HfFusedJob *job, HfRows rows);

typedef struct HfCpuRoutines {
  /* Optional: stores in the filter's `derived` what `filter` reads there. */
  void (*prepare_filter) (HfFilter *filter, const HfBackend *backend);
  void (*filter) (const HfFilterJob *job, HfRows rows);
  void (*convert) (const HfConvertJob *job, HfRows rows);
  void (*recolor) (const HfRecolorJob *job, HfRows rows);
  void (*pack) (const HfPackJob *job, HfRows rows);
  /* Optional: a routine that runs both passes as one, or NULL. The filters have been prepared. */
  HfFusedRoutine (*find_fused) (const HfFusedJob *job);
  void (*resample) (const HfResampleJob *job, HfRows rows);
  /* The rows lie within the layer's bounds on that grid. */
  void (*paste) (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows);
  void (*cut) (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows);
  void (*tensor) (const HfTensorJob *job, int index, HfRows rows);
  void (*untensor) (const HfUntensorJob *job, HfRows rows);
  void (*cover) (const HfCoverJob *job, HfRows rows);
  void (*mask) (const HfMaskJob *job, HfRows rows);
  void (*view) (const HfViewJob *job, HfRows rows);
} HfCpuRoutines;

void hf_plain_filter (const HfFilterJob *job, HfRows rows);
void hf_plain_convert (const HfConvertJob *job, HfRows rows);
void hf_plain_recolor (const HfRecolorJob *job, HfRows rows);
void hf_plain_pack (const HfPackJob *job, HfRows rows);
void hf_plain_resample (const HfResampleJob *job, HfRows rows);
void hf_plain_paste (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows);
void hf_plain_cut (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows);
void hf_plain_tensor (const HfTensorJob *job, int index, HfRows rows);
void hf_plain_untensor (const HfUntensorJob *shared_job, HfRows rows);
void hf_plain_cover (const HfCoverJob *job, HfRows rows);
void hf_plain_mask (const HfMaskJob *shared_job, HfRows rows);
void hf_plain_view (const HfViewJob *job, HfRows rows);

/* The calling thread's own working memory, aligned to HF_SCRATCH_ALIGNMENT and valid until it asks
 * again. */
void *hf_cpu_workspace (gsize size);

void hf_cpu_fill (uint8_t *pixels, int count, int pixel_size, HfPixel color);
/* Copies `count` pixels from (x, y) onwards of a filter's source, as its border extends it. */
void hf_cpu_extend_row (const HfFilterJob *job, int x, int y, int count, uint8_t *pixels);
