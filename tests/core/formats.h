/* Formats for tests and benchmarks. */
#pragma once

#include "gst/element/video.h"

/* By its GStreamer name. */
static inline HfFormat
hf_format_make (const char *name, int width, int height)
{
  return hf_format_from_info (gst_video_format_get_info (gst_video_format_from_string (name)),
                              width, height);
}
