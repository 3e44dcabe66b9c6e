/* Keeps regions for a while after their detector has lost them. For the streaming thread. */
#pragma once

#include "gst/element/regions.h"

G_BEGIN_DECLS

typedef struct HfHold HfHold;

HfHold *hf_hold_new (void);
void hf_hold_free (HfHold *self);
void hf_hold_clear (HfHold *self);

/* For each frame. `regions` are its own HfRegion, all with an area. This adds those that vanished
 * at most `duration` before it, with only their type and rectangle. */
void hf_hold_apply (HfHold *self, GArray *regions, GstBuffer *frame, const HfVideo *video,
                    GstClockTime duration);

G_END_DECLS
