/* What the elements' reference promises, in float64, one sample at a time. The model reads the
 * product's structures and calls none of its code, so that the two cannot share a mistake. */
#pragma once

#include "tests/core/case.h"

#include <math.h>

/* A sample of one of a case's pictures. */
typedef struct {
  int picture, plane, x, y;
} Site;

typedef struct {
  double value[4]; /* NAN where nothing is promised */
  double levels;   /* how far a sample may be from the rounded value */
  /* Colour that was divided by alpha is as accurate as it shows: its error counts times this. */
  double opacity;
} Promise;

Promise model_scale (const Case *self, Site site);
Promise model_blur (const Case *self, Site site);
Promise model_blur_inside (const Case *self, Site site);
Promise model_warp (const Case *self, Site site);
Promise model_remap (const Case *self, Site site);
Promise model_composite (const Case *self, Site site);
Promise model_cut (const Case *self, Site site);

/* Geometry (space.c). Positions are in pixels of the picture unless they are in a plane. */

HfPoint to_picture (const HfFormat *format, int plane, HfPoint in_plane);
HfPoint to_plane (const HfFormat *format, int plane, HfPoint in_picture);
HfPoint project (HfMatrix matrix, HfPoint point);
HfMatrix inverse_of (HfMatrix matrix);
/* The samples of a plane that have a pixel in the rectangle. */
HfRect samples_touched (const HfFormat *format, int plane, HfRect rect);
bool contains (HfRect rect, int x, int y);

/* Samples (samples.c). The planes of a packed format are those that it unpacks to. */

int count_planes (const HfFormat *format);
int count_channels (const HfFormat *format, int plane);
double max_level (const HfFormat *format);
int alpha_channel (const HfFormat *format, int plane); /* or -1 */
/* The sample as it is. */
Promise read_sample (const HfImage *image, int plane, int x, int y);
/* A component that the plane holds, for its steps. */
const HfComponent *component_in (const HfFormat *format, int plane);

/* Colour (color.c). A colour is a format's components, in their order. */

/* Sets the components that one plane holds from its channels, or the other way. */
void plane_to_color (const HfFormat *format, int plane, const double *channels, double color[4]);
void color_to_plane (const HfFormat *format, int plane, const double color[4], double *channels);
/* Returns by how many of its own levels a change of light may be out, beyond the usual bound. */
double convert_color (const HfFormat *from, const HfFormat *to, double color[4]);
/* The levels that an ARGB colour has in one plane. */
Promise fill_color (const HfFormat *format, int plane, guint32 argb);

/* Light (light.c). */

bool changes_light (const HfLighting *from, const HfLighting *to);
/* On signals from 0 to 1. `stray` is a share of the brightest component, which is added to each
 * once it has the new primaries. */
void convert_light (const HfLighting *from, const HfLighting *to, double stray, double rgb[3]);

/* Filtering (taps.c). */

/* The weight of each sample along one axis of a plane, and of the border's colour. */
typedef struct {
  int size;
  HfBorder border;
  GArray *list;
  int *slots; /* for each sample and the colour, one more than its place in the list */
} Taps;

typedef struct {
  const HfImage *image;
  int plane;
  HfRect valid; /* in the plane */
  int row_step; /* 2 in a field, where `valid` has its first row and the number of its rows */
  guint32 border_color;
  bool weight_by_alpha;
  double ceiling; /* for overshoot */
  Taps across, down;
} Window;

/* An empty `valid` is the whole picture. */
Window window_open (const HfImage *image, int plane, HfRect valid, HfBorder border,
                    guint32 border_color, bool weight_by_alpha);
/* Keeps the even (0) or odd (1) rows, before any taps are added. */
void window_enter_field (Window *window, int parity, HfRect valid);
/* `index` counts from the first valid sample, and may lie beyond the valid ones. */
void taps_add (Taps *taps, int index, double weight);
/* Adds the taps of a kernel that is stretched by `width` and centred on `position`. */
typedef double (*Kernel) (double distance, double parameter);
void taps_add_kernel (Taps *taps, Kernel kernel, double parameter, double position, double width);
/* The weighted mean, held within the levels: exact where all that it weighs is one colour, and
 * else within `levels`. Frees the taps. */
Promise window_close (Window *window, double levels);

double tent (double distance, double unused);
double keys_cubic (double distance, double a);
double lanczos3 (double distance, double unused);

static const Promise NO_PROMISE = { { NAN, NAN, NAN, NAN }, 0, 1 };
