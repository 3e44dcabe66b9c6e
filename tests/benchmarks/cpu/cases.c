#include "tests/benchmarks/cpu/cases.h"

// clang-format off
#define HD { 1280, 720 }
#define NHD { 640, 360 }

#define SHARP(name, ...) { name, WORK_SCALE, __VA_ARGS__, .antialias = false }
/* hipresize's default is to antialias. */
#define SMOOTH(name, ...) { name, WORK_SCALE, __VA_ARGS__, .antialias = true }
#define BLUR(name, ...) { name, WORK_BLUR, UHD, UHD, __VA_ARGS__ }
#define WARP(name, ...) \
  { name, WORK_WARP, UHD, __VA_ARGS__, .resample_method = HF_RESAMPLE_BILINEAR }
#define RADIUS(r) .sigma = (r) / 3., .radius = (r)

#define LIBYUV_SCALES(format) \
  { format, .work = SHARP ("4K to 1080p, bilinear", UHD, FHD, HF_SCALE_BILINEAR) }, \
  { format, .work = SHARP ("1080p to 720p, bilinear", FHD, HD, HF_SCALE_BILINEAR) }, \
  { format, .work = SHARP ("1080p to 4K, bilinear", FHD, UHD, HF_SCALE_BILINEAR) }

const CpuCase libyuv_cases[] = {
  { "BGRA", SMOOTH ("1080p to NV12", FHD, FHD, HF_SCALE_BILINEAR), .out_format = "NV12" },
  { "NV12", SMOOTH ("1080p to BGRA", FHD, FHD, HF_SCALE_BILINEAR), .out_format = "BGRA" },
  LIBYUV_SCALES ("RGBA"),
  LIBYUV_SCALES ("GRAY8"),
  /* libyuv has a box filter only for planes of one channel. */
  { "GRAY8", .work = SHARP ("4K to 640x360, area", UHD, NHD, HF_SCALE_AREA) },
  LIBYUV_SCALES ("NV12"),
  { 0 },
};

#define ZIMG_SCALES(format) \
  { format, .work = SMOOTH ("4K to 1080p, defaults", UHD, FHD, HF_SCALE_BILINEAR) }, \
  { format, .work = SMOOTH ("1080p to 720p, defaults", FHD, HD, HF_SCALE_BILINEAR) }, \
  { format, .work = SMOOTH ("4K to 1080p, bicubic", UHD, FHD, HF_SCALE_BICUBIC) }, \
  { format, .work = SMOOTH ("4K to 1080p, Lanczos", UHD, FHD, HF_SCALE_LANCZOS) }, \
  { format, .work = SMOOTH ("1080p to 4K, Lanczos", FHD, UHD, HF_SCALE_LANCZOS) }

const CpuCase zimg_cases[] = {
  ZIMG_SCALES ("GRAY8"),
  ZIMG_SCALES ("I420"),
  ZIMG_SCALES ("I420_10LE"),
  { 0 },
};

static const HfBorder constant = HF_BORDER_CONSTANT;

#define ANTIALIASED(format, name, ...) \
  { format, WARP (name ", antialiased", __VA_ARGS__, .antialias = true), \
    .usual = WARP ("not antialiased", __VA_ARGS__) }
#define ANTIALIASED_WARPS(format) \
  ANTIALIASED (format, "4K affine to 1080p", FHD, .degrees = 10, .zoom = 0.5), \
  ANTIALIASED (format, "4K perspective to 1080p", FHD, .perspective = true, .degrees = 10, \
               .zoom = 0.6), \
  ANTIALIASED (format, "4K perspective, shrinking one corner", UHD, .perspective = true)

const CpuCase rare_cases[] = {
  { "RGBA", SMOOTH ("4K to 1080p, defaults", UHD, FHD, HF_SCALE_BILINEAR),
    .usual = SHARP ("not antialiased", UHD, FHD, HF_SCALE_BILINEAR) },
  { "RGBA", BLUR ("4K blur, defaults", .sigma = 1.2), .usual = BLUR ("radius 2", RADIUS (2)) },
  { "RGBA", SMOOTH ("4K to 64x36, Lanczos", UHD, { 64, 36 }, HF_SCALE_LANCZOS),
    .usual = SMOOTH ("to 640x360", UHD, NHD, HF_SCALE_LANCZOS) },
  { "NV12", SMOOTH ("4K to 64x36, Lanczos", UHD, { 64, 36 }, HF_SCALE_LANCZOS),
    .usual = SMOOTH ("to 640x360", UHD, NHD, HF_SCALE_LANCZOS) },
  { "RGBA", SMOOTH ("4K to 1x1, Lanczos", UHD, { 1, 1 }, HF_SCALE_LANCZOS),
    .usual = SMOOTH ("to 8x8", UHD, { 8, 8 }, HF_SCALE_LANCZOS) },
  { "RGBA", SMOOTH ("2x4096 to 4096x2, Lanczos", { 2, 4096 }, { 4096, 2 }, HF_SCALE_LANCZOS),
    .usual = SMOOTH ("the reverse", { 4096, 2 }, { 2, 4096 }, HF_SCALE_LANCZOS) },
  { "RGBA", BLUR ("4K blur, radius 64", RADIUS (64)), .usual = BLUR ("radius 15", RADIUS (15)) },
  { "RGBA", BLUR ("4K blur, sigma 7.9", .sigma = 7.9), .usual = BLUR ("radius 15", RADIUS (15)) },
  { "RGBA", BLUR ("4K blur, radius 7, constant border", RADIUS (7), .border = &constant),
    .usual = BLUR ("replicate", RADIUS (7)) },
  { "RGBA", BLUR ("4K blur, radius 7, weighted by alpha", RADIUS (7), .weight_by_alpha = true),
    .usual = BLUR ("unweighted", RADIUS (7)) },
  { "RGBA", SMOOTH ("4K to 1080p, Lanczos, weighted by alpha", UHD, FHD, HF_SCALE_LANCZOS,
                    .weight_by_alpha = true),
    .usual = SMOOTH ("unweighted", UHD, FHD, HF_SCALE_LANCZOS) },
  { "RGBA", WARP ("4K affine, weighted by alpha", UHD, .weight_by_alpha = true),
    .usual = WARP ("unweighted", UHD) },
  ANTIALIASED_WARPS ("RGBA"),
  ANTIALIASED_WARPS ("NV12"),
  { 0 },
};

const CpuCase format_cases[] = {
  { "YUY2", SMOOTH ("1080p to NV12 720p", FHD, HD, HF_SCALE_BILINEAR), "NV12",
    SMOOTH ("from NV12", FHD, HD, HF_SCALE_BILINEAR), "NV12" },
  { "P010_10LE", SMOOTH ("4K PQ to 1080p NV12 SDR", UHD, FHD, HF_SCALE_BILINEAR, .is_pq = true),
    "NV12", .usual = SMOOTH ("with no change of light", UHD, FHD, HF_SCALE_BILINEAR) },
  { "RGBA", SHARP ("4K, a quarter turn", UHD, { 2160, 3840 }, .turn = { false, true, true }),
    .usual = SHARP ("a copy", UHD, UHD) },
  { "NV12", SHARP ("4K, a quarter turn", UHD, { 2160, 3840 }, .turn = { false, true, true }),
    .usual = SHARP ("a copy", UHD, UHD) },
  { 0 },
};
// clang-format on
