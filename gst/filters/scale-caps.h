/* The caps that a scaler can make from others, and the ones that it picks. Pure functions, on plain
 * video/x-raw. */
#pragma once

#include "gst/element/framing.h"

G_BEGIN_DECLS

/* What the other pad may have, when the one in `direction` has `caps`. */
GstCaps *hf_scale_caps_transform (const HfFraming *framing, GstPadDirection direction,
                                  const GstCaps *caps);

/* Takes `to`, which hf_fixate_format has narrowed, and fixes the rest. */
GstCaps *hf_scale_caps_fixate (const HfFraming *framing, const GstCaps *from, GstCaps *to);

/* Whether fields can stay fields. */
bool hf_turn_keeps_fields (HfTurn turn);

G_END_DECLS
