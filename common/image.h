/* Formats, and pictures as sets of planes. Everything here is a value; an image borrows its
 * pixels. */
#pragma once

#include "common/pixel/plane.h"

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  HF_LAYOUT_RGB, /* one plane of three or four channels */
  HF_LAYOUT_GRAY,
  HF_LAYOUT_NV12,
  HF_LAYOUT_I420,
} HfLayout;

typedef struct {
  HfLayout layout;
  int width, height;
  /* RGB only: the channels of a pixel, and where red, green, blue and the fourth lie in it. */
  int channels;
  int order[HF_MAX_CHANNELS];
  bool has_alpha; /* else a fourth channel is padding */
  /* Samples are floats on the same 0 to 255 scale (a mask's: 0 to 1). Layers and masks only. */
  bool is_float;
  /* Grey and YUV only: red's and blue's shares of luma, and whether black is 16 and white 235. */
  double kr, kb;
  bool limited_range;
  /* YUV only: chroma lies on the first of its two luma columns or rows, not between them. */
  bool cosited_x, cosited_y;
} HfFormat;

typedef struct {
  HfFormat format;
  HfPlane planes[HF_MAX_PLANES];
} HfImage;

/* Sample i of a plane lies at picture position i * step + offset. */
typedef struct {
  int step;
  double offset_x, offset_y;
} HfSiting;

/* A format by its GStreamer name: GRAY8, NV12, I420, or an order of the letters R, G, B and
 * perhaps A or x. Grey is full-range BT.601; YUV is limited-range BT.709, cosited across. */
HfFormat hf_format_make (const char *name, int width, int height);
bool hf_format_equal (const HfFormat *a, const HfFormat *b);
int hf_format_n_planes (const HfFormat *format);
HfSiting hf_format_siting (const HfFormat *format, int plane);
/* The plane's size and channels, with no data and a stride that just holds a row. */
HfPlane hf_format_plane (const HfFormat *format, int plane);
/* The samples of a plane that a rectangle of the picture touches. */
HfRect hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect);
/* The channel of plane 0 that holds alpha, or HF_NO_ALPHA. */
int hf_format_alpha_channel (const HfFormat *format);

/* Lays an image out at `data`, with every row aligned to `alignment` bytes from it. */
HfImage hf_image_lay_out (const HfFormat *format, int alignment, uint8_t *data);
gsize hf_image_size (const HfFormat *format, int alignment);

/* Places a plane `offset` bytes into `data`, which is NULL when only measuring, rounds its stride
 * up to `alignment`, and returns the offset after it. */
gsize hf_plane_lay_out (HfPlane *plane, int alignment, uint8_t *data, gsize offset);
/* The rectangle must lie inside the plane. */
HfPlane hf_plane_crop (const HfPlane *plane, HfRect rect);
/* All zero where they do not meet. */
HfRect hf_rect_intersect (HfRect a, HfRect b);

G_END_DECLS
