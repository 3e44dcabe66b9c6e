/* What is timed, in terms that both we and the peers understand. */
#pragma once

#include "common/scale.h"
#include "common/warp.h"
#include "tests/core/formats.h"

G_BEGIN_DECLS

typedef enum {
  WORK_SCALE,
  WORK_BLUR,
  WORK_WARP,
  WORK_REMAP,
} WorkKind;

typedef struct {
  int width, height;
} Size;

// clang-format off
#define UHD { 3840, 2160 }
#define FHD { 1920, 1080 }
// clang-format on

typedef struct {
  const char *name;
  WorkKind kind;
  Size in, out;
  HfScaleMethod scale_method;
  bool antialias; /* which the peers cannot do: they then do less work than we do */
  double sigma;
  int radius;
  HfResampleMethod resample_method;
  bool perspective;
  double degrees, zoom; /* of a warp; with no zoom, it turns by 10 degrees and enlarges by 1.3 */
  /* The border, where it is not the usual one: replicate for scales and blurs, and constant for
   * warps and remaps. */
  const HfBorder *border;
  bool weight_by_alpha;
  HfTurn turn;
  bool is_pq; /* the input, with the output in SDR */
} Work;

/* What every back end is timed on; the last has no name. */
extern const Work works[];

/* Whether it is a scale or a blur. */
bool work_is_filter (const Work *self);
HfBorder work_get_border (const Work *self);
/* From the output to the input. */
HfMatrix work_get_matrix (const Work *self);
/* An x and a y for each output pixel. */
void work_fill_map (const Work *self, float *positions);

/* One way to do some work on frames of one format. */
typedef struct Worker Worker;
struct Worker {
  void (*run) (Worker *self, const HfImage *src, const HfImage *dst);
  void (*free) (Worker *self);
};

/* Takes the back end. */
Worker *our_worker_new (const Work *work, const HfFormat *in, const HfFormat *out,
                        HfBackend *backend);

/* With `approximate`, OpenCV may use its faster and coarser paths; scaling has none. */
Worker *opencv_worker_new (const Work *work, bool approximate, int n_threads);
const char *opencv_name (void);

G_END_DECLS
