#include "tests/core/case.h"

#include "tests/core/dice.h"

#include <math.h>
#include <stdlib.h>

enum {
  MAX_REPORTS = 4
};

typedef struct {
  OperationTest test;
  const Operation *operation;
  gconstpointer data;
} BoundTest;

static void
run_bound_test (gconstpointer data)
{
  const BoundTest *bound = data;
  bound->test (bound->operation, bound->data);
}

void
case_add_tests (const char *group, OperationTest test, gconstpointer data)
{
  static const Operation *const operations[] = {
    &scale_operation,     &convert_operation,       &subsampling_operation, &weighted_operation,
    &lopsided_operation,  &blur_operation,          &blur_inside_operation, &warp_operation,
    &framing_operation,   &light_operation,         &turn_operation,        &remap_operation,
    &composite_operation, &cut_operation,           &antialias_operation,   &mix_operation,
    &shaped_operation,    &shaped_inside_operation, &tensor_operation,      &untensor_operation,
    &view_operation,
  };
  /* Kept for good: GLib would not free the data of a test that -p leaves out. */
  static GSList *kept;
  for (gsize i = 0; i < G_N_ELEMENTS (operations); i++) {
    g_autofree char *path = g_strdup_printf ("/%s/%s", group, operations[i]->name);
    BoundTest bound = { test, operations[i], data };
    kept = g_slist_prepend (kept, g_memdup2 (&bound, sizeof bound));
    g_test_add_data_func (path, kept->data, run_bound_test);
  }
}

static int
number_from_environment (const char *name, int fallback)
{
  const char *text = g_getenv (name);
  return text ? (int) strtol (text, NULL, 10) : fallback;
}

static Case *
case_new (const Operation *operation, int number, CaseFlags flags)
{
  static const int alignments[] = { 0, 0, 16, 256 };
  guint32 seed[] = { number_from_environment ("HF_TEST_SEED", 0), g_str_hash (operation->name),
                     number };

  Case *self = g_new0 (Case, 1);
  self->operation = operation;
  self->number = number;
  self->flags = flags;
  self->dice = g_rand_new_with_seed_array (seed, G_N_ELEMENTS (seed));
  self->description = g_string_new (NULL);
  self->alignment = PICK (self->dice, alignments);
  self->pictures = g_ptr_array_new_with_free_func (picture_free);
  operation->draw (self);
  return self;
}

static void
case_free (Case *self)
{
  g_bytes_unref (self->map);
  g_ptr_array_unref (self->pictures);
  g_string_free (self->description, TRUE);
  g_rand_free (self->dice);
  g_free (self);
}

int
case_rounds (void)
{
  return hf_max (number_from_environment ("HF_TEST_ROUNDS", 1), 1);
}

void
case_check_all (const Operation *operation, int count, CaseFlags flags, CaseCheck check,
                gconstpointer user_data)
{
  int first = number_from_environment ("HF_TEST_CASE", 0), n_failed = 0;
  count = g_getenv ("HF_TEST_CASE") ? 1 : count * case_rounds ();

  for (int number = first; number < first + count; number++) {
    Case *self = case_new (operation, number, flags);
    if (g_test_verbose ())
      g_printerr ("HF_TEST_CASE=%d%s\n", number, self->description->str);
    g_autofree char *fault = check (self, user_data);
    if (fault && n_failed++ < MAX_REPORTS)
      g_printerr ("HF_TEST_CASE=%d, -p %s: %s%s\n", number, g_test_get_path (), fault,
                  self->description->str);
    case_free (self);
  }
  if (n_failed > 0)
    g_test_fail_printf ("%d of %d cases failed", n_failed, count);
}

void
case_note (Case *self, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  g_string_append (self->description, "\n  ");
  g_string_append_vprintf (self->description, format, args);
  va_end (args);
}

void
case_note_matrix (Case *self, HfMatrix matrix)
{
  case_note (self, "matrix");
  for (int i = 0; i < 9; i++)
    g_string_append_printf (self->description, " %.9g", matrix.m[i]);
}

