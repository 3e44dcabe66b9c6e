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

/* One of the eight ways to turn or flip a picture: it is mirrored first, and then transposed. */
typedef struct {
  bool mirrors_x, mirrors_y, transposes;
} HfTurn;

/* A part of a picture, in pixels from its top left edge. */
typedef struct {
  double x, y, width, height;
} HfWindow;

/* How the rows of the input become those of the output. */
typedef enum {
  HF_SCAN_FRAME,
  HF_SCAN_TOP_FIELD, /* that field alone makes the frame */
  HF_SCAN_BOTTOM_FIELD,
  HF_SCAN_FIELDS, /* each makes the same field; the turn may only mirror across */
} HfScan;

typedef struct {
  HfScaleMethod method;
  bool antialias;
  double cubic_a; /* -1 to 0 */
  HfCoordinates coordinates;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
  bool dither; /* where the depth falls */
  /* Where the picture goes in the output, the rest being `border_color`; empty for all of it. It
   * starts on a chroma sample, and ends on one or at the output's edge. With HF_SCAN_FIELDS, that
   * holds in each field, and it has at least four rows. */
  HfRect picture;
  /* The part of the input that is shown, before it is turned; with no width, all of it. It lies
   * inside, and the border begins beyond the pixels that it touches. */
  HfWindow window;
  HfRect source; /* if not empty, the border begins beyond this instead; it holds the window */
  HfTurn turn;
  HfScan scan; /* fields need an input of at least four rows */
} HfScaleParams;

/* One axis of a plane. The picture reaches from `start` for `length` pixels, and the plane's sample
 * i lies on the centre of pixel i * step + offset. */
typedef struct {
  double start, length;
  int size, step;
  double offset;
} HfScaleSide;

HfRealAxis *hf_scale_axis_new (const HfScaleParams *params, HfScaleSide in, HfScaleSide out);

/* The three-lobed Lanczos window, which warps use too. */
double hf_lanczos (double distance);

G_END_DECLS
