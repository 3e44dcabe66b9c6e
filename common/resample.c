#include "common/resample.h"

#include "common/color.h"
#include "common/scale-axis.h"

#include <math.h>

typedef int16_t Phases[HF_POSITION_ONE][HF_PHASE_STRIDE];

static void
fill_bicubic (int phase, int16_t *weights)
{
  int32_t wide[4];
  hf_bicubic_weights (phase, wide);
  for (int t = 0; t < 4; t++)
    weights[t] = (int16_t) wide[t];
}

static void
fill_lanczos (int phase, int16_t *weights)
{
  double first = 1 - HF_RESAMPLE_MAX_TAPS / 2.0 - (double) phase / HF_POSITION_ONE;
  double running[HF_RESAMPLE_MAX_TAPS + 1] = { 0 };
  for (int t = 0; t < HF_RESAMPLE_MAX_TAPS; t++)
    running[t + 1] = running[t] + hf_lanczos (first + t);

  double scale = (1 << HF_WEIGHT_BITS) / running[HF_RESAMPLE_MAX_TAPS];
  for (int t = 0; t < HF_RESAMPLE_MAX_TAPS; t++)
    weights[t] = (int16_t) (lround (running[t + 1] * scale) - lround (running[t] * scale));
}

static const void *
phases_of (HfResampleMethod method)
{
  static Phases bicubic __attribute__ ((aligned (16))), lanczos __attribute__ ((aligned (16)));
  static gsize filled;

  if (g_once_init_enter (&filled)) {
    for (int phase = 0; phase < HF_POSITION_ONE; phase++) {
      fill_bicubic (phase, bicubic[phase]);
      fill_lanczos (phase, lanczos[phase]);
    }
    g_once_init_leave (&filled, 1);
  }
  return method == HF_RESAMPLE_BICUBIC ? bicubic : lanczos;
}

HfFormat
hf_resample_format (const HfResampleParams *params, const HfFormat *format)
{
  if (params->antialias && params->weight_by_alpha && format->has_alpha)
    return hf_format_premultiplied (format);
  return hf_format_for_filters (format,
                                params->weight_by_alpha && params->method != HF_RESAMPLE_NEAREST);
}

HfSpread
hf_projection_get_spread (const HfProjection *projection)
{
  const float *m = projection->m;
  float across[] = { m[0] / HF_POSITION_ONE, m[3] / HF_POSITION_ONE };
  float down[] = { m[1] / HF_POSITION_ONE, m[4] / HF_POSITION_ONE };
  return hf_spread (hf_footprint (across, down));
}

HfResampleJob *
hf_resample_add_job (HfPasses *passes, const HfResampleParams *params, HfDerived *phases,
                     const HfImage *src, const HfImage *dst, int plane)
{
  HfResampleJob *job = hf_passes_new_job (passes, HfResampleJob);
  *job = (HfResampleJob) { .dst = dst->planes[plane], .antialias = params->antialias };
  job->sampler = (HfSampler) {
    .src = src->planes[plane],
    .method = params->method,
    .border = params->border,
    .border_color = hf_color_pixel (&src->format, plane, params->border_color),
    .alpha = params->weight_by_alpha && src->format.type == HF_SAMPLE_UINT8
                 ? hf_format_alpha_channel (&src->format)
                 : HF_NO_ALPHA,
  };
  if (params->method == HF_RESAMPLE_BICUBIC || params->method == HF_RESAMPLE_LANCZOS)
    job->sampler.phases =
        hf_passes_share (passes, phases_of (params->method), sizeof (Phases), phases);
  return job;
}

/* One row of the projection, along an axis of the source that has `size` pixels. Floats hold such
 * positions exactly. */
static bool
read_axis (const HfResampleJob *job, int axis, int size, HfPixelMove *move)
{
  const float *m = job->projection.m + 3 * axis;
  if (fabsf (m[0]) + fabsf (m[1]) != HF_POSITION_ONE || m[0] * m[1] != 0 ||
      fabsf (m[2]) > HF_POSITION_LIMIT || m[2] != floorf (m[2]))
    return false;

  int first = move->origin[axis] = hf_resample_first (HF_RESAMPLE_NEAREST, (int32_t) m[2]);
  move->across[axis] = (int) m[0] / HF_POSITION_ONE;
  move->down[axis] = (int) m[1] / HF_POSITION_ONE;
  int last =
      first + move->across[axis] * (job->dst.width - 1) + move->down[axis] * (job->dst.height - 1);
  return MIN (first, last) >= 0 && MAX (first, last) < size;
}

bool
hf_resample_job_moves_pixels (const HfResampleJob *self, HfPixelMove *move)
{
  return self->sampler.method == HF_RESAMPLE_NEAREST && !self->map && !self->antialias &&
         !self->projection.perspective && read_axis (self, 0, self->sampler.src.width, move) &&
         read_axis (self, 1, self->sampler.src.height, move) &&
         (move->across[0] == 0) != (move->across[1] == 0);
}

gboolean
hf_resample_crop (HfBackend *backend, HfImage *image, HfRect rect, HfDerived *owner, GError **error)
{
  HfFormat format = image->format;
  format.width = rect.width;
  format.height = rect.height;
  uint8_t *data =
      backend->ops->allocate (backend, hf_image_size (&format, HF_SCRATCH_ALIGNMENT), owner, error);
  if (!data)
    return FALSE;

  HfImage cropped = hf_image_lay_out (&format, HF_SCRATCH_ALIGNMENT, data);
  HfResampleJob jobs[HF_MAX_PLANES];
  HfPass pass = { HF_PASS_RESAMPLE, 0, jobs, sizeof *jobs, false };
  for (int i = 0; i < format.n_planes; i++) {
    HfSiting siting = hf_format_siting (&format, i);
    float x = (float) (HF_POSITION_ONE * rect.x) / (float) siting.step_x;
    float y = (float) (HF_POSITION_ONE * rect.y) / (float) siting.step_y;
    if (siting.step_x == 1 && siting.step_y == 1)
      cropped.planes[i] = hf_plane_crop (&image->planes[i], rect);
    else
      jobs[pass.n_jobs++] = (HfResampleJob) {
        .sampler = { .src = image->planes[i],
                     .method = HF_RESAMPLE_BILINEAR,
                     .alpha = HF_NO_ALPHA },
        .dst = cropped.planes[i],
        .projection.m = { HF_POSITION_ONE, 0, x, 0, HF_POSITION_ONE, y, 0, 0, 1 },
      };
  }
  *image = cropped;
  return backend->ops->run (backend, &pass, 1, error);
}
