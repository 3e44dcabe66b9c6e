#include "common/blur.h"

#include "common/blur-area.h"
#include "common/color.h"

#include <math.h>
#include <string.h>

typedef struct {
  HfRect rect;
  double sigma;
  HfBlurArea *area;
} Region;

struct HfBlur {
  HfBlurParams params;
  HfFormat format;
  HfBlurArea *whole;
  GArray *regions; /* Region: the last frame's, whose plans the next may use again */
  GArray *copies;  /* HfCopyJob */
};

static void
region_clear (gpointer data)
{
  g_clear_pointer (&((Region *) data)->area, hf_blur_area_free);
}

HfBlur *
hf_blur_new (const HfBlurParams *params, const HfFormat *format)
{
  HfBlur *self = g_new0 (HfBlur, 1);
  self->params = *params;
  self->format = *format;
  self->regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_array_set_clear_func (self->regions, region_clear);
  self->copies = g_array_new (FALSE, FALSE, sizeof (HfCopyJob));
  return self;
}

void
hf_blur_free (HfBlur *self)
{
  g_clear_pointer (&self->whole, hf_blur_area_free);
  g_array_unref (self->regions);
  g_array_unref (self->copies);
  g_free (self);
}

static bool
changes_nothing (HfBlurStyle style, double sigma)
{
  return style != HF_BLUR_FILL && sigma <= (style == HF_BLUR_PIXELATE ? 0.5 : 0);
}

bool
hf_blur_is_identity (const HfBlur *self)
{
  return changes_nothing (self->params.style, self->params.sigma);
}

static HfRect
whole_frame (const HfBlur *self)
{
  return (HfRect) { 0, 0, self->format.width, self->format.height };
}

/* Whether a rectangle shares a sample of any plane with one of the others. */
static bool
meets_any (const HfBlur *self, HfRect rect, const HfRect *others, int n_others)
{
  int coarsest = hf_format_n_planes (&self->format) - 1;
  HfRect samples = hf_format_plane_rect (&self->format, coarsest, rect);
  for (int i = 0; i < n_others; i++)
    if (!hf_rect_is_empty (
            hf_rect_intersect (samples, hf_format_plane_rect (&self->format, coarsest, others[i]))))
      return true;
  return false;
}

static gboolean
flush_copies (HfBlur *self, HfBackend *backend, GError **error)
{
  GArray *jobs = self->copies;
  gboolean done =
      jobs->len == 0 || backend->ops->copy (backend, (HfCopyJob *) jobs->data, jobs->len, error);
  g_array_set_size (jobs, 0);
  return done;
}

/* Fills the rectangles where `src` is NULL. Those that do not overlap go in one call. */
static gboolean
copy_rects (HfBlur *self, HfBackend *backend, const HfImage *src, const HfImage *dst,
            const HfRect *rects, int n_rects, GError **error)
{
  enum {
    MAX_BATCH = 64 /* bounds the search for overlaps */
  };

  for (int r = 0, batch = 0; r < n_rects; r++) {
    if (r - batch == MAX_BATCH || meets_any (self, rects[r], rects + batch, r - batch)) {
      if (!flush_copies (self, backend, error))
        return FALSE;
      batch = r;
    }
    for (int i = 0; i < hf_format_n_planes (&self->format); i++) {
      HfRect rect = hf_format_plane_rect (&self->format, i, rects[r]);
      HfCopyJob job = { .dst = hf_plane_crop (&dst->planes[i], rect) };
      if (src)
        job.src = hf_plane_crop (&src->planes[i], rect);
      else
        job.color = hf_color_pixel (&self->format, i, self->params.border_color);
      if (!hf_rect_is_empty (rect))
        g_array_append_val (self->copies, job);
    }
  }
  return flush_copies (self, backend, error);
}

