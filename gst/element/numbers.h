/* Lists of numbers in properties and in region parameters: matrices, rectangles and points. These
 * are values, for any thread. */
#pragma once

#include "common/matrix.h"

#include <gst/gst.h>

G_BEGIN_DECLS

enum {
  HF_MAX_NUMBERS = 10
};

/* A list as the user gave it, right or wrong: what was no number is NaN, and `count` may exceed
 * what is kept. A count of 0 is unset. */
typedef struct {
  int count;
  double values[HF_MAX_NUMBERS];
} HfNumbers;

/* NaN for what is no number. */
double hf_number_from_value (const GValue *value);
/* Reads a GstValueArray or a GstValueList; anything else counts as one thing that is no number. */
HfNumbers hf_numbers_from_value (const GValue *value);
/* `value` holds an empty GstValueArray. */
void hf_numbers_to_value (const HfNumbers *self, GValue *value);

/* For a list of any length: an array of doubles, read likewise. NULL gives an empty one. */
GArray *hf_doubles_from_value (const GValue *value);
/* `value` holds an empty GstValueArray. */
void hf_doubles_to_value (const double *values, int count, GValue *value);

/* Each of these fails with an error that names the property `name`. */

/* Exactly `count` finite numbers; `meaning` tells the user which, as in "x, y, width, height". */
gboolean hf_numbers_check (const HfNumbers *self, const char *name, int count, const char *meaning,
                           GError **error);
/* The same for an array of doubles. */
gboolean hf_doubles_check (const GArray *doubles, const char *name, int count, const char *meaning,
                           GError **error);
/* Six or nine numbers; unset gives the identity. */
gboolean hf_numbers_to_matrix (const HfNumbers *self, const char *name, HfMatrix *matrix,
                               GError **error);
/* Four numbers, rounded, with a positive size; unset gives all zero. */
gboolean hf_numbers_to_rect (const HfNumbers *self, const char *name, HfRect *rect, GError **error);

G_END_DECLS
