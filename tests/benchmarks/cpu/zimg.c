/* The same work through zimg, with its AVX-512 routines allowed. */
#include "tests/benchmarks/cpu/peers.h"

#include <zimg.h>

enum {
  ZIMG_ALIGNMENT = 64
};

typedef struct {
  Worker parent;
  zimg_filter_graph *graph;
  void *workspace;
} ZimgWorker;

static void
check (bool succeeded)
{
  char message[256];
  if (succeeded)
    return;
  zimg_get_last_error (message, sizeof message);
  g_error ("zimg: %s", message);
}

static void
run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  ZimgWorker *self = (ZimgWorker *) worker;
  zimg_image_buffer_const from = { .version = ZIMG_API_VERSION };
  zimg_image_buffer to = { .version = ZIMG_API_VERSION };

  for (int p = 0; p < src->format.n_planes; p++) {
    from.plane[p].data = src->planes[p].data;
    from.plane[p].stride = src->planes[p].stride;
    to.plane[p].data = dst->planes[p].data;
    to.plane[p].stride = dst->planes[p].stride;
    from.plane[p].mask = to.plane[p].mask = ZIMG_BUFFER_MAX;
  }
  check (zimg_filter_graph_process (self->graph, &from, &to, self->workspace, NULL, NULL, NULL,
                                    NULL) == ZIMG_ERROR_SUCCESS);
}

static void
worker_free (Worker *worker)
{
  ZimgWorker *self = (ZimgWorker *) worker;
  zimg_filter_graph_free (self->graph);
  g_aligned_free (self->workspace);
  g_free (self);
}

static zimg_image_format
describe (Size size, const HfFormat *ours)
{
  bool has_chroma = ours->n_planes > 1;
  zimg_image_format format;
  zimg_image_format_default (&format, ZIMG_API_VERSION);
  format.width = size.width;
  format.height = size.height;
  format.pixel_type = ours->type == HF_SAMPLE_UINT8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
  format.depth = hf_format_depth (ours);
  format.color_family = has_chroma ? ZIMG_COLOR_YUV : ZIMG_COLOR_GREY;
  format.subsample_w = format.subsample_h = has_chroma;
  return format;
}

Worker *
zimg_worker_new (const Work *work, const HfFormat *format)
{
  zimg_image_format in = describe (work->in, format), out = describe (work->out, format);
  zimg_graph_builder_params params;
  zimg_graph_builder_params_default (&params, ZIMG_API_VERSION);
  params.cpu_type = ZIMG_CPU_AUTO_64B;
  params.resample_filter = params.resample_filter_uv =
      work->scale_method == HF_SCALE_LANCZOS   ? ZIMG_RESIZE_LANCZOS
      : work->scale_method == HF_SCALE_BICUBIC ? ZIMG_RESIZE_BICUBIC
                                               : ZIMG_RESIZE_BILINEAR;

  ZimgWorker *self = g_new (ZimgWorker, 1);
  size_t size = 0;
  *self = (ZimgWorker) { { run, worker_free }, zimg_filter_graph_build (&in, &out, &params), NULL };
  check (self->graph && zimg_filter_graph_get_tmp_size (self->graph, &size) == ZIMG_ERROR_SUCCESS);
  self->workspace = g_aligned_alloc (size, 1, ZIMG_ALIGNMENT);
  return &self->parent;
}