HfFormat
case_draw_format_sized (Case *self, int width, int height)
{
  static const char *const names[] = { "RGBA", "RGBA", "BGRA",  "ARGB",  "ABGR", "BGRx",
                                       "xRGB", "RGB",  "RGB",   "BGR",   "NV12", "NV12",
                                       "NV12", "I420", "GRAY8", "GRAY8", "GRAY8" };
  static const double matrices[][2] = { { 0.299, 0.114 }, { 0.2126, 0.0722 }, { 0.2627, 0.0593 } };
  GRand *dice = self->dice;

  g_auto (GStrv) all = g_strsplit (HF_SCALER_FORMATS, ", ", -1);
  const char *name =
      one_in (dice, 2) ? PICK (dice, names) : all[roll (dice, 0, (int) g_strv_length (all) - 1)];
  HfFormat format = hf_format_make (name, width, height);
  format.limited_range = one_in (dice, format.model == HF_MODEL_RGB ? 12 : 2);
  if (format.model != HF_MODEL_RGB) {
    const double *shares = PICK (dice, matrices);
    format.kr = shares[0];
    format.kb = shares[1];
  }
  if (hf_format_is_subsampled (&format)) {
    format.cosited_x = one_in (dice, 2);
    format.cosited_y = one_in (dice, 3);
  }
  return format;
}

void
case_draw_lighting (Case *self, HfFormat *format)
{
  static const float peaks[] = { 100, 400, 1000, 1000, 4000, 10000 };
  HfLighting wide = { .is_wide = true,
                      .primaries = { { 0.708f, 0.292f }, { 0.17f, 0.797f }, { 0.131f, 0.046f } } };

  format->lighting = one_in (self->dice, 3) ? HF_LIGHTING_SRGB : wide;
  format->lighting.transfer = roll (self->dice, HF_TRANSFER_SDR, HF_TRANSFER_HLG);
  format->lighting.peak = PICK (self->dice, peaks);
}

static HfFormat
draw_large_format (Case *self)
{
  static const int sizes[][2] = { { 3840, 2160 }, { 3838, 2158 }, { 1920, 1080 }, { 1920, 1080 },
                                  { 1280, 720 },  { 854, 480 },   { 640, 480 } };
  const int *size = PICK (self->dice, sizes);
  if (one_in (self->dice, 2))
    return case_draw_format_sized (self, size[0], size[1]);
  int width = roll (self->dice, 500, 2600), height = roll (self->dice, 300, 1400);
  return case_draw_format_sized (self, width, height);
}

HfFormat
case_draw_format (Case *self)
{
  static const struct {
    int percent;
    int min_width, max_width, min_height, max_height;
  } classes[] = {
    { 15, 1, 8, 1, 8 },
    { 30, 1, 70, 1, 70 },
    { 35, 100, 700, 4, 60 },
    { 7, 4, 60, 100, 400 },
    { 11, 250, 500, 150, 300 },
    { 1, 2000, HF_MAX_SIZE, 1, 4 },
    { 1, 1, 4, 2000, HF_MAX_SIZE },
  };
  GRand *dice = self->dice;
  if (self->flags & CASE_LARGE)
    return draw_large_format (self);

  int i = 0;
  for (int rest = roll (dice, 0, 99); rest >= classes[i].percent; i++)
    rest -= classes[i].percent;
  int width = roll (dice, classes[i].min_width, classes[i].max_width);
  int height = roll (dice, classes[i].min_height, classes[i].max_height);
  if (width > 16 && one_in (dice, 3))
    width -= width % 16;
  return case_draw_format_sized (self, width, height);
}

HfRect
case_draw_rect (Case *self, const HfFormat *frame)
{
  HfRect rect;
  rect.width = roll (self->dice, 1, frame->width + 4);
  rect.height = roll (self->dice, 1, frame->height + 4);
  rect.x = roll (self->dice, -rect.width / 3, frame->width - rect.width / 2);
  rect.y = roll (self->dice, -rect.height / 3, frame->height - rect.height / 2);
  return rect;
}

