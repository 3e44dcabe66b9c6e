/* Where an operation moves the picture, for what must follow it: points, and regions that have to
 * cover every pixel which shows them. A geometry is a value. One with a map serves one thread at a
 * time, but for hf_geometry_to_input. */
#pragma once

#include "common/remap.h"

G_BEGIN_DECLS

enum {
  HF_MAX_REGION_IMAGES = 256
};

typedef struct {
  HfMatrix to_input; /* from the output's pixels to the input's; it may be singular */
  /* Where the pixels are really read. A scaler's `coordinates` shift that by less than a pixel of
   * the smaller picture, while its points go from edge to edge. */
  HfMatrix to_samples;
  HfRemap *map;    /* borrowed; if set, it replaces the matrices */
  HfRect source;   /* the part of the input that is read */
  HfBorder border; /* what lies beyond that */
  HfRect picture;  /* the part of the output that shows it */
} HfGeometry;

/* One place at which the output shows a region. */
typedef struct {
  HfRect rect;
  HfMatrix unfold; /* from the region to that image of it in the input as the border extends it */
} HfRegionImage;

/* Cuts off what lies so far beyond any frame that sums of coordinates could overflow. A rectangle
 * with area keeps some. */
HfRect hf_rect_within_reach (double x, double y, double width, double height);
/* The rectangle as counted from another pixel, within reach. */
HfRect hf_rect_from_origin (HfRect rect, int origin_x, int origin_y);

/* From the whole input to the whole output, with a constant border. */
HfGeometry hf_geometry_make (HfMatrix to_input, const HfFormat *in, const HfFormat *out);

/* Both move a point, which may lie outside the picture; false if it lands nowhere. */
bool hf_geometry_to_input (const HfGeometry *self, HfPoint *point);
bool hf_geometry_to_output (const HfGeometry *self, HfPoint *point);
/* Whether `source` is just stretched over `picture`. */
bool hf_geometry_is_stretch (const HfGeometry *self);

/* The boxes around the output pixels that show a region of the input, first the region itself and
 * then its repeats in the border. Returns how many there are. If the border may repeat it more than
 * HF_MAX_REGION_IMAGES times, there is one, of the whole picture. */
int hf_geometry_find_images (const HfGeometry *self, HfRect region,
                             HfRegionImage images[HF_MAX_REGION_IMAGES]);

G_END_DECLS
