#include "common/remap.h"

#include "common/converter.h"
#include "common/cpu/cpu.h"
#include "common/maps/search.h"
#include "common/pixel/view.h"

#include <math.h>

enum {
  /* Neighbouring positions further apart than this lie across a seam of the map, such as a
   * panorama's, and nothing between them belongs to the picture. */
  SEAM = 32 * HF_POSITION_ONE,
};

struct HfRemap {
  HfResampleParams resample;
  HfDerived phases;
  GBytes *table; /* has the positions of `pixels`; NULL for a lens, where that owns them */
  HfPositions pixels;
  HfPositions chroma;  /* owns its positions, if the format has any */
  HfMapSearch *search; /* made on first need */
  bool identity;
  HfConverter reader, writer;

  /* For a lens. */
  bool keeps_format;
  HfViewer viewer;
  HfLook look;
  HfSiting siting; /* of chroma */
  HfView view;     /* of the pixels */
  bool is_on_host;
};

static HfPosition
position_at (const HfPositions *map, int x, int y)
{
  return map->positions[(gsize) y * map->width + x];
}

/* Half of the map's step from one pixel to the next along an axis, or of the identity's where the
 * map has no step there. */
static HfPoint
half_step (const HfPositions *map, int x, int y, int step_x, int step_y)
{
  int direction = x + step_x < map->width && y + step_y < map->height ? 1 : -1;
  int next_x = x + direction * step_x, next_y = y + direction * step_y;

  if (next_x >= 0 && next_y >= 0) {
    HfPosition here = position_at (map, x, y), next = position_at (map, next_x, next_y);
    double dx = (double) next.x - here.x, dy = (double) next.y - here.y;
    if (fabs (dx) <= SEAM && fabs (dy) <= SEAM)
      return (HfPoint) { direction * dx / 2, direction * dy / 2 };
  }
  return (HfPoint) { step_x * HF_POSITION_ONE / 2.0, step_y * HF_POSITION_ONE / 2.0 };
}

/* The map, interpolated at the site of the chroma sample whose first pixel is (x, y). */
static HfPoint
position_at_site (const HfPositions *map, int x, int y, HfSiting siting)
{
  HfPosition first = position_at (map, x, y);
  HfPoint across = { 0, 0 }, down = { 0, 0 };

  if (siting.offset_x != 0)
    across = half_step (map, x, y, 1, 0);
  if (siting.offset_y != 0)
    down = half_step (map, x, y, 0, 1);
  if (siting.offset_x != 0 && siting.offset_y != 0 && x + 1 < map->width) {
    HfPoint beside = half_step (map, x + 1, y, 0, 1);
    down = (HfPoint) { (down.x + beside.x) / 2, (down.y + beside.y) / 2 };
  }
  return (HfPoint) { first.x + across.x + down.x, first.y + across.y + down.y };
}

static bool
is_subsampled (const HfFormat *format, int plane)
{
  HfSiting siting = hf_format_siting (format, plane);
  return siting.step_x > 1 || siting.step_y > 1;
}

static void
derive_chroma (HfRemap *self, const HfFormat *out)
{
  HfSiting siting = self->siting;
  HfPosition *next = self->chroma.positions;

  for (int y = 0; y < out->height; y += siting.step_y) {
    for (int x = 0; x < out->width; x += siting.step_x, next++) {
      *next = position_at (&self->pixels, x, y);
      if (next->x == HF_POSITION_NONE)
        continue;
      /* Rounding down crosses no half sample. */
      HfPoint site = position_at_site (&self->pixels, x, y, siting);
      next->x = (int32_t) floor ((site.x - siting.offset_x * HF_POSITION_ONE) / siting.step_x);
      next->y = (int32_t) floor ((site.y - siting.offset_y * HF_POSITION_ONE) / siting.step_y);
    }
  }
}

static bool
is_identity (const HfPositions *map)
{
  for (int y = 0; y < map->height; y++) {
    for (int x = 0; x < map->width; x++) {
      HfPosition position = position_at (map, x, y);
      if (position.x != x * HF_POSITION_ONE || position.y != y * HF_POSITION_ONE)
        return false;
    }
  }
  return true;
}

/* Pages that nobody writes cost nothing, as when a GPU works out the positions. */
static gboolean
allocate (HfPositions *map, HfPlane plane, const HfFormat *out, int n_threads, GError **error)
{
  *map = (HfPositions) { plane.width, plane.height, .n_threads = n_threads };
  map->positions = hf_map_alloc ((gsize) plane.width * plane.height * sizeof (HfPosition),
                                 out->width, out->height, error);
  return map->positions != NULL;
}

