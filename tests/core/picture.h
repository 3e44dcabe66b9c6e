/* Pictures for tests: laid out at random addresses and strides, with guard bytes around and between
 * their rows. */
#pragma once

#include "tests/core/formats.h"

typedef enum {
  PATTERN_NOISE,
  PATTERN_CHEQUER,
  PATTERN_STEPS, /* four rectangles of extreme colours */
  PATTERN_FLAT,
} Pattern;

/* A plane and its guard bytes. With none at its end, it belongs just before an unmapped page. */
typedef struct {
  uint8_t *bytes;
  gsize size;
  gsize lead; /* bytes before the plane, from an address aligned to 256 */
  bool ends_with_plane;
} Block;

typedef struct {
  HfImage image; /* in `blocks` */
  Block blocks[HF_MAX_PLANES];
  int n_planes;
  Pattern pattern;
} Picture;

/* Rows begin on multiples of `alignment`. Float samples run from 0 to `white`. */
Picture *picture_new (GRand *dice, const HfFormat *format, int alignment, Pattern pattern,
                      float white);
Picture *picture_copy (const Picture *self);
void picture_free (gpointer data);

void picture_describe (const Picture *self, GString *text);
/* Names the first byte that differs, or gives NULL. The pictures are laid out alike. */
char *picture_compare (const Picture *actual, const Picture *expected, bool guards_only);
