/* A flat view through a lens, as the numbers that a back end works out its positions from. */
#pragma once

#include "common/maps/lens.h"

G_BEGIN_DECLS

/* The properties of the same names. Angles are degrees. */
typedef struct {
  double zoom; /* above 0 */
  double yaw, pitch, roll;
  double fov; /* below 180; 0 is the lens's own */
} HfLook;

/* The field past which a lens shows nothing, since its model would fold back on itself there. It is
 * slow to find, and the `limit` of every view through that lens. */
double hf_lens_find_limit (const HfLens *lens);

typedef struct {
  HfLens lens;
  double limit;
  int in_width, in_height, out_width, out_height;
  double pixel_aspect; /* of the output */
} HfViewer;

/* For the planes with that siting, in the input and the output alike. */
HfView hf_viewer_look (const HfViewer *self, const HfLook *look, HfSiting siting);
/* Whether that view is the frame as it came. */
bool hf_viewer_is_identity (const HfViewer *self, const HfLook *look);

G_END_DECLS