static gboolean
plan_table (HfRemap *self, const HfRemapParams *params, const HfFormat *out, GError **error)
{
  HfPositions *pixels = &self->pixels;

  hf_map_get_size (params->map, &pixels->width, &pixels->height);
  if (out->width != pixels->width || out->height != pixels->height) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "The map gives frames of %dx%d, and the output is %dx%d", pixels->width,
                 pixels->height, out->width, out->height);
    return FALSE;
  }
  self->table = hf_map_get_positions (params->map);
  pixels->positions = (HfPosition *) g_bytes_get_data (self->table, NULL);
  pixels->n_threads = params->n_threads;
  self->identity = self->keeps_format && is_identity (pixels);
  self->is_on_host = true;
  if (self->chroma.positions)
    derive_chroma (self, out);
  return TRUE;
}

static gboolean
plan_lens (HfRemap *self, const HfRemapParams *params, const HfFormat *in, const HfFormat *out,
           GError **error)
{
  const HfLens *lens = hf_map_get_lens (params->map);

  self->viewer = (HfViewer) { *lens,
                              hf_lens_find_limit (lens),
                              in->width,
                              in->height,
                              out->width,
                              out->height,
                              params->pixel_aspect > 0 ? params->pixel_aspect : 1 };
  return hf_map_check_frames (params->map, in->width, in->height, error) &&
         allocate (&self->pixels, hf_format_plane (out, 0), out, params->n_threads, error);
}

HfRemap *
hf_remap_new (const HfRemapParams *params, const HfFormat *in, const HfFormat *out, GError **error)
{
  g_autoptr (HfRemap) self = g_new0 (HfRemap, 1);
  HfFormat unpacked = hf_format_unpacked (out);
  int chroma = hf_format_coarsest_plane (&unpacked);

  self->keeps_format = hf_format_equal (in, out);
  self->siting = hf_format_siting (&unpacked, chroma);
  if (hf_format_is_subsampled (out) &&
      !allocate (&self->chroma, hf_format_plane (&unpacked, chroma), out, params->n_threads, error))
    return NULL;
  if (hf_map_get_lens (params->map) ? !plan_lens (self, params, in, &unpacked, error)
                                    : !plan_table (self, params, out, error))
    return NULL;
  hf_remap_set_resample_params (self, &params->resample);
  return hf_remap_set_look (self, &params->look, error) ? g_steal_pointer (&self) : NULL;
}

void
hf_remap_free (HfRemap *self)
{
  hf_derived_clear (&self->phases);
  hf_derived_clear (&self->pixels.derived);
  hf_derived_clear (&self->chroma.derived);
  hf_converter_clear (&self->reader);
  hf_converter_clear (&self->writer);
  if (self->table)
    g_bytes_unref (self->table);
  else
    g_free (self->pixels.positions);
  g_free (self->chroma.positions);
  g_clear_pointer (&self->search, hf_map_search_free);
  g_free (self);
}

void
hf_remap_set_resample_params (HfRemap *self, const HfResampleParams *params)
{
  if (params->method != self->resample.method)
    hf_derived_clear (&self->phases);
  self->resample = *params;
  if (self->viewer.lens.model == HF_LENS_EQUIRECTANGULAR)
    self->resample.border = HF_BORDER_WRAP_X;
}

gboolean
hf_remap_set_look (HfRemap *self, const HfLook *look, GError **error)
{
  const HfLook *old = &self->look;

  if (self->table && (look->yaw != 0 || look->pitch != 0 || look->roll != 0 || look->fov != 0)) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "yaw, pitch, roll and fov need a lens, and this is a map of positions");
    return FALSE;
  }
  if (self->table ||
      (look->zoom == old->zoom && look->yaw == old->yaw && look->pitch == old->pitch &&
       look->roll == old->roll && look->fov == old->fov))
    return TRUE;

  self->look = *look;
  self->view = hf_viewer_look (&self->viewer, look, (HfSiting) { .step_x = 1, .step_y = 1 });
  self->identity = self->keeps_format && hf_viewer_is_identity (&self->viewer, look);
  self->pixels.filled_on = self->chroma.filled_on = 0;
  self->is_on_host = false;
  g_clear_pointer (&self->search, hf_map_search_free);
  return TRUE;
}

HfBorder
hf_remap_get_border (const HfRemap *self)
{
  return self->resample.border;
}

