/* The metas that the library and the plugin share. Not installed: the two are built together,
 * and the plugin refuses a library of another version.
 * They have no tags, so that stock filters copy them. */
#pragma once

#include "gst/library/hipfilters.h"

G_BEGIN_DECLS

/* The version of the project that the library was built from. */
extern const char *const gst_hf_library_version;

/* Owns the buffer and the caps; both are NULL for no picture. */
typedef struct {
  GstBuffer *buffer;
  GstCaps *caps; /* for floats, those of the same picture in bytes */
  GstHfSampleType type;
  gboolean may_repeat; /* on later frames, unchanged */
} GstHfPicture;

/* As it was given, right or wrong. */
struct _GstHfLayer {
  GstHfPicture picture, mask;
  double matrix[9];
  int matrix_length; /* `matrix` is valid where this was 6 or 9 */
  /* If set, `rect` and `sizing_policy` replace `matrix`. A size of 0 is the picture's own. */
  gboolean has_rect;
  GstVideoRectangle rect;
  int sizing_policy; /* HfSizingPolicy */
  double crop_left, crop_right, crop_top, crop_bottom;
  gboolean premultiplied, antialias;
  gboolean is_background; /* it fills the frame, behind the frame's mask */
  double alpha, feather;
  gboolean has_region;
  GstVideoRectangle region;
  GstHfRounding rounding;
  int frame_width, frame_height; /* the size that the matrix was made for; 0 is any */
  GQuark pad;                    /* hiplayermux's, for warnings; may be 0 */
};

/* One for each layer of a frame, in the order of pasting. */
typedef struct {
  GstMeta meta;
  GstHfLayer layer;
} GstHfLayerMeta;

GType gst_hf_layer_meta_api_get_type (void);

/* The API of hipfacecrop's meta on a frame, which says where its faces were cut. */
#define GST_HF_FACES_META_API_NAME "GstHfFacesMetaAPI"

/* On a crop. */
typedef struct {
  guint64 serial; /* of the cut: one number for each frame, growing */
  int index, count;
  GstHfRegion region;
  double matrix[6];
} GstHfCropInfo;

void gst_hf_crop_meta_attach (const GstHfCropInfo *origin, GstBuffer *crop);
/* Borrowed from the buffer; NULL if it has none. */
const GstHfCropInfo *gst_hf_crop_meta_find (GstBuffer *crop);

/* Whether a meta's transform is a copy of the whole buffer. */
static inline gboolean
gst_hf_meta_is_copied (GQuark type, gconstpointer data)
{
  return GST_META_TRANSFORM_IS_COPY (type) && !((const GstMetaTransformCopy *) data)->region;
}

G_END_DECLS
