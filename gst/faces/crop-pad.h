/* hipfacecrop's `crops` pad: a stream of its own beside the frames, with their events, a size and
 * format of its own, and a flow that may end without ending theirs. For the frames' streaming
 * thread, unless a function says otherwise. */
#pragma once

#include "gst/element/video.h"

G_BEGIN_DECLS

G_DECLARE_FINAL_TYPE (GstHfCropPad, gst_hf_crop_pad, GST, HF_CROP_PAD, GstPad)

/* Passes on what the crops need of one of the frames' events, caps aside. Borrows the event. */
void hf_crop_pad_follow (GstHfCropPad *self, GstEvent *event);

/* Agrees on caps for crops of that size with downstream, and sends them. */
gboolean hf_crop_pad_negotiate (GstHfCropPad *self, const HfVideo *frames, int size, HfVideo *crops,
                                GError **error);

/* False while nothing is linked, and from when the branch has ended until it is restarted. */
gboolean hf_crop_pad_is_wanted (GstHfCropPad *self);

/* With a latency, another thread does the pushing, so that a full branch cannot hold up live
 * frames. With none, as at first, each call pushes before it returns. */
void hf_crop_pad_set_latency (GstHfCropPad *self, GstClockTime latency);
/* Whether crops have been waiting to be pushed for longer than the latency, so that more would be
 * too late to paste. */
gboolean hf_crop_pad_is_behind (GstHfCropPad *self);
/* Lets go of whatever is still to be pushed. The pad must be flushing or inactive. */
void hf_crop_pad_reset (GstHfCropPad *self);

/* Takes one frame's crops and pushes them, or a gap for none. With a latency, a failure may be
 * returned by a later call. */
GstFlowReturn hf_crop_pad_push (GstHfCropPad *self, GstBuffer **crops, int n_crops,
                                GstClockTime pts, GstClockTime duration);

/* Soon sends a gap that says "that was all" behind the latest crops. Any thread may call. */
void hf_crop_pad_close_frame (GstHfCropPad *self);

G_END_DECLS
