/* The same work through libyuv. Its conversions repeat or average chroma where ours filter it, and
 * it makes NV12 in BT.601 only, so they do less work than ours and give slightly other colours. */
#include "tests/benchmarks/cpu/peers.h"

#include <libyuv.h>

typedef struct {
  Worker parent;
  enum FilterMode mode;
} LibyuvWorker;

#define PLANE(plane) (plane).data, (plane).stride
#define SIZE(plane) (plane).width, (plane).height

static void
run (Worker *worker, const HfImage *src_image, const HfImage *dst_image)
{
  enum FilterMode mode = ((LibyuvWorker *) worker)->mode;
  const HfPlane *src = src_image->planes, *dst = dst_image->planes;

  if (src->channels == 4 && dst->channels == 4)
    ARGBScale (PLANE (src[0]), SIZE (src[0]), PLANE (dst[0]), SIZE (dst[0]), mode);
  else if (src->channels == 4)
    ARGBToNV12 (PLANE (src[0]), PLANE (dst[0]), PLANE (dst[1]), SIZE (dst[0]));
  else if (dst->channels == 4)
    NV12ToARGBMatrix (PLANE (src[0]), PLANE (src[1]), PLANE (dst[0]), &kYuvH709Constants,
                      SIZE (dst[0]));
  else if (src_image->format.n_planes == 2)
    NV12Scale (PLANE (src[0]), PLANE (src[1]), SIZE (src[0]), PLANE (dst[0]), PLANE (dst[1]),
               SIZE (dst[0]), mode);
  else
    ScalePlane (PLANE (src[0]), SIZE (src[0]), PLANE (dst[0]), SIZE (dst[0]), mode);
}

static void
worker_free (Worker *worker)
{
  g_free (worker);
}

Worker *
libyuv_worker_new (const Work *work)
{
  LibyuvWorker *self = g_new (LibyuvWorker, 1);
  *self = (LibyuvWorker) { { run, worker_free },
                           work->scale_method == HF_SCALE_AREA ? kFilterBox : kFilterBilinear };
  return &self->parent;
}
