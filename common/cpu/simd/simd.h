/* The routines of the level being compiled. Each gives the bytes of its plain twin. */
#pragma once

#include "common/cpu/routines.h"
#include "common/cpu/simd/pixels.h"

void LEVEL (prepare_filter) (HfFilter *filter, const HfBackend *backend);
void LEVEL (filter) (const HfFilterJob *job, HfRows rows);
bool LEVEL (suits_two_tap) (const HfFilter *filter);
void LEVEL (filter_two_tap) (const HfFilterJob *job, HfRows rows);
void LEVEL (filter_words) (const HfFilterJob *job, HfRows rows);
void LEVEL (filter_wide) (const HfFilterJob *job, HfRows rows);
void LEVEL (convert) (const HfConvertJob *job, HfRows rows);
void LEVEL (recolor) (const HfRecolorJob *job, HfRows rows);
void LEVEL (pack) (const HfPackJob *job, HfRows rows);
HfFusedRoutine LEVEL (find_fused) (const HfFusedJob *job);
void LEVEL (resample) (const HfResampleJob *job, HfRows rows);
void LEVEL (resample_words) (const HfResampleJob *job, HfRect tile);
/* Writes the rows only if the job merely moves whole pixels, and is not tiny. */
bool LEVEL (try_turn) (const HfResampleJob *job, HfRows rows);
void LEVEL (antialias) (const HfResampleJob *job, HfRows rows);
void LEVEL (paste) (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows);
void LEVEL (cut) (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows);
void LEVEL (tensor) (const HfTensorJob *job, int index, HfRows rows);
void LEVEL (untensor) (const HfUntensorJob *shared_job, HfRows rows);
void LEVEL (cover) (const HfCoverJob *job, HfRows rows);
void LEVEL (mask) (const HfMaskJob *shared_job, HfRows rows);
void LEVEL (view) (const HfViewJob *job, HfRows rows);
