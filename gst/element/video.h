/* From caps to formats. Everything here is a value, for any thread. */
#pragma once

#include "common/image.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Every format that the elements take, as a list in a caps string. */
#define HF_VIDEO_FORMATS \
  "{ RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, NV12, I420, GRAY8 }"

typedef struct {
  GstVideoInfo info;
  HfFormat format;
} HfVideo;

/* For one of HF_VIDEO_FORMATS. Grey is full-range BT.601, and YUV is limited-range BT.709 with its
 * chroma cosited across. */
HfFormat hf_format_from_info (const GstVideoFormatInfo *info, int width, int height);

/* The caps are fixed. Fails for a format, size or interlacing that the elements do not take. */
gboolean hf_video_from_caps (HfVideo *self, const GstCaps *caps, GError **error);

/* Plain caps for a pad template: progressive video in `formats`. The caller owns them. */
GstCaps *hf_video_caps_new (const char *formats);

/* The width and height that video caps give. */
void hf_caps_get_size (const GstCaps *caps, int *width, int *height);

/* Answers a caps query on `pad` with what the peer of `opposite` allows. GStreamer's own proxy
 * would ask the element's other pads too. */
gboolean hf_answer_caps_from (GstPad *pad, GstPad *opposite, GstQuery *query);

G_END_DECLS
