/* From caps to formats. Everything here is a value, for any thread. */
#pragma once

#include "common/image.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Lists of formats, as in a caps string. The common ones come first wherever there is a choice. */
#define HF_COMMON_FORMATS \
  "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, NV12, I420, GRAY8"
#define HF_OTHER_BYTE_FORMATS \
  "YV12, NV21, NV16, NV24, Y42B, Y444, YUY2, UYVY, A420, AYUV, VUYA, RGBP, BGRP, GBR"
#define HF_DEEP_FORMATS                                                                  \
  "P010_10LE, P012_LE, P016_LE, I420_10LE, I420_12LE, I422_10LE, I422_12LE, Y444_10LE, " \
  "Y444_12LE, Y444_16LE, A444_10LE, GRAY16_LE, RGBA64_LE, RGB10A2_LE, BGR10A2_LE"
#define HF_VIDEO_FORMATS HF_COMMON_FORMATS ", " HF_OTHER_BYTE_FORMATS ", " HF_DEEP_FORMATS
#define HF_SCALER_FORMATS HF_VIDEO_FORMATS ", v210"
#define HF_MASK_FORMATS "GRAY8, GRAY16_LE"

/* The same for interlace-mode. */
#define HF_PROGRESSIVE "progressive"
#define HF_ANY_SCAN HF_PROGRESSIVE ", interleaved, mixed"

typedef struct {
  GstVideoInfo info;
  HfFormat format;
  HfFieldRows first_field; /* of one interlaced frame, in what a plan is given */
} HfVideo;

/* For one of HF_SCALER_FORMATS, in sRGB's light. Grey is full-range BT.601, and YUV is
 * limited-range BT.709 with its chroma cosited across. */
HfFormat hf_format_from_info (const GstVideoFormatInfo *info, int width, int height);

/* The caps are fixed. Fails for a format, size or interlacing that the elements do not take. */
gboolean hf_video_from_caps (HfVideo *self, const GstCaps *caps, GError **error);

/* Whether their primaries and transfer functions are the same, stated or implied. */
bool hf_video_has_light_of (const HfVideo *self, const HfVideo *other);
/* HF_FIELD_BOTH for a progressive frame, and for one too low to have two fields of chroma. */
HfFieldRows hf_video_first_field (const HfVideo *self, GstBuffer *frame, int height);

/* Plain caps for a pad template, from the lists above. The caller owns them. */
GstCaps *hf_video_caps_new (const char *formats, const char *scans);
/* Takes the caps, and moves the common formats to the front of each of their lists. */
GstCaps *hf_caps_prefer_common_formats (GstCaps *caps);

bool hf_caps_state_colors (const GstCaps *caps);
/* The width and height that video caps give. */
void hf_caps_get_size (const GstCaps *caps, int *width, int *height);

/* Answers a caps query on `pad` with what the peer of `opposite` allows. GStreamer's own proxy
 * would ask the element's other pads too. */
gboolean hf_answer_caps_from (GstPad *pad, GstPad *opposite, GstQuery *query);

G_END_DECLS
