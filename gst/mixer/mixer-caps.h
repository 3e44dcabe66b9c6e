/* The caps of hipmixer's output. For its streaming thread. */
#pragma once

#include "gst/mixer/mixer-pad.h"

G_BEGIN_DECLS

/* Takes what downstream allows, and chooses as compositor does: the format that most of the inputs'
 * pixels have, but one with alpha if any has that; the highest rate; and a size that shows every
 * input. `pads` are GstHfMixerPad. */
GstCaps *hf_mixer_fixate_caps (GstCaps *allowed, const GPtrArray *pads, GstPad *src,
                               bool zero_size_is_unscaled);

G_END_DECLS
