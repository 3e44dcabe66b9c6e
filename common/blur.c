#include "common/blur.h"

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
  GArray *rects;   /* HfRect: those of `regions` */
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
  self->rects = g_array_new (FALSE, FALSE, sizeof (HfRect));
  return self;
}

void
hf_blur_free (HfBlur *self)
{
  g_clear_pointer (&self->whole, hf_blur_area_free);
  g_array_unref (self->regions);
  g_array_unref (self->rects);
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
  int coarsest = hf_format_coarsest_plane (&self->format);
  HfRect samples = hf_format_plane_rect (&self->format, coarsest, rect);
  for (int i = 0; i < n_others; i++)
    if (!hf_rect_is_empty (
            hf_rect_intersect (samples, hf_format_plane_rect (&self->format, coarsest, others[i]))))
      return true;
  return false;
}

/* Fills the rectangles where `src` is NULL. Those that do not overlap share a pass. */
static void
copy_rects (const HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
            const HfRect *rects, int n_rects)
{
  enum {
    MAX_BATCH = 64 /* bounds the search for overlaps */
  };

  for (int r = 0, batch = 0; r < n_rects; r++) {
    if (r == 0 || r - batch == MAX_BATCH || meets_any (self, rects[r], rects + batch, r - batch)) {
      hf_passes_begin (passes, HF_PASS_COPY);
      batch = r;
    }
    for (int i = 0; i < self->format.n_planes; i++) {
      HfRect rect = hf_format_plane_rect (&self->format, i, rects[r]);
      HfCopyJob job = { .dst = hf_plane_crop (&dst->planes[i], rect) };
      if (src)
        job.src = hf_plane_crop (&src->planes[i], rect);
      else
        job.color = hf_color_pixel (&self->format, i, self->params.border_color);
      if (!hf_rect_is_empty (rect))
        *hf_passes_new_job (passes, HfCopyJob) = job;
    }
  }
}

void
hf_blur_add_passes (HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
                    const HfRect *kept, int n_kept)
{
  HfRect frame = whole_frame (self);

  if (hf_blur_is_identity (self)) {
    hf_passes_add_copy (passes, src, dst);
    return;
  }
  if (self->params.style == HF_BLUR_FILL) {
    copy_rects (self, passes, NULL, dst, &frame, 1);
  } else {
    if (!self->whole)
      self->whole = hf_blur_area_new (&self->params, &self->format, frame, self->params.sigma);
    hf_blur_area_add_passes (self->whole, passes, src, dst);
  }
  copy_rects (self, passes, src, dst, kept, n_kept);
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
void
hf_blur_add_passes_inside (HfBlur *self, HfPasses *passes, const HfImage *frame,
                           const HfRect *regions, int n_regions)
{
  if (self->params.style == HF_BLUR_FILL) {
    copy_rects (self, passes, NULL, frame, regions, n_regions);
    return;
  }
  plan_regions (self, regions, n_regions);
  if (self->regions->len == 0)
    return;

  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage spare = { .format = self->format };
  for (int i = 0; i < self->format.n_planes; i++)
    spare.planes[i] = hf_passes_add_temporary (passes, hf_format_plane (&self->format, i));

  g_array_set_size (self->rects, 0);
  for (guint i = 0; i < self->regions->len; i++) {
    const Region *region = &g_array_index (self->regions, Region, i);
    hf_blur_area_add_passes (region->area, passes, frame, &spare);
    g_array_append_val (self->rects, region->rect);
  }
  copy_rects (self, passes, &spare, frame, (const HfRect *) self->rects->data, self->rects->len);
  hf_passes_release_temporaries (passes, first_temporary);
}
