/* Where a face is cut: from a region of interest to its crop's matrix. Any thread may call. */
#pragma once

#include "common/matrix.h"
#include "gst/element/regions.h"

G_BEGIN_DECLS

typedef enum {
  HF_TEMPLATE_ARCFACE_112,
  HF_TEMPLATE_ARCFACE_128,
  HF_TEMPLATE_FFHQ,
} HfTemplate;

typedef struct {
  int size; /* the crop's side */
  double margin;
  HfTemplate template;
} HfAlignment;

/* The similarity from the frame's pixels to the crop's: by the region's landmarks if it has any,
 * else by its box. The error says what is wrong with the region. */
gboolean hf_align (const HfAlignment *self, const HfRegion *region, HfMatrix *matrix,
                   GError **error);

G_END_DECLS
