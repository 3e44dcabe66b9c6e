/* The pictures that hiplayermux has picked for a frame, and how they become its layers. For the
 * output thread. */
#pragma once

#include "gst/element/message.h"
#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef GArray HfPicks;

/* To be freed with g_array_unref. */
HfPicks *hf_picks_new (void);
/* Takes references. `mask` may be NULL; `face` is a crop's index in the frame's faces meta. */
void hf_picks_add (HfPicks *self, GstHfSidePad *pad, HfItem *picture, HfItem *mask, int face);
/* Attaches the picks to the writable frame, bottom first, with their pads' properties at that
 * stream time, and empties the list. The mux's lock must not be held. */
void hf_picks_attach (HfPicks *self, GstBuffer *frame, GstClockTime stream_time, GstElement *mux,
                      HfWarnings *warnings);

G_END_DECLS
