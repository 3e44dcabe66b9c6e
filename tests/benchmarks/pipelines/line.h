/* Launch lines in which "@blur" stands for hipblur or cpublur, and likewise for the other twins.
 * The caller owns what is returned. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define HF_4K "width=3840,height=2160"
#define HF_1080P "width=1920,height=1080"
#define HF_720P "width=1280,height=720"

/* The five filters in a row, for frames of 16:9. */
#define HF_FIVE_FILTERS(size)                                                           \
  "@scale method=bicubic ! video/x-raw," size " ! @blur sigma=2 ! @warp rotation=10 ! " \
  "@remap name=lens ! @composite ! "

/* The line, in the NULL state. An element named "lens" is given a barrel lens's calibration. */
GstElement *hf_line_parse (const char *line, gboolean on_cpu, GError **error);
/* Pauses a pipeline that ends in "appsink name=sink", and returns its first frame, unmapped. */
GstSample *hf_line_preroll (GstElement *pipeline, GError **error);
/* Likewise, in a pipeline made for that one frame. */
GstSample *hf_line_get_frame (const char *line, gboolean on_cpu, GError **error);
/* The first error on the pipeline's bus, or else one that says that it ended early. */
void hf_line_get_error (GstElement *pipeline, GError **error);

typedef char HfDigest[33];

/* Maps the frame. The digest is empty if that fails. */
void hf_digest_frame (GstBuffer *buffer, GstCaps *caps, HfDigest digest);

G_END_DECLS