static double
draw_zoom (Case *self, const HfFormat *from, const HfFormat *to)
{
  if (one_in (self->dice, 4))
    return 1;
  double fit = CLAMP (hypot (to->width, to->height) / hypot (from->width, from->height), 0.1, 8);
  return exp (roll_real (self->dice, -0.7, 0.7)) * (one_in (self->dice, 2) ? fit : 1);
}

HfMatrix
case_draw_matrix (Case *self, const HfFormat *from, const HfFormat *to, bool perspective)
{
  static const double turns[] = { 0, 0, 0.01, 0.05, 0.2, 0.2, G_PI };
  static const double extremes[] = { 40, 3e3, 1e7, 1e30 };
  GRand *dice = self->dice;
  bool wild = self->flags & CASE_WILD && one_in (dice, 12);

  double angle = PICK (dice, turns);
  angle *= roll_real (dice, -1, 1);
  angle += one_in (dice, 6) ? roll (dice, 1, 3) * G_PI_2 : 0;
  double zoom_y = draw_zoom (self, from, to);
  double zoom_x = zoom_y * (one_in (dice, 4) ? roll_real (dice, 0.6, 1.6) : 1);
  zoom_x *= one_in (dice, 10) ? -1 : 1;
  HfMatrix turn = { { zoom_x * cos (angle), -zoom_y * sin (angle), 0, zoom_x * sin (angle),
                      zoom_y * cos (angle), 0, 0, 0, 1 } };
  if (perspective) {
    /* The horizon crosses the picture once the two shares add up to 2. */
    double tilt = wild ? 4 : 0.5;
    turn.m[6] = roll_real (dice, -tilt, tilt) / from->width;
    turn.m[7] = roll_real (dice, -tilt, tilt) / from->height;
  }
  if (wild && one_in (dice, 2)) {
    double factor = PICK (dice, extremes);
    turn.m[roll (dice, 0, 4)] = factor;
  }

  double reach = one_in (dice, 8) ? 1.5 : 0.15;
  double x = to->width * (0.5 + roll_real (dice, -reach, reach));
  double y = to->height * (0.5 + roll_real (dice, -reach, reach));
  if (one_in (dice, 3)) {
    x = floor (x);
    y = floor (y);
  }
  HfMatrix centre =
      hf_matrix_scale_shift (1, 1, -floor (from->width / 2.), -floor (from->height / 2.));
  return hf_matrix_chain (hf_matrix_chain (centre, turn), hf_matrix_scale_shift (1, 1, x, y));
}

static void
spoil_floats (GRand *dice, const HfPlane *plane)
{
  static const float values[] = { NAN, INFINITY, -INFINITY, -3, 1.5f, 300 };
  for (int i = roll (dice, 0, 8); i > 0; i--) {
    float *row = (float *) hf_plane_at (plane, 0, roll (dice, 0, plane->height - 1));
    int sample = roll (dice, 0, plane->width * plane->channels - 1);
    row[sample] = PICK (dice, values);
  }
}

const Picture *
case_add_picture (Case *self, const char *role, const HfFormat *format)
{
  static const int alignments[] = { 1, 1, 4, 16 };
  static const Pattern patterns[] = { PATTERN_NOISE, PATTERN_NOISE,   PATTERN_NOISE,
                                      PATTERN_NOISE, PATTERN_CHEQUER, PATTERN_CHEQUER,
                                      PATTERN_STEPS, PATTERN_FLAT };
  Pattern pattern = g_str_equal (role, "output") ? PATTERN_NOISE : PICK (self->dice, patterns);
  int alignment = self->alignment > 0 ? self->alignment : PICK (self->dice, alignments);
  Picture *picture =
      picture_new (self->dice, format, alignment, pattern, g_str_equal (role, "mask") ? 1 : 255);
  if (format->type == HF_SAMPLE_FLOAT32 && self->flags & CASE_WILD)
    spoil_floats (self->dice, &picture->image.planes[0]);
  g_ptr_array_add (self->pictures, picture);
  case_note (self, "%s: ", role);
  picture_describe (picture, self->description);
  return picture;
}
