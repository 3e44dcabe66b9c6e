#include "tests/benchmarks/kernels/cases.h"

// clang-format off
#define ODD { 3838, 2160 }
// clang-format on

const Work default_works[] = {
  { "4K to 1080p, hipresize's defaults", WORK_SCALE, UHD, FHD, HF_SCALE_BILINEAR,
    .antialias = true },
  { "4K blur, hipblur's defaults", WORK_BLUR, UHD, UHD, .sigma = 1.2 },
  { 0 },
};

const Work awkward_works[] = {
  { "1080p to 720p, Lanczos, ours antialiased",
    WORK_SCALE,
    FHD,
    { 1280, 720 },
    HF_SCALE_LANCZOS,
    .antialias = true },
  { "1080p to 854x480, bicubic, ours antialiased",
    WORK_SCALE,
    FHD,
    { 854, 480 },
    HF_SCALE_BICUBIC,
    .antialias = true },
  { "4K to 640x360, area", WORK_SCALE, UHD, { 640, 360 }, .scale_method = HF_SCALE_AREA },
  { "3838 wide to 1080p, bilinear", WORK_SCALE, ODD, FHD, .scale_method = HF_SCALE_BILINEAR },
  { "3838 wide to 1080p, Lanczos, ours antialiased", WORK_SCALE, ODD, FHD, HF_SCALE_LANCZOS,
    .antialias = true },
  { "3838 wide blur, radius 7", WORK_BLUR, ODD, ODD, .sigma = 7 / 3., .radius = 7 },
  { "3838 wide affine, bilinear", WORK_WARP, ODD, ODD, .resample_method = HF_RESAMPLE_BILINEAR },
  { "1080p blur, radius 2", WORK_BLUR, FHD, FHD, .sigma = 2 / 3., .radius = 2 },
  { "4K blur, sigma 100", WORK_BLUR, UHD, UHD, .sigma = 100 },
  { "4K, a quarter turn",
    WORK_SCALE,
    UHD,
    { 2160, 3840 },
    .turn = { .mirrors_y = true, .transposes = true } },
  { 0 },
};

static const HfBorder constant = HF_BORDER_CONSTANT;

const Work rare_works[] = {
  { "4K to 640x360, Lanczos", WORK_SCALE, UHD, { 640, 360 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K to 64x36, Lanczos", WORK_SCALE, UHD, { 64, 36 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K to 1x1, Lanczos", WORK_SCALE, UHD, { 1, 1 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K blur, sigma 7.9", WORK_BLUR, UHD, UHD, .sigma = 7.9 },
  { "4K blur, radius 64", WORK_BLUR, UHD, UHD, .sigma = 64 / 3., .radius = 64 },
  { "4K blur, radius 7, constant border", WORK_BLUR, UHD, UHD, .sigma = 7 / 3., .radius = 7,
    .border = &constant },
  { "4K to 1080p, Lanczos, weighted by alpha", WORK_SCALE, UHD, FHD, HF_SCALE_LANCZOS,
    .antialias = true, .weight_by_alpha = true },
  { "4K blur, radius 7, weighted by alpha", WORK_BLUR, UHD, UHD, .sigma = 7 / 3., .radius = 7,
    .weight_by_alpha = true },
  { "4K affine, enlarging, antialiased", WORK_WARP, UHD, UHD,
    .resample_method = HF_RESAMPLE_BILINEAR, .antialias = true },
  { "4K affine to 1080p", WORK_WARP, UHD, FHD, .resample_method = HF_RESAMPLE_BILINEAR,
    .degrees = 10, .zoom = 0.5 },
  { "4K affine to 1080p, antialiased", WORK_WARP, UHD, FHD, .resample_method = HF_RESAMPLE_BILINEAR,
    .degrees = 10, .zoom = 0.5, .antialias = true },
  { "4K perspective to 1080p", WORK_WARP, UHD, FHD, .resample_method = HF_RESAMPLE_BILINEAR,
    .perspective = true, .degrees = 10, .zoom = 0.6 },
  { "4K perspective to 1080p, antialiased", WORK_WARP, UHD, FHD,
    .resample_method = HF_RESAMPLE_BILINEAR, .perspective = true, .degrees = 10, .zoom = 0.6,
    .antialias = true },
  { "4K perspective, shrinking one corner, antialiased", WORK_WARP, UHD, UHD,
    .resample_method = HF_RESAMPLE_BILINEAR, .perspective = true, .antialias = true },
  { 0 },
};

#define SMOOTH(name, ...) \
  { name, WORK_SCALE, __VA_ARGS__, .scale_method = HF_SCALE_BILINEAR, .antialias = true }

const Conversion conversions[] = {
  { "RGBA",
    "RGBA",
    "NV12",
    { "4K RGBA to NV12", WORK_SCALE, UHD, UHD, HF_SCALE_BILINEAR, .antialias = true } },
  { "NV12",
    "NV12",
    "RGBA",
    { "4K NV12 to RGBA", WORK_SCALE, UHD, UHD, HF_SCALE_BILINEAR, .antialias = true } },
  { "NV12",
    "NV12",
    "RGB",
    { "4K NV12 to 1080p RGB, bilinear", WORK_SCALE, UHD, FHD, .scale_method = HF_SCALE_BILINEAR } },
  { "NV12", "NV12", "NV12", SMOOTH ("1080p to 720p, hipresize's defaults", FHD, { 1280, 720 }) },
  { "NV12", "YUY2", "NV12", SMOOTH ("1080p YUY2 to NV12 720p", FHD, { 1280, 720 }) },
  { "P010_10LE", "P010_10LE", "NV12", SMOOTH ("4K to NV12", UHD, UHD) },
  { "P010_10LE", "P010_10LE", "NV12", SMOOTH ("4K to 1080p NV12", UHD, FHD) },
  { "P010_10LE", "P010_10LE", "NV12", SMOOTH ("4K PQ to 1080p NV12 SDR", UHD, FHD, .is_pq = true) },
  { 0 },
};
