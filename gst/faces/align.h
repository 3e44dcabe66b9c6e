/* Where a face is cut: from a region of interest to its crop's matrix. Any thread may call. */
#pragma once

#include "common/matrix.h"
#include "gst/element/file-loader.h"
#include "gst/element/regions.h"

G_BEGIN_DECLS

typedef enum {
  HF_TEMPLATE_NONE = -1,
  HF_TEMPLATE_ARCFACE_112,
  HF_TEMPLATE_ARCFACE_128,
  HF_TEMPLATE_FFHQ,
} HfTemplate;

typedef struct {
  int width, height; /* the crop's */
  HfTemplate template;
  const GArray *points; /* borrowed, from the loader below; unless NULL they replace `template` */
} HfAlignment;

/* Installs `template` at `field`, with `none` only where that is its default, and `template-points`
 * as a file loader's property number 1. */
void hf_alignment_install (GObjectClass *klass, HfField field, HfTemplate default_value);
extern const HfFileLoaderFuncs hf_template_points_loader;

/* The errors of these say what is wrong with the region. */

/* The similarity from the frame's pixels to the crop's that brings its landmarks nearest to the
 * template. */
gboolean hf_align_landmarks (const HfAlignment *self, const HfRegion *region, HfMatrix *matrix,
                             GError **error);
/* Whether a crop can be made of its box. */
gboolean hf_align_check_box (HfRect box, GError **error);
/* The similarity for a square crop about the box, with a margin that is a share of its longer side.
 */
gboolean hf_align_box (int size, double margin, HfRect box, HfMatrix *matrix, GError **error);

G_END_DECLS
