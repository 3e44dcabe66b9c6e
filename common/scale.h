/* Scaling, letterboxing and converting between formats, as one plan. */
#pragma once

#include "common/passes.h"

G_BEGIN_DECLS

typedef enum {
  HF_SCALE_NEAREST,
  HF_SCALE_BILINEAR,
  HF_SCALE_AREA,
  HF_SCALE_BICUBIC,
  HF_SCALE_MITCHELL,
  HF_SCALE_LANCZOS,
} HfScaleMethod;

typedef enum {
  HF_COORDINATES_HALF_PIXEL,
  HF_COORDINATES_ALIGN_CORNERS,
  HF_COORDINATES_ASYMMETRIC,
} HfCoordinates;

typedef struct {
  HfScaleMethod method;
  bool antialias;
  double cubic_a; /* -1 to 0 */
  HfCoordinates coordinates;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
  /* Where the picture goes in the output, the rest being `border_color`; empty for all of it. It
   * starts on a chroma sample, and ends on one or at the output's edge. */
  HfRect picture;
} HfScaleParams;

typedef struct HfScale HfScale;

HfScale *hf_scale_new (const HfScaleParams *params, const HfFormat *in, const HfFormat *out);
void hf_scale_free (HfScale *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfScale, hf_scale_free)

/* Whether the output would be the input, byte for byte. */
bool hf_scale_is_identity (const HfScale *self);
/* The images have the plan's formats. One thread at a time, as with every plan. */
void hf_scale_add_passes (const HfScale *self, HfPasses *passes, const HfImage *src,
                          const HfImage *dst);

/* The largest centred rectangle of `out` whose width over its height is `aspect`, in pixels. */
HfRect hf_scale_letterbox (const HfFormat *out, double aspect);

G_END_DECLS
