/* hipblur's fixed places: the properties zones and mask-location, as a file loader gives them. One
 * thread at a time uses a result. */
#pragma once

#include "common/coverage.h"
#include "gst/element/file-loader.h"

G_BEGIN_DECLS

typedef struct {
  GArray *shapes; /* HfShape: rectangles and polygons, with no margin or feather */
  GArray *points; /* HfPoint, of the polygons */
  HfPlane mask;   /* in host memory; data is NULL for none */
  HfRect marked;  /* around the mask's pixels that are not black */
  HfDerived shared_mask;
} HfZones;

/* It must come before the class's other properties. */
void hf_zones_install (GObjectClass *klass);
/* Gives an HfZones, or NULL where neither property is set. */
extern const HfFileLoaderFuncs hf_zones_loader;

/* The mask, stretched over such frames. Its plane is still the host's. */
HfShape hf_zones_get_mask (const HfZones *self, const HfFormat *frame);

G_END_DECLS
