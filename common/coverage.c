#include "common/coverage.h"

#include "common/color.h"
#include "common/geometry.h"

#include <math.h>

/* So far from a polygon's outline a pixel's centre still counts, so that the outline's own do. */
#define OUTLINE 0.5

HfRect
hf_shape_get_bounds (const HfShape *self)
{
  double reach = ceil (self->margin + self->feather);
  return hf_rect_within_reach (self->box.x - reach, self->box.y - reach,
                               self->box.width + 2 * reach, self->box.height + 2 * reach);
}

bool
hf_shape_is_plain (const HfShape *self)
{
  return self->kind == HF_SHAPE_RECTANGLE && self->feather == 0;
}

HfImage
hf_coverage_add_temporary (HfPasses *passes, const HfFormat *frame)
{
  HfFormat format = hf_format_grey (frame->width, frame->height);
  return hf_passes_add_temporary_image (passes, &format);
}

/* For the part of the coverage that begins at that pixel. */
static void
describe (HfCoverJob *job, const HfShape *shape, int left, int top)
{
  const HfRect *box = &shape->box;
  bool has_center = shape->kind == HF_SHAPE_RECTANGLE || shape->kind == HF_SHAPE_ELLIPSE;
  double center[] = { box->x + (box->width - 1) / 2.0 - left,
                      box->y + (box->height - 1) / 2.0 - top };
  double half[] = { box->width / 2.0, box->height / 2.0 };

  job->kind = shape->kind;
  for (int axis = 0; axis < 2; axis++) {
    job->center[axis] = has_center ? (float) center[axis] : 0;
    job->inner[axis] = (float) (has_center ? half[axis] : OUTLINE + shape->margin);
    job->outer[axis] = job->inner[axis] + (float) shape->feather;
  }
  job->n_points = shape->n_points;
  for (int i = 0; i < shape->n_points; i++) {
    job->points[i][0] = (float) (shape->points[i].x - left);
    job->points[i][1] = (float) (shape->points[i].y - top);
  }
  if (shape->kind != HF_SHAPE_MASK)
    return;

  HfMatrix matrix = hf_matrix_normalize (
      hf_matrix_chain (hf_matrix_scale_shift (1, 1, left, top), shape->to_mask));
  for (int i = 0; i < 9; i++)
    job->matrix[i] = (float) matrix.m[i];
  job->mask = shape->mask;
  job->unknown = shape->covers_unknown;
}

void
hf_coverage_add_passes (HfPasses *passes, const HfImage *coverage, HfRect area,
                        const HfShape *shapes, int n_shapes)
{
  bool is_blank = true;

  for (const HfShape *shape = shapes; shape < shapes + n_shapes; shape++) {
    HfRect part = hf_rect_intersect (hf_shape_get_bounds (shape), area);
    if (hf_rect_is_empty (part))
      continue;
    /* Beside a rectangle far larger than the frame, float32 would lose its edges. */
    HfShape near = *shape;
    if (hf_shape_is_plain (shape))
      near.box = part;

    bool replaces = is_blank && part.width == area.width && part.height == area.height;
    if (is_blank && !replaces)
      hf_passes_add_fill (passes, coverage, area, 0);
    is_blank = false;
    hf_passes_begin (passes, HF_PASS_COVER);
    HfCoverJob *job = hf_passes_new_job (passes, HfCoverJob);
    *job = (HfCoverJob) { hf_plane_crop (coverage->planes, part), .replaces = replaces };
    describe (job, &near, part.x, part.y);
  }
  if (is_blank)
    hf_passes_add_fill (passes, coverage, area, 0);
}

void
hf_coverage_add_blend (HfPasses *passes, const HfImage *coverage, HfRect area,
                       const HfImage *outside, const HfImage *inside, const HfImage *dst)
{
  area = hf_rect_intersect (area, (HfRect) { 0, 0, dst->format.width, dst->format.height });
  hf_passes_begin (passes, HF_PASS_MASK);
  for (int p = 0; p < dst->format.n_planes; p++) {
    HfRect samples = hf_format_plane_rect (&dst->format, p, area);
    HfSiting siting = hf_format_siting (&dst->format, p);
    if (!hf_rect_is_empty (samples))
      *hf_passes_new_job (passes, HfMaskJob) = (HfMaskJob) {
        HF_MASK_BLEND,
        hf_plane_crop (&outside->planes[p], samples),
        hf_plane_crop (&inside->planes[p], samples),
        hf_plane_crop (&dst->planes[p], samples),
        hf_plane_crop (coverage->planes, area),
        siting.step_x,
        siting.step_y,
        1,
      };
  }
}
