/* Overlay compositions: text and subtitles that travel beside a frame, to be drawn further on. An
 * overlay element attaches them where the caps have their feature and the allocation query has
 * their meta, and otherwise draws them itself, on the host. Any thread may call. */
#pragma once

#include "common/geometry.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef enum {
  HF_OVERLAYS_REFUSE,
  HF_OVERLAYS_PASS_ON, /* where downstream takes them */
  HF_OVERLAYS_DRAW,
} HfOverlayUse;

bool hf_caps_have_overlays (const GstCaps *caps, guint index);
/* Both take the caps. The first gives every structure the feature; the second appends such copies.
 */
GstCaps *hf_caps_require_overlays (GstCaps *caps);
GstCaps *hf_caps_allow_overlays (GstCaps *caps);

/* Adds their meta to upstream's allocation query, as far as `use` and the peer of `src` allow. */
void hf_overlays_propose (HfOverlayUse use, GstPad *src, GstQuery *query);

/* Attaches the rectangles to `to`, where the picture has gone. Returns false if they should have
 * been turned or bent, which they cannot be. */
bool hf_overlays_move (GstVideoOverlayComposition *overlays, GstBuffer *to,
                       const HfGeometry *geometry);

G_END_DECLS