static gboolean
blur_whole (HfBlur *self, HfBackend *backend, const HfImage *src, const HfImage *dst,
            GError **error)
{
  HfRect frame = whole_frame (self);
  if (self->params.style == HF_BLUR_FILL)
    return copy_rects (self, backend, NULL, dst, &frame, 1, error);

  if (!self->whole)
    self->whole = hf_blur_area_new (&self->params, &self->format, frame, self->params.sigma);
  gsize size = hf_blur_area_get_scratch_size (self->whole);
  uint8_t *scratch = size > 0 ? backend->ops->scratch (backend, size, error) : NULL;
  return (size == 0 || scratch) &&
         hf_blur_area_run (self->whole, backend, src, dst, scratch, error);
}

gboolean
hf_blur_run (HfBlur *self, HfBackend *backend, const HfImage *src, const HfImage *dst,
             const HfRect *kept, int n_kept, GError **error)
{
  if (hf_blur_is_identity (self))
    return hf_backend_copy_image (backend, src, dst, error);
  return blur_whole (self, backend, src, dst, error) &&
         copy_rects (self, backend, src, dst, kept, n_kept, error);
}

static int
compare_sigma (gconstpointer a, gconstpointer b)
{
  double first = ((const Region *) a)->sigma, second = ((const Region *) b)->sigma;
  return (first > second) - (first < second);
}

/* Replaces the last frame's regions with those of `rects` that change something, in rising order
 * of sigma. */
static void
plan_regions (HfBlur *self, const HfRect *rects, int n_rects)
{
  const HfBlurParams *params = &self->params;
  guint n_old = self->regions->len;

  for (int r = 0; r < n_rects; r++) {
    double share = params->region_sigma * MIN (rects[r].width, rects[r].height);
    Region region = { rects[r], share > 0 ? MIN (share, HF_BLUR_MAX_SIGMA) : params->sigma, NULL };
    if (hf_rect_is_empty (hf_rect_intersect (region.rect, whole_frame (self))) ||
        changes_nothing (params->style, region.sigma))
      continue;

    for (guint i = 0; i < n_old && !region.area; i++) {
      Region *old = &g_array_index (self->regions, Region, i);
      if (memcmp (&old->rect, &region.rect, sizeof (HfRect)) == 0)
        region.area = g_steal_pointer (&old->area);
    }
    if (!region.area)
      region.area = hf_blur_area_new (params, &self->format, region.rect, region.sigma);
    g_array_append_val (self->regions, region);
  }
  g_array_remove_range (self->regions, 0, n_old);
  g_array_sort (self->regions, compare_sigma);
}

/* Regions are blurred into a spare frame, and copied back only when all have read the original. */
gboolean
hf_blur_run_inside (HfBlur *self, HfBackend *backend, const HfImage *frame, const HfRect *regions,
                    int n_regions, GError **error)
{
  if (self->params.style == HF_BLUR_FILL)
    return copy_rects (self, backend, NULL, frame, regions, n_regions, error);

  plan_regions (self, regions, n_regions);
  const Region *planned = (const Region *) self->regions->data;
  guint n_planned = self->regions->len;
  if (n_planned == 0)
    return TRUE;

  gsize frame_size = hf_image_size (&self->format, HF_SCRATCH_ALIGNMENT), stages_size = 0;
  for (guint i = 0; i < n_planned; i++)
    stages_size = MAX (stages_size, hf_blur_area_get_scratch_size (planned[i].area));
  uint8_t *scratch = backend->ops->scratch (backend, frame_size + stages_size, error);
  if (!scratch)
    return FALSE;

  HfImage spare = hf_image_lay_out (&self->format, HF_SCRATCH_ALIGNMENT, scratch);
  g_autofree HfRect *rects = g_new (HfRect, n_planned);
  for (guint i = 0; i < n_planned; i++) {
    if (!hf_blur_area_run (planned[i].area, backend, frame, &spare, scratch + frame_size, error))
      return FALSE;
    rects[i] = planned[i].rect;
  }
  return copy_rects (self, backend, &spare, frame, rects, n_planned, error);
}
