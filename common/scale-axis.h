/* The weights of each scaling method, along one axis. */
#pragma once

#include "common/filter.h"
#include "common/scale.h"

G_BEGIN_DECLS

/* A picture's length, and a plane's sample i at picture position i * step + offset. */
typedef struct {
  int length;
  int step;
  double offset;
} HfScaleSide;

HfRealAxis *hf_scale_axis_new (const HfScaleParams *params, HfScaleSide in, HfScaleSide out);

/* The three-lobed Lanczos window, which warps use too. */
double hf_lanczos (double distance);

G_END_DECLS
