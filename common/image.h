/* Formats, and pictures as sets of planes. Everything here is a value; an image borrows its
 * pixels. */
#pragma once

#include "common/pixel/packing.h"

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

typedef enum {
  HF_TRANSFER_SDR, /* sRGB, BT.709, BT.601 and the like, which count as one */
  HF_TRANSFER_PQ,
  HF_TRANSFER_HLG,
} HfTransferFunction;

/* What light a format's red, green and blue stand for. */
typedef struct {
  HfTransferFunction transfer;
  bool is_wide;          /* the primaries are BT.2020's */
  float primaries[3][2]; /* CIE x and y */
  float peak;            /* of HDR, in nits */
} HfLighting;

#define HF_LIGHTING_SRGB \
  ((HfLighting) {        \
      HF_TRANSFER_SDR, false, { { 0.64f, 0.33f }, { 0.3f, 0.6f }, { 0.15f, 0.06f } }, 0 })

/* Which rows of a frame a picture is. */
typedef enum {
  HF_FIELD_BOTH,
  HF_FIELD_TOP,
  HF_FIELD_BOTTOM,
} HfFieldRows;

typedef struct {
  int width, height;
  HfColorModel model;
  HfSampleType type;
  int n_planes, n_components;
  HfComponent components[HF_MAX_CHANNELS]; /* all zero beyond n_components */
  bool has_alpha;                          /* else a fourth component is padding */
  /* A packed format has one plane. Its type and components are those that it unpacks to. */
  HfPacking packing;
  bool is_premultiplied; /* as pixel/convert.h says */
  bool is_shifted;    /* its levels are those of 8 bits, shifted to the depth even in full range */
  bool limited_range; /* black is 16 and white 235, shifted to the depth */
  double kr, kb;      /* grey and YUV only: red's and blue's shares of luma */
  HfLighting lighting;
  /* YUV only: subsampled chroma lies on the first of its columns or rows, not between them. */
  bool cosited_x, cosited_y;
  HfFieldRows field;
  bool lacks_chroma_row; /* a bottom field of 4:2:0 may have none for its last row */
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

/* Whether the same signal means other light in the two. */
bool hf_lighting_differs (const HfLighting *a, const HfLighting *b);
bool hf_lighting_has_primaries_of (const HfLighting *a, const HfLighting *b);

bool hf_format_equal (const HfFormat *a, const HfFormat *b);
/* Also in their peaks and primaries, which matter only where light is converted. */
bool hf_format_equal_in_light (const HfFormat *a, const HfFormat *b);
/* Bytes of full range, in sRGB's light. */
HfFormat hf_format_grey (int width, int height);
/* The format itself, unless it is packed. */
HfFormat hf_format_unpacked (const HfFormat *format);
/* One plane of four channels, in the order of the components and with the same colours. Its depth
 * is 8, 10, 12 or 16. */
HfFormat hf_format_interleaved (const HfFormat *format, int depth);
/* The interleaved one whose colours are multiplied by their alpha. */
HfFormat hf_format_premultiplied (const HfFormat *format);
/* Where colour is weighted by alpha, only filters of interleaved bytes can do that themselves. This
 * gives the unpacked format for those, and a premultiplied one for others that have alpha. */
HfFormat hf_format_for_filters (const HfFormat *format, bool weight_by_alpha);
/* Of an unpacked format with at least four rows. */
HfFormat hf_format_field (const HfFormat *format, HfFieldRows field);

static inline int
hf_format_depth (const HfFormat *format)
{
  return format->components[0].depth;
}

static inline bool
hf_format_is_subsampled (const HfFormat *format)
{
  return format->components[HF_CB].step_x > 1 || format->components[HF_CB].step_y > 1;
}

/* A plane that has the fewest samples: one of chroma, where the format has any. */
int hf_format_coarsest_plane (const HfFormat *format);
HfSiting hf_format_siting (const HfFormat *format, int plane);
/* The plane's size, channels and type, with no data and a stride that just holds a row. */
HfPlane hf_format_plane (const HfFormat *format, int plane);
/* The samples of an unpacked plane that a rectangle of the picture touches. */
HfRect hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect);
/* The largest part of a rectangle of the picture that is made of whole chroma samples. */
HfRect hf_format_inner_rect (const HfFormat *format, HfRect rect);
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

/* These two are for unpacked images. The rectangle lies inside, and begins on a chroma sample. */
HfImage hf_image_crop (const HfImage *image, HfRect rect);
HfImage hf_image_field (const HfImage *image, HfFieldRows field);

/* A plane of the same kind of pixel, with no data and a stride that just holds a row. */
HfPlane hf_plane_resize (HfPlane plane, int width, int height);
/* Places a plane `offset` bytes into `data`, which is NULL when only measuring, rounds its stride
 * up to `alignment`, and returns the offset after it. */
gsize hf_plane_lay_out (HfPlane *plane, int alignment, uint8_t *data, gsize offset);
/* The rectangle must lie inside the plane. */
HfPlane hf_plane_crop (const HfPlane *plane, HfRect rect);
/* All zero where they do not meet. */
HfRect hf_rect_intersect (HfRect a, HfRect b);
/* Around both; an empty one counts for nothing. */
HfRect hf_rect_union (HfRect a, HfRect b);
/* What is left above, below, left and right of a hole that lies inside; any may be empty. */
void hf_rect_cut_hole (HfRect rect, HfRect hole, HfRect rest[4]);

G_END_DECLS
