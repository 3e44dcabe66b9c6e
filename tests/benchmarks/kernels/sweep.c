/* A case's fair time is that of one launch, of its bytes at the speed of a copy, and of its taps.
 * Its rank is its time over that, with or without the mma kernel, whichever is worse. */
#include "tests/benchmarks/kernels/sweep.h"

#include "hip/launch.h"
#include "tests/benchmarks/kernels/timing.h"
#include "tests/core/dice.h"

#include <math.h>

#define TAPS_PER_BYTE 4.0    /* that a GPU weighs in the time in which it moves a byte */
#define MAX_DIRECT_SIGMA 8.0 /* a wider Gaussian is run on a reduced copy */

enum {
  MAX_PIXELS = 3840 * 2160
};

typedef struct {
  Work work;
  const char *in, *out;
  GString *name;
  double taps; /* for each channel of an output pixel, in both passes */
  double time, portable_time, fair_time;
} Trial;

static const struct {
  const char *name;
  int taps;
} scale_methods[] = {
  [HF_SCALE_NEAREST] = { "nearest", 1 },   [HF_SCALE_BILINEAR] = { "bilinear", 2 },
  [HF_SCALE_AREA] = { "area", 1 },         [HF_SCALE_BICUBIC] = { "bicubic", 4 },
  [HF_SCALE_MITCHELL] = { "Mitchell", 4 }, [HF_SCALE_LANCZOS] = { "Lanczos", 6 },
}, resample_methods[] = {
  [HF_RESAMPLE_NEAREST] = { "nearest", 1 }, [HF_RESAMPLE_BILINEAR] = { "bilinear", 2 },
  [HF_RESAMPLE_BICUBIC] = { "bicubic", 4 }, [HF_RESAMPLE_LANCZOS] = { "Lanczos", 6 },
};

static double
count_scale_taps (const Work *work, int in, int out)
{
  double ratio = MAX ((double) in / out, 1);
  if (work->scale_method == HF_SCALE_AREA)
    return ratio + 1;
  return scale_methods[work->scale_method].taps *
         (work->antialias && work->scale_method != HF_SCALE_NEAREST ? ratio : 1);
}

static void
draw_scale (Trial *self, GRand *dice, char **formats)
{
  static const double ratios[] = { 3,      2,       1.5,     1.01,   1,    0.9,
                                   2 / 3., 0.5,     4 / 9.,  1 / 3., 0.25, 1 / 6.,
                                   0.1,    1 / 16., 1 / 30., 0.01,   0.001 };
  Work *work = &self->work;

  do {
    double across = PICK (dice, ratios), down = one_in (dice, 6) ? PICK (dice, ratios) : across;
    work->out =
        (Size) { (int) ceil (work->in.width * across), (int) ceil (work->in.height * down) };
  } while (work->out.width * work->out.height > MAX_PIXELS);
  work->scale_method = roll (dice, HF_SCALE_NEAREST, HF_SCALE_LANCZOS);
  work->antialias = !one_in (dice, 4);
  if (one_in (dice, 4))
    self->out = formats[roll (dice, 0, (int) g_strv_length (formats) - 1)];

  double down = count_scale_taps (work, work->in.height, work->out.height);
  self->taps = down + count_scale_taps (work, work->in.width, work->out.width) *
                          MIN ((double) work->in.height / work->out.height, down);
  g_string_append_printf (self->name, "to %s %dx%d, %s%s", self->out, work->out.width,
                          work->out.height, scale_methods[work->scale_method].name,
                          work->antialias ? ", antialiased" : "");
}

static void
draw_blur (Trial *self, GRand *dice)
{
  static const double sigmas[] = { 0.3, 0.6, 1.2, 2, 3, 5, 7.9, 8.1, 12, 20, 50, 250 };
  static const int radii[] = { 1, 2, 3, 5, 8, 12, 16, 24, 32, 48, 64 };
  Work *work = &self->work;

  work->radius = one_in (dice, 2) ? PICK (dice, radii) : 0;
  work->sigma = work->radius > 0 ? work->radius / 3. : PICK (dice, sigmas);
  double reach = work->radius > 0                 ? work->radius
                 : work->sigma < MAX_DIRECT_SIGMA ? 3 * work->sigma
                                                  : 1;
  self->taps = 2 * (2 * reach + 1);
  g_string_append_printf (self->name, "blur, sigma %.3g, radius %d", work->sigma, work->radius);
}

