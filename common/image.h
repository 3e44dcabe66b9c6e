/* Formats, and pictures as sets of planes. Everything here is a value; an image borrows its
 * pixels. */
#pragma once

#include "common/pixel/plane.h"

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  HF_MODEL_RGB,
  HF_MODEL_GRAY,
  HF_MODEL_YUV,
} HfColorModel;

/* The components of a format. Grey has luma alone. */
enum {
  HF_RED,
  HF_GREEN,
  HF_BLUE,
  HF_ALPHA, /* or padding */
  HF_LUMA = 0,
  HF_CB,
  HF_CR,
};

/* Where one component's samples lie. Those that share a plane have the same steps. */
typedef struct {
  uint8_t plane;
  uint8_t offset;         /* its channel in that plane */
  uint8_t depth, shift;   /* its bits in a sample, and the bits below them */
  uint8_t step_x, step_y; /* pixels to a sample: 1 or 2 */
} HfComponent;

typedef struct {
  int width, height;
  HfColorModel model;
  HfSampleType type;
  int n_planes, n_components;
  HfComponent components[HF_MAX_CHANNELS]; /* all zero beyond n_components */
  bool has_alpha;                          /* else a fourth component is padding */
  /* Grey and YUV only: red's and blue's shares of luma, and whether black is 16 and white 235. */
  double kr, kb;
  bool limited_range;
  /* YUV only: subsampled chroma lies on the first of its columns or rows, not between them. */
  bool cosited_x, cosited_y;
} HfFormat;

typedef struct {
  HfFormat format;
  HfPlane planes[HF_MAX_PLANES];
} HfImage;

/* Along each axis, sample i of a plane lies at picture position i * step + offset. */
typedef struct {
  int step_x, step_y;
  double offset_x, offset_y;
} HfSiting;

bool hf_format_equal (const HfFormat *a, const HfFormat *b);
/* A plane that has the fewest samples: one of chroma, where the format has any. */
int hf_format_coarsest_plane (const HfFormat *format);
HfSiting hf_format_siting (const HfFormat *format, int plane);
/* The plane's size, channels and type, with no data and a stride that just holds a row. */
HfPlane hf_format_plane (const HfFormat *format, int plane);
/* The samples of a plane that a rectangle of the picture touches. */
HfRect hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect);
/* The channel that holds alpha where all components share one plane, or HF_NO_ALPHA. */
int hf_format_alpha_channel (const HfFormat *format);

/* A pixel's values are the channels of its planes in a row. This counts those before a plane's. */
static inline int
hf_format_first_value (const HfFormat *format, int plane)
{
  int count = 0;
  for (int c = 0; plane > 0 && c < format->n_components; c++)
    count += format->components[c].plane < plane;
  return count;
}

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
