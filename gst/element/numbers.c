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

GArray *
hf_doubles_from_value (const GValue *value)
{
  GArray *doubles = g_array_new (FALSE, FALSE, sizeof (double));
  if (!value)
    return doubles;

  gboolean is_array = GST_VALUE_HOLDS_ARRAY (value), is_list = GST_VALUE_HOLDS_LIST (value);
  guint count = is_array  ? gst_value_array_get_size (value)
                : is_list ? gst_value_list_get_size (value)
                          : 1;
  g_array_set_size (doubles, count);
  for (guint i = 0; i < count; i++)
    g_array_index (doubles, double, i) =
        is_array  ? hf_number_from_value (gst_value_array_get_value (value, i))
        : is_list ? hf_number_from_value (gst_value_list_get_value (value, i))
                  : NAN;
  return doubles;
}

HfNumbers
hf_numbers_from_value (const GValue *value)
{
  g_autoptr (GArray) doubles = hf_doubles_from_value (value);
  HfNumbers self = { .count = (int) doubles->len };

  for (int i = 0; i < MIN (self.count, HF_MAX_NUMBERS); i++)
    self.values[i] = g_array_index (doubles, double, i);
  return self;
}

void
hf_doubles_to_value (const double *values, int count, GValue *value)
{
  for (int i = 0; i < count; i++) {
    GValue number = G_VALUE_INIT;
    g_value_init (&number, G_TYPE_DOUBLE);
    g_value_set_double (&number, values[i]);
    gst_value_array_append_and_take_value (value, &number);
  }
}

void
hf_numbers_to_value (const HfNumbers *self, GValue *value)
{
  hf_doubles_to_value (self->values, MIN (self->count, HF_MAX_NUMBERS), value);
}

static gboolean
check (const double *values, int given, const char *name, int count, const char *meaning,
       GError **error)
{
  if (given != count) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "%s has %d numbers; it needs %d: %s.", name,
                 given, count, meaning);
    return FALSE;
  }
  for (int i = 0; i < count; i++) {
    if (!isfinite (values[i])) {
      g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                   "Entry %d of %s is not a finite number; it needs %d: %s.", i + 1, name, count,
                   meaning);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
hf_numbers_check (const HfNumbers *self, const char *name, int count, const char *meaning,
                  GError **error)
{
  return check (self->values, self->count, name, count, meaning, error);
}

gboolean
hf_doubles_check (const GArray *doubles, const char *name, int count, const char *meaning,
                  GError **error)
{
  return check ((const double *) doubles->data, (int) doubles->len, name, count, meaning, error);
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
