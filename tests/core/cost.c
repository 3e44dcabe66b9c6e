/* The work that a plan lists follows the sizes of its two ends, whatever their shapes. The back end
 * here only counts that work. */
#include "common/blur.h"
#include "common/filter.h"
#include "common/scale.h"
#include "tests/core/formats.h"

enum {
  /* Multiplications for each sample of the two ends. Lanczos needs 6 for each of its source's. */
  MAX_PRODUCTS = 64,
  /* Samples of the pictures between a filter's passes, likewise. */
  MAX_BETWEEN = 16,
  /* Weights for each column and row of the two ends. */
  MAX_WEIGHTS = 16,
};

typedef struct {
  HfBackend parent;
  gint64 products, between, weights;
  int spare_taps; /* the most by which an axis is longer than its source */
} Meter;

typedef struct {
  const char *name;
  int in_width, in_height, out_width, out_height;
} Shape;

static const Shape scalings[] = {
  { "tall-to-wide", 2, 4096, 4096, 2 },     { "wide-to-tall", 4096, 2, 2, 4096 },
  { "oblong-to-wide", 60, 3000, 3000, 60 }, { "to-one-pixel", 3840, 2160, 1, 1 },
  { "to-one-row", 1280, 720, 4096, 1 },     { "from-one-pixel", 1, 1, 1280, 720 },
  { "to-a-thumbnail", 3840, 2160, 8, 8 },
};

static const Shape blurs[] = {
  { "one-row", 4096, 1, 4096, 1 },
  { "one-column", 1, 4096, 1, 4096 },
  { "icon", 16, 16, 16, 16 },
};

static const char *const formats[] = { "RGBA", "NV12", "GRAY8" };

/* The rows of the extended source that some output reads. */
static int
count_rows_read (const HfAxis *down)
{
  int count = down->taps;
  for (int y = 1; y < down->size; y++)
    count += MIN (down->first[y] - down->first[y - 1], down->taps);
  return count;
}

static void
measure_filter (Meter *self, const HfFilter *filter)
{
  const HfAxis *x = &filter->x, *y = &filter->y;
  gint64 row_size = (gint64) x->size * filter->src.channels;
  gint64 between = row_size * count_rows_read (y);

  self->between += between;
  self->products += between * x->taps + row_size * y->size * y->taps;
  self->weights = MAX (self->weights, (gint64) x->size * x->taps + (gint64) y->size * y->taps);
  self->spare_taps =
      hf_max (self->spare_taps, hf_max (x->taps - filter->src.width, y->taps - filter->src.height));
}

static gboolean
meter_run (HfBackend *backend, const HfPass *passes, int n_passes, GError **error)
{
  for (const HfPass *pass = passes; pass < passes + n_passes; pass++)
    for (int i = 0; pass->kind == HF_PASS_FILTER && i < pass->n_jobs; i++)
      measure_filter ((Meter *) backend, ((const HfFilterJob *) pass->jobs)[i].filter);
  return TRUE;
}

static uint8_t *
meter_allocate (HfBackend *backend, gsize size, HfDerived *owner, GError **error)
{
  uint8_t *memory = g_malloc (size);
  hf_derived_set (owner, backend, memory, g_free);
  return memory;
}

/* Lists the passes of a scale or of a blur, whichever is given. */
static Meter
measure (const HfScale *scale, HfBlur *blur, const HfFormat *in, const HfFormat *out)
{
  static const HfBackendOps ops = { .run = meter_run, .allocate = meter_allocate };
  Meter meter = { 0 };
  hf_backend_init (&meter.parent, &ops);

  g_autofree uint8_t *src_bytes = g_malloc (hf_image_size (in, 1));
  g_autofree uint8_t *dst_bytes = g_malloc (hf_image_size (out, 1));
  HfImage src = hf_image_lay_out (in, 1, src_bytes), dst = hf_image_lay_out (out, 1, dst_bytes);
  g_autoptr (HfPasses) passes = hf_passes_new (&meter.parent);
  if (scale)
    hf_scale_add_passes (scale, passes, &src, &dst);
  else
    hf_blur_add_passes (blur, passes, &src, &dst, NULL, 0);
  g_assert_true (hf_passes_run (passes, NULL));
  return meter;
}

static void
check_scale (const HfScaleParams *params, const HfFormat *in, const HfFormat *out)
{
  g_autoptr (HfScale) scale = hf_scale_new (params, in, out);
  Meter meter = measure (scale, NULL, in, out);
  gint64 ends = (gint64) (hf_image_size (in, 1) + hf_image_size (out, 1));

  g_assert_cmpint (meter.products, >, 0);
  g_assert_cmpint (meter.products, <=, MAX_PRODUCTS * ends);
  g_assert_cmpint (meter.between, <=, MAX_BETWEEN * ends);
  g_assert_cmpint (meter.weights, <=,
                   (gint64) MAX_WEIGHTS * (in->width + in->height + out->width + out->height));
  g_assert_cmpint (meter.spare_taps, <=, params->border == HF_BORDER_CONSTANT);
}

static void
scaling_follows_its_ends (gconstpointer data)
{
  const Shape *shape = data;
  int turn = 0;

  for (HfScaleMethod method = HF_SCALE_NEAREST; method <= HF_SCALE_LANCZOS; method++) {
    for (HfBorder border = HF_BORDER_REPLICATE; border <= HF_BORDER_RENORMALIZE; border++) {
      for (gsize f = 0; f < G_N_ELEMENTS (formats); f++, turn++) {
        HfScaleParams params = { method, turn % 5 > 0, -0.5, .border = border,
                                 .weight_by_alpha = turn % 2 };
        const char *out_format = formats[(f + border) % G_N_ELEMENTS (formats)];
        HfFormat in = hf_format_make (formats[f], shape->in_width, shape->in_height);
        HfFormat out = hf_format_make (out_format, shape->out_width, shape->out_height);
        check_scale (&params, &in, &out);
      }
    }
  }
}

static void
blur_has_no_more_taps_than_samples (gconstpointer data)
{
  static const HfBlurParams settings[] = {
    { .sigma = 30, .radius = HF_BLUR_MAX_RADIUS },
    { .sigma = 7 },
    { .sigma = HF_BLUR_MAX_SIGMA },
    { .sigma = HF_BLUR_MAX_SIGMA, .style = HF_BLUR_PIXELATE },
  };
  const Shape *shape = data;

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    for (HfBorder border = HF_BORDER_REPLICATE; border <= HF_BORDER_WRAP_X; border++) {
      HfBlurParams params = settings[i];
      params.border = border;
      HfFormat format = hf_format_make (formats[border % G_N_ELEMENTS (formats)], shape->in_width,
                                        shape->in_height);
      g_autoptr (HfBlur) blur = hf_blur_new (&params, &format);
      Meter meter = measure (NULL, blur, &format, &format);
      g_assert_cmpint (meter.products, >, 0);
      g_assert_cmpint (meter.spare_taps, <=, border == HF_BORDER_CONSTANT);
    }
  }
}

static void
add_tests (const char *group, const Shape *shapes, gsize n_shapes, GTestDataFunc test)
{
  for (gsize i = 0; i < n_shapes; i++) {
    g_autofree char *path = g_strdup_printf ("/%s/%s", group, shapes[i].name);
    g_test_add_data_func (path, &shapes[i], test);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  add_tests ("scale", scalings, G_N_ELEMENTS (scalings), scaling_follows_its_ends);
  add_tests ("blur", blurs, G_N_ELEMENTS (blurs), blur_has_no_more_taps_than_samples);
  return g_test_run ();
}
