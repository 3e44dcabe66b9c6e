/* Frames for tests. A frame is a GstSample with video caps; functions borrow the ones they are
 * given, and the caller owns those returned. Anything that goes wrong fails the test.
 *
 * A frame's "bytes" are its planes' rows one after another, with no padding. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Every format that all the elements take: the common ones, and the others. */
extern const char *const hf_test_formats[13], *const hf_test_other_formats[29];

/* Progressive, square pixels, 30 frames a second. `format` may go on with more fields, which win:
 * "NV12,colorimetry=bt601". */
GstCaps *hf_test_caps_new (const char *format, int width, int height);

/* In GStreamer's default layout, with no meta. `bytes` repeat until the frame is full, so one
 * pixel gives a flat RGB or grey frame. */
GstSample *hf_test_frame_new (const char *format, int width, int height, const guint8 *bytes,
                              gsize n_bytes);
/* Random pixels in the default layout. */
GstSample *hf_test_frame_new_random (GRand *rand, const char *format, int width, int height);
/* Random pixels, the same for the same `stream`. */
GstSample *hf_test_noise_new (guint32 stream, const char *format, int width, int height);
/* `values` holds a byte for each component: R, G, B and A; Y, U and V; or grey. */
GstSample *hf_test_frame_new_flat (const char *format, int width, int height, const guint8 *values);

/* The same picture under a video meta, with `row_padding` bytes after each row and `plane_padding`
 * around each plane. Padding is filled with guard bytes. Other metas are not copied. */
GstSample *hf_test_frame_pad (GstSample *frame, int row_padding, int plane_padding);
/* Likewise, with random paddings that leave rows at any alignment. */
GstSample *hf_test_frame_pad_randomly (GstSample *frame, GRand *rand);
/* Fails if a guard byte of a padded frame, or of a copy of one, was written. */
void hf_test_assert_guards (GstSample *frame);

GstVideoInfo hf_test_frame_info (GstSample *frame);
GBytes *hf_test_frame_bytes (GstSample *frame);
/* Component `component` (as for hf_test_frame_new_flat) of the sample that covers pixel x, y. One
 * of two bytes is given whole, with the bits below its level. */
int hf_test_frame_at (GstSample *frame, int component, int x, int y);
void hf_test_frame_set (GstSample *frame, int component, int x, int y, int value);
/* The frame's buffer, to which metas and timestamps may be added until it is pushed. */
GstBuffer *hf_test_frame_buffer (GstSample *frame);

/* A failure gives `what`, and the first byte that differs. */
void hf_test_assert_frames_equal (GstSample *actual, GstSample *expected, const char *what);
void hf_test_assert_bytes (GstSample *actual, const guint8 *expected, gsize n_bytes, int tolerance,
                           const char *what);

G_END_DECLS