const HfPositions *
hf_remap_get_positions (HfRemap *self)
{
  if (!self->is_on_host) {
    g_autoptr (HfBackend) cpu = hf_cpu_backend_new (hf_cpu_best_level ());
    HfViewJob job = { &self->pixels, self->view };
    hf_cpu_backend_set_threads (cpu, self->pixels.n_threads);
    self->is_on_host =
        cpu->ops->run (cpu, &(HfPass) { HF_PASS_VIEW, 1, &job, sizeof job, false }, 1, NULL);
  }
  return &self->pixels;
}

bool
hf_remap_is_identity (const HfRemap *self)
{
  return self->identity;
}

static HfPosition
locate (const HfView *view, int x, int y)
{
  Pixels position = hf_view_locate (view, view->model, view->is_plain, x, y);
  return (HfPosition) { position.low, position.high };
}

bool
hf_remap_point_to_input (const HfRemap *self, HfPoint *point)
{
  double x = floor (point->x + 0.5), y = floor (point->y + 0.5);
  if (!(x >= 0 && x < self->pixels.width && y >= 0 && y < self->pixels.height))
    return false;

  HfPosition position = self->table ? position_at (&self->pixels, (int) x, (int) y)
                                    : locate (&self->view, (int) x, (int) y);
  if (position.x == HF_POSITION_NONE)
    return false;
  *point =
      (HfPoint) { (double) position.x / HF_POSITION_ONE, (double) position.y / HF_POSITION_ONE };
  return true;
}

static const HfMapSearch *
get_search (HfRemap *self)
{
  if (!self->search)
    self->search = hf_map_search_new (hf_remap_get_positions (self));
  return self->search;
}

bool
hf_remap_point_to_output (HfRemap *self, HfPoint *point)
{
  int x, y;
  if (!hf_map_search_point (get_search (self), *point, SEAM / HF_POSITION_ONE, &x, &y))
    return false;

  /* Around that pixel the map is as good as affine. */
  HfPosition here = position_at (&self->pixels, x, y);
  HfPoint across = half_step (&self->pixels, x, y, 1, 0);
  HfPoint down = half_step (&self->pixels, x, y, 0, 1);
  HfMatrix local = { { 2 * across.x, 2 * down.x, 0, 2 * across.y, 2 * down.y, 0, 0, 0, 1 } };
  HfPoint offset = { point->x * HF_POSITION_ONE - here.x, point->y * HF_POSITION_ONE - here.y };

  /* A map of whole numbers that enlarges repeats them, and so has no slope to follow. */
  if (hf_matrix_invert (local, &local))
    offset = hf_matrix_apply (local, offset);
  else
    offset = (HfPoint) { offset.x / HF_POSITION_ONE, offset.y / HF_POSITION_ONE };
  if (fabs (offset.x) > 1 || fabs (offset.y) > 1)
    return false;
  *point = (HfPoint) { x + offset.x, y + offset.y };
  return true;
}

HfRect
hf_remap_get_bounds (HfRemap *self)
{
  return hf_map_search_get_bounds (get_search (self));
}

HfRect
hf_remap_rect_to_output (HfRemap *self, HfRect rect)
{
  return hf_map_search_rect (get_search (self), rect);
}

static void
add_view_pass (HfRemap *self, HfPasses *passes)
{
  guint64 backend = hf_passes_get_backend_id (passes);

  hf_passes_begin (passes, HF_PASS_VIEW);
  if (self->pixels.filled_on != backend)
    *hf_passes_new_job (passes, HfViewJob) = (HfViewJob) { &self->pixels, self->view };
  if (self->chroma.positions && self->chroma.filled_on != backend)
    *hf_passes_new_job (passes, HfViewJob) =
        (HfViewJob) { &self->chroma, hf_viewer_look (&self->viewer, &self->look, self->siting) };
}

void
hf_remap_add_passes (HfRemap *self, HfPasses *passes, const HfImage *src, const HfImage *dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfFormat in_format = hf_resample_format (&self->resample, &src->format);
  HfFormat out_format = hf_resample_format (&self->resample, &dst->format);
  HfImage in = hf_converter_read (&self->reader, passes, src, &in_format);
  HfImage out = hf_converter_stand_in (passes, dst, &out_format);

  if (!self->table)
    add_view_pass (self, passes);
  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  for (int i = 0; i < in_format.n_planes; i++) {
    HfResampleJob *job = hf_resample_add_job (passes, &self->resample, &self->phases, &in, &out, i);
    job->map = is_subsampled (&out_format, i) ? &self->chroma : &self->pixels;
  }
  hf_converter_write (&self->writer, passes, &out, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}
