/* Choosing the caps on one pad of a filter from those on the other. These are pure functions:
 * `from` is fixed, and `to` holds what the peer allows. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* For transform_caps: a copy of `caps` that allows any size, and lets the output state a matrix
 * that the input's size only implies. */
GstCaps *hf_caps_with_any_size (const GstCaps *caps, GstPadDirection direction);

/* Takes `to`, and returns its one structure whose format loses least of `from`, with that format
 * fixed. */
GstCaps *hf_fixate_format (const GstStructure *from, GstCaps *to);

/* Fixes the size and pixel aspect ratio so that the picture keeps its shape, as videoscale does. */
void hf_fixate_size (const GstStructure *from, GstStructure *to);

/* Keeps the colorimetry and chroma siting that `from` states or implies, as far as `to` allows and
 * its format can have them. Its format and size are already fixed. */
void hf_fixate_colors (const GstStructure *from, GstStructure *to);

/* Takes `to`, and returns fixed caps as near to the size of `from` as they may be, in its colours.
 * It is a GstBaseTransform's fixate_caps for filters that do not stretch the picture. */
GstCaps *hf_fixate_same_size (const GstCaps *from, GstCaps *to);

G_END_DECLS
