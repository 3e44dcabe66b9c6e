/* A scale's parameters, and the weights that they give along one axis. */
#pragma once

#include "common/filter.h"

G_BEGIN_DECLS

typedef enum {
  HF_SCALE_NEAREST,
  HF_SCALE_BILINEAR,
  HF_SCALE_AREA,
  HF_SCALE_BICUBIC,
  HF_SCALE_MITCHELL,
  HF_SCALE_LANCZOS,
} HfScaleMethod;

typedef enum {
  HF_COORDINATES_HALF_PIXEL,
  HF_COORDINATES_ALIGN_CORNERS,
  HF_COORDINATES_ASYMMETRIC,
} HfCoordinates;

typedef struct {
  HfScaleMethod method;
  bool antialias;
  double cubic_a; /* -1 to 0 */
  HfCoordinates coordinates;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
  /* Where the picture goes in the output, the rest being `border_color`; empty for all of it. It
   * starts on a chroma sample, and ends on one or at the output's edge. */
  HfRect picture;
} HfScaleParams;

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
