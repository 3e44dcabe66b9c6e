/* The same work through OpenCV 5. */
#include "tests/benchmarks/work.h"

#include <opencv2/imgproc.hpp>

namespace {

struct OpenCvWorker : Worker {
  const Work *work;
  cv::AlgorithmHint hint;
  cv::Matx33d matrix;
  cv::Mat map, fractions;
};

cv::Mat
wrap (const HfImage *image)
{
  const HfPlane &plane = image->planes[0];
  return cv::Mat (plane.height, plane.width, CV_8UC (plane.channels), plane.data, plane.stride);
}

int
scale_interpolation (HfScaleMethod method)
{
  return method == HF_SCALE_BILINEAR  ? cv::INTER_LINEAR
         : method == HF_SCALE_AREA    ? cv::INTER_AREA
         : method == HF_SCALE_BICUBIC ? cv::INTER_CUBIC
                                      : cv::INTER_LANCZOS4;
}

void
run (Worker *worker, const HfImage *src_image, const HfImage *dst_image)
{
  auto *self = static_cast<OpenCvWorker *> (worker);
  const Work &work = *self->work;
  cv::Mat src = wrap (src_image), dst = wrap (dst_image);
  int method = work.resample_method == HF_RESAMPLE_BICUBIC ? cv::INTER_CUBIC : cv::INTER_LINEAR;
  int taps = 2 * (work.radius > 0 ? work.radius : cvCeil (3 * work.sigma)) + 1;

  if (work.kind == WORK_SCALE)
    cv::resize (src, dst, dst.size (), 0, 0, scale_interpolation (work.scale_method));
  else if (work.kind == WORK_BLUR)
    cv::GaussianBlur (src, dst, { taps, taps }, work.sigma, 0, cv::BORDER_REPLICATE, self->hint);
  else if (work.kind == WORK_REMAP)
    cv::remap (src, dst, self->map, self->fractions, method, cv::BORDER_CONSTANT, {}, self->hint);
  else if (work.perspective)
    cv::warpPerspective (src, dst, self->matrix, dst.size (), method | cv::WARP_INVERSE_MAP,
                         cv::BORDER_CONSTANT, {}, self->hint);
  else
    cv::warpAffine (src, dst, self->matrix.get_minor<2, 3> (0, 0), dst.size (),
                    method | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT, {}, self->hint);
}

} // namespace

Worker *
opencv_worker_new (const Work *work, bool approximate, int n_threads)
{
  cv::setNumThreads (n_threads);

  auto *self = new OpenCvWorker;
  self->run = run;
  self->free = [] (Worker *worker) { delete static_cast<OpenCvWorker *> (worker); };
  self->work = work;
  self->hint = approximate ? cv::ALGO_HINT_APPROX : cv::ALGO_HINT_ACCURATE;
  self->matrix = cv::Matx33d (work_get_matrix (work).m);
  if (work->kind == WORK_REMAP) {
    cv::Mat positions (work->out.height, work->out.width, CV_32FC2);
    work_fill_map (work, positions.ptr<float> ());
    if (approximate)
      cv::convertMaps (positions, cv::noArray (), self->map, self->fractions, CV_16SC2);
    else
      self->map = positions;
  }
  return self;
}

const char *
opencv_name (void)
{
  return "OpenCV " CV_VERSION;
}
