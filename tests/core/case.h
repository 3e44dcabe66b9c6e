/* Seeded random cases of every operation. These variables choose among them:
 *
 *   HF_TEST_SEED=n     draw other cases
 *   HF_TEST_ROUNDS=n   run n times as many; above 1, video-sized ones too
 *   HF_TEST_CASE=n     run only the one of that number, with -p and the path that reported it
 *
 * With --verbose, each case is described before it runs. */
#pragma once

#include "common/blur.h"
#include "common/cut.h"
#include "common/mix.h"
#include "common/scale.h"
#include "common/tensor.h"
#include "common/view.h"
#include "common/warp.h"
#include "tests/core/picture.h"

enum {
  MAX_PARTS = 40, /* regions, layers or crops */
  MAX_POINTS = 7,
  MAX_PICTURES = 1 + 2 * MAX_PARTS,
};

typedef enum {
  CASE_LARGE = 1 << 0, /* frames are video-sized */
  CASE_WILD = 1 << 1,  /* some geometry, floats and counts are too extreme for an accurate answer */
} CaseFlags;

typedef struct Case Case;

typedef struct {
  const char *name;
  void (*draw) (Case *self);
  /* `images` stand for the case's pictures, where the back end reaches them. */
  gboolean (*run) (const Case *self, HfPasses *passes, const HfImage *images, GError **error);
} Operation;

struct Case {
  const Operation *operation;
  int number;
  CaseFlags flags;
  GRand *dice;
  GString *description;
  int alignment; /* of all its pictures, or 0 where each has its own */
  /* The source or frame first. Then the destination, the crops, or each layer and its mask. */
  GPtrArray *pictures;

  int n_parts;
  HfScaleParams scale;
  HfBlurParams blur;
  HfShape shapes[MAX_PARTS]; /* a mask is the last of `pictures` */
  HfPoint points[MAX_POINTS];
  HfTensorShape tensor;
  HfSlotParams slots[MAX_PARTS];
  HfWarpParams warp;      /* a remap uses its `sample` */
  GBytes *map;            /* an .npy file */
  const float *positions; /* in `map`: x and y for each output pixel */
  HfLensModel lens_model;
  HfLook look;
  HfLayer layers[MAX_PARTS]; /* the images are those of `pictures` */
  HfMatrix to_crops[MAX_PARTS];
  bool antialias; /* the crops */
  HfBackground background;
};

extern const Operation scale_operation, convert_operation, framing_operation, light_operation,
    subsampling_operation, weighted_operation, lopsided_operation, blur_operation,
    blur_inside_operation, warp_operation, turn_operation, remap_operation, composite_operation,
    cut_operation, antialias_operation, mix_operation, shaped_operation, shaped_inside_operation,
    tensor_operation, untensor_operation, view_operation;

/* Takes its cases in turn from a list, for the GPU kernels that random ones seldom reach. */
extern const Operation rare_scale_operation;
extern const int n_rare_scalings;
/* Pastes colours that are ties, so that an error in the last bit of a float changes a byte. */
extern const Operation tied_composite_operation;

/* Adds the test /GROUP/NAME for each operation. */
typedef void (*OperationTest) (const Operation *operation, gconstpointer data);
void case_add_tests (const char *group, OperationTest test, gconstpointer data);

/* HF_TEST_ROUNDS. */
int case_rounds (void);

/* Calls `check` on `count` cases a round, and fails the test with the cases for which it gives a
 * fault. */
typedef char *(*CaseCheck) (const Case *self, gconstpointer user_data);
void case_check_all (const Operation *operation, int count, CaseFlags flags, CaseCheck check,
                     gconstpointer user_data);

static inline const Picture *
case_picture (const Case *self, int index)
{
  return self->pictures->pdata[index];
}

/* For the operations' `draw`. */
void case_note (Case *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void case_note_matrix (Case *self, HfMatrix matrix);
HfFormat case_draw_format (Case *self);
HfFormat case_draw_format_sized (Case *self, int width, int height);
void case_draw_lighting (Case *self, HfFormat *format);
/* Mostly one that overlaps the frame; it may reach past any edge. */
HfRect case_draw_rect (Case *self, const HfFormat *frame);
/* From the pixels of `from` to those of `to`. */
HfMatrix case_draw_matrix (Case *self, const HfFormat *from, const HfFormat *to, bool perspective);
const Picture *case_add_picture (Case *self, const char *role, const HfFormat *format);
