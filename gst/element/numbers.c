#include "gst/element/numbers.h"

#include "common/geometry.h"

#include <math.h>

double
hf_number_from_value (const GValue *value)
{
  g_auto (GValue) number = G_VALUE_INIT;
  g_value_init (&number, G_TYPE_DOUBLE);
  return g_value_transform (value, &number) ? g_value_get_double (&number) : NAN;
}

HfNumbers
hf_numbers_from_value (const GValue *value)
{
  gboolean is_array = GST_VALUE_HOLDS_ARRAY (value);
  if (!is_array && !GST_VALUE_HOLDS_LIST (value))
    return (HfNumbers) { 1, { NAN } };

  HfNumbers self = { 0 };
  self.count = is_array ? gst_value_array_get_size (value) : gst_value_list_get_size (value);
  for (int i = 0; i < MIN (self.count, HF_MAX_NUMBERS); i++)
    self.values[i] = hf_number_from_value (is_array ? gst_value_array_get_value (value, i)
                                                    : gst_value_list_get_value (value, i));
  return self;
}

void
hf_numbers_to_value (const HfNumbers *self, GValue *value)
{
  for (int i = 0; i < MIN (self->count, HF_MAX_NUMBERS); i++) {
    GValue number = G_VALUE_INIT;
    g_value_init (&number, G_TYPE_DOUBLE);
    g_value_set_double (&number, self->values[i]);
    gst_value_array_append_and_take_value (value, &number);
  }
}

gboolean
hf_numbers_check (const HfNumbers *self, const char *name, int count, const char *meaning,
                  GError **error)
{
  if (self->count != count) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "%s has %d numbers; it needs %d: %s.", name,
                 self->count, count, meaning);
    return FALSE;
  }
  for (int i = 0; i < count; i++) {
    if (!isfinite (self->values[i])) {
      g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                   "Entry %d of %s is not a finite number; it needs %d: %s.", i + 1, name, count,
                   meaning);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
hf_numbers_to_matrix (const HfNumbers *self, const char *name, HfMatrix *matrix, GError **error)
{
  if (self->count != 0 && self->count != 6 && self->count != 9) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "%s has %d numbers; it needs 6 or 9, row by row, as in <1,0,10.5,0,1,0>.", name,
                 self->count);
    return FALSE;
  }
  if (!hf_numbers_check (self, name, self->count, "the matrix, row by row", error))
    return FALSE;

  *matrix = HF_MATRIX_IDENTITY;
  for (int i = 0; i < self->count; i++)
    matrix->m[i] = self->values[i];
  return TRUE;
}

gboolean
hf_numbers_to_rect (const HfNumbers *self, const char *name, HfRect *rect, GError **error)
{
  *rect = (HfRect) { 0 };
  if (self->count == 0)
    return TRUE;
  if (!hf_numbers_check (self, name, 4, "x, y, width, height", error))
    return FALSE;

  double rounded[4];
  for (int i = 0; i < 4; i++)
    rounded[i] = round (self->values[i]);
  if (rounded[2] < 1 || rounded[3] < 1) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "%s has the size %gx%g; width and height must be at least 1.", name,
                 self->values[2], self->values[3]);
    return FALSE;
  }
  *rect = hf_rect_within_reach (rounded[0], rounded[1], rounded[2], rounded[3]);
  return TRUE;
}
