/* The kinds of table that the filters' tests share. A `line` begins with an element's name without
 * its "hip" or "cpu". */
#pragma once

#include "tests/check/support/support.h"

typedef struct {
  const guint8 *data;
  gsize size;
} Bytes;

#define BYTES(...) { (const guint8[]) { __VA_ARGS__ }, sizeof ((const guint8[]) { __VA_ARGS__ }) }

typedef struct {
  const char *format;
  int width, height;
} Shape;

/* A small picture whose result is known byte for byte. */
typedef struct {
  const char *name, *line;
  Shape shape;
  Bytes in, out;
  int tolerance;
} PictureCase;

/* A picture of one colour, given by component, and the one colour of its result. */
typedef struct {
  const char *name, *line;
  Shape shape;
  guint8 in[4], out[4];
  int tolerance;
} FlatCase;

/* Whether a line hands on the very memory that it is given. */
typedef struct {
  const char *name, *line;
  gboolean passes;
} PassCase;

/* A line that must post an error with both texts, and give no frame. */
typedef struct {
  const char *name, *line;
  const char *culprit, *cause;
} ErrorCase;

void check_picture (HfTestTwin twin, const PictureCase *row);
void check_flat (HfTestTwin twin, const FlatCase *row);
/* These two send a 32x24 frame of RGBA. */
void check_pass (HfTestTwin twin, const PassCase *row);
void check_error (HfTestTwin twin, const ErrorCase *row);

/* Every pixel of the rectangle has these components. */
void assert_area (GstSample *frame, GstVideoRectangle area, const guint8 *values, int tolerance,
                  const char *what);
/* The rectangle is the same in both frames. */
void assert_areas_equal (GstSample *actual, GstSample *expected, GstVideoRectangle area,
                         const char *what);
gboolean frames_equal (GstSample *a, GstSample *b);