static void
draw_resample (Trial *self, GRand *dice)
{
  static const double angles[] = { 0, 10, 45, 90, 180 }, zooms[] = { 0.25, 0.7, 1, 1.3, 4 };
  Work *work = &self->work;

  work->resample_method = roll (dice, HF_RESAMPLE_NEAREST, HF_RESAMPLE_LANCZOS);
  work->perspective = one_in (dice, 3);
  work->degrees = PICK (dice, angles);
  work->zoom = PICK (dice, zooms);
  int taps = resample_methods[work->resample_method].taps;
  self->taps = taps * (taps + 1);
  if (work->kind == WORK_REMAP)
    g_string_append (self->name, "remap");
  else
    g_string_append_printf (self->name, "%s, %g degrees, zoom %g",
                            work->perspective ? "perspective" : "affine", work->degrees,
                            work->zoom);
  g_string_append_printf (self->name, ", %s", resample_methods[work->resample_method].name);
}

static Trial
draw (GRand *dice, char **formats)
{
  static const Size sizes[] = { UHD,          UHD, UHD, FHD, FHD, { 3837, 2159 }, { 2160, 3840 },
                                { 1366, 768 } };
  static const WorkKind kinds[] = { WORK_SCALE, WORK_SCALE, WORK_SCALE, WORK_BLUR, WORK_WARP };
  static const HfBorder borders[] = { HF_BORDER_REPLICATE, HF_BORDER_CONSTANT, HF_BORDER_REFLECT,
                                      HF_BORDER_WRAP };
  static const char *const border_names[] = { "replicate", "constant", "reflect", "wrap" };
  Trial self = { .name = g_string_new (NULL) };
  Work *work = &self.work;

  work->kind = one_in (dice, 100) ? WORK_REMAP : PICK (dice, kinds); /* a map takes long to make */
  work->in = work->out = PICK (dice, sizes);
  self.in = self.out = formats[roll (dice, 0, (int) g_strv_length (formats) - 1)];
  g_string_printf (self.name, "%s %dx%d ", self.in, work->in.width, work->in.height);
  if (work->kind == WORK_SCALE)
    draw_scale (&self, dice, formats);
  else if (work->kind == WORK_BLUR)
    draw_blur (&self, dice);
  else
    draw_resample (&self, dice);

  int border = one_in (dice, 2) ? 0 : roll (dice, 1, G_N_ELEMENTS (borders) - 1);
  work->border = &borders[border];
  work->weight_by_alpha = one_in (dice, 5) && hf_format_make (self.in, 1, 1).has_alpha;
  g_string_append_printf (self.name, ", %s%s", border_names[border],
                          work->weight_by_alpha ? ", weighted" : "");
  return self;
}

static double
time_copy (HfStream *stream, Size size)
{
  Work copy = { .kind = WORK_SCALE, .in = size, .out = size };
  return measure (our_contender (&copy, "RGBA", "RGBA", hf_gpu_backend_new (stream)));
}

static double
slowness (const Trial *self)
{
  return MAX (self->time, self->portable_time) / self->fair_time;
}

static int
compare_slowness (gconstpointer a, gconstpointer b)
{
  return (slowness (a) < slowness (b)) - (slowness (a) > slowness (b));
}

static void
trial_clear (gpointer data)
{
  g_string_free (((Trial *) data)->name, TRUE);
}

void
sweep (HfStream *stream, char **formats, const char *match, int count)
{
  double launch_time = time_copy (stream, (Size) { 1, 1 });
  double byte_time =
      (time_copy (stream, (Size) UHD) - launch_time) / (2.0 * HF_MAX_CHANNELS * MAX_PIXELS);
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  g_array_set_clear_func (trials, trial_clear);

  for (int i = 0; i < count; i++) {
    Trial trial = draw (dice, formats);
    if (match && !g_regex_match_simple (match, trial.name->str, 0, 0)) {
      trial_clear (&trial);
      continue;
    }
    Contender ours = our_contender (&trial.work, trial.in, trial.out, hf_gpu_backend_new (stream));
    double read = (double) hf_image_size (&ours.in, 1),
           written = (double) hf_image_size (&ours.out, 1);
    trial.fair_time = launch_time + byte_time * (read + written * (1 + trial.taps / TAPS_PER_BYTE));
    trial.time = trial.portable_time = measure (ours);
    if (work_is_filter (&trial.work) && hf_stream_get_traits (stream)->has_mma)
      trial.portable_time = measure (
          our_contender (&trial.work, trial.in, trial.out, hf_gpu_backend_new_portable (stream)));
    g_array_append_val (trials, trial);
  }

  g_array_sort (trials, compare_slowness);
  g_print ("# worse over fair\tmicroseconds\tportable\tfair\tcase\n");
  for (guint i = 0; i < trials->len; i++) {
    const Trial *trial = &g_array_index (trials, Trial, i);
    g_print ("%.1f\t%.1f\t%.1f\t%.1f\t%s\n", slowness (trial), trial->time, trial->portable_time,
             trial->fair_time, trial->name->str);
  }
}
