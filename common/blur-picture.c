#include "common/blur-picture.h"

#include "common/color.h"
#include "common/converter.h"

#include <math.h>
#include <string.h>

typedef struct {
  HfRect rect;
  double sigma;
  HfBlurArea *area;
} Region;

struct HfBlurPicture {
  HfBlurParams params;
  HfFormat format;
  HfFormat filtered; /* the format that the areas work in */
  HfConverter reader, writer;
  HfBlurArea *whole;
  GArray *regions; /* Region: the last frame's, whose plans the next may use again */
  GArray *rects;   /* HfRect: those of `regions` */
};

static void
region_clear (gpointer data)
{
  g_clear_pointer (&((Region *) data)->area, hf_blur_area_free);
}

HfBlurPicture *
hf_blur_picture_new (const HfBlurParams *params, const HfFormat *format)
{
  HfBlurPicture *self = g_new0 (HfBlurPicture, 1);
  self->params = *params;
  self->format = *format;
  self->filtered = hf_format_for_filters (format, params->weight_by_alpha);
  self->regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_array_set_clear_func (self->regions, region_clear);
  self->rects = g_array_new (FALSE, FALSE, sizeof (HfRect));
  return self;
}

void
hf_blur_picture_free (HfBlurPicture *self)
{
  g_clear_pointer (&self->whole, hf_blur_area_free);
  hf_converter_clear (&self->reader);
  hf_converter_clear (&self->writer);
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
hf_blur_picture_is_identity (const HfBlurPicture *self)
{
  return changes_nothing (self->params.style, self->params.sigma);
}

static HfRect
whole_frame (const HfBlurPicture *self)
{
  return (HfRect) { 0, 0, self->format.width,
                    self->format.height * (self->format.field == HF_FIELD_BOTH ? 1 : 2) };
}

/* Whether a rectangle shares a sample of any plane with one of the others. */
static bool
meets_any (const HfBlurPicture *self, HfRect rect, const HfRect *others, int n_others)
{
  int coarsest = hf_format_coarsest_plane (&self->format);
  HfRect samples = hf_blur_area_samples (&self->format, coarsest, rect);
  for (int i = 0; i < n_others; i++)
    if (!hf_rect_is_empty (
            hf_rect_intersect (samples, hf_blur_area_samples (&self->format, coarsest, others[i]))))
      return true;
  return false;
}

/* Fills the rectangles where `src` is NULL. Those that do not overlap share a pass. */
static void
copy_rects (const HfBlurPicture *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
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
      HfRect rect = hf_blur_area_samples (&self->format, i, rects[r]);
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
hf_blur_picture_add_passes (HfBlurPicture *self, HfPasses *passes, const HfImage *src,
                            const HfImage *dst, const HfRect *kept, int n_kept)
{
  HfRect frame = whole_frame (self);

  if (hf_blur_picture_is_identity (self)) {
    hf_passes_add_copy (passes, src, dst);
    return;
  }
  if (self->params.style == HF_BLUR_FILL) {
    copy_rects (self, passes, NULL, dst, &frame, 1);
  } else {
    int first_temporary = hf_passes_count_temporaries (passes);
    HfImage in = hf_converter_read (&self->reader, passes, src, &self->filtered);
    HfImage out = hf_converter_stand_in (passes, dst, &self->filtered);
    if (!self->whole)
      self->whole = hf_blur_area_new (&self->params, &self->filtered, frame, self->params.sigma);
    hf_blur_area_add_passes (self->whole, passes, &in, &out);
    hf_converter_write (&self->writer, passes, &out, dst);
    hf_passes_release_temporaries (passes, first_temporary);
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
plan_regions (HfBlurPicture *self, const HfRect *rects, int n_rects)
{
  const HfBlurParams *params = &self->params;
  guint n_old = self->regions->len;

  for (int r = 0; r < n_rects; r++) {
    double share = params->region_sigma * MIN (rects[r].width, rects[r].height);
    Region region = { rects[r], share > 0 ? MIN (share, HF_BLUR_MAX_SIGMA) : params->sigma, NULL };
    if (hf_rect_is_empty (hf_blur_area_samples (&self->format, 0, region.rect)) ||
        changes_nothing (params->style, region.sigma))
      continue;

    for (guint i = 0; i < n_old && !region.area; i++) {
      Region *old = &g_array_index (self->regions, Region, i);
      if (memcmp (&old->rect, &region.rect, sizeof (HfRect)) == 0)
        region.area = g_steal_pointer (&old->area);
    }
    if (!region.area)
      region.area = hf_blur_area_new (params, &self->filtered, region.rect, region.sigma);
    g_array_append_val (self->regions, region);
  }
  g_array_remove_range (self->regions, 0, n_old);
  g_array_sort (self->regions, compare_sigma);
}

/* Regions are blurred into a spare frame, and copied back only when all have read the original. */
void
hf_blur_picture_add_passes_inside (HfBlurPicture *self, HfPasses *passes, const HfImage *frame,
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
  HfImage in = hf_converter_read (&self->reader, passes, frame, &self->filtered);
  HfImage spare = hf_passes_add_temporary_image (passes, &self->format);
  HfImage out = hf_converter_stand_in (passes, &spare, &self->filtered);
  /* Converting back reads all of it, and mixes chroma across the regions' edges. */
  if (self->filtered.is_premultiplied)
    hf_passes_add_copy (passes, &in, &out);

  g_array_set_size (self->rects, 0);
  for (guint i = 0; i < self->regions->len; i++) {
    const Region *region = &g_array_index (self->regions, Region, i);
    hf_blur_area_add_passes (region->area, passes, &in, &out);
    g_array_append_val (self->rects, region->rect);
  }
  hf_converter_write (&self->writer, passes, &out, &spare);
  copy_rects (self, passes, &spare, frame, (const HfRect *) self->rects->data, self->rects->len);
  hf_passes_release_temporaries (passes, first_temporary);
}
