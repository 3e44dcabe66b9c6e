/* The library can neither change a detection's box nor remove a result, so a meta is moved by
 * building a new one. Its results ("mtds") are numbered from 0. */
#include "gst/interop/analytics.h"

#include "gst/interop/library.h"

#include <string.h>

/* GstAnalyticsMtd. */
typedef struct {
  guint id;
  GstMeta *meta;
} Mtd;

/* How GstAnalyticsMtdImpl begins. An mtd's type is a pointer to one. */
typedef struct {
  const char *name;
  gboolean (*transform) (GstBuffer *to, Mtd *mtd, GstBuffer *from, GQuark type, gpointer data);
} MtdType;

static struct {
  GstMeta *(*gst_buffer_get_analytics_relation_meta) (GstBuffer *buffer);
  GstMeta *(*gst_buffer_add_analytics_relation_meta) (GstBuffer *buffer);
  gsize (*gst_analytics_relation_get_length) (GstMeta *meta);
  gpointer (*gst_analytics_relation_meta_get_mtd_data) (GstMeta *meta, guint id);
  gpointer (*gst_analytics_relation_meta_add_mtd) (GstMeta *meta, const MtdType *type, gsize size,
                                                   Mtd *mtd);
  gboolean (*gst_analytics_relation_meta_add_od_mtd) (GstMeta *meta, GQuark type, int x, int y,
                                                      int width, int height, float confidence,
                                                      Mtd *mtd);
  int (*gst_analytics_relation_meta_get_relation) (GstMeta *meta, guint first, guint second);
  gboolean (*gst_analytics_relation_meta_set_relation) (GstMeta *meta, int relation, guint first,
                                                        guint second);
  const MtdType *(*gst_analytics_mtd_get_mtd_type) (const Mtd *mtd);
  gsize (*gst_analytics_mtd_get_size) (const Mtd *mtd);
  const MtdType *(*gst_analytics_od_mtd_get_mtd_type) (void);
  GQuark (*gst_analytics_od_mtd_get_obj_type) (const Mtd *mtd);
  gboolean (*gst_analytics_od_mtd_get_location) (const Mtd *mtd, int *x, int *y, int *width,
                                                 int *height, float *confidence);
  gboolean (*gst_analytics_od_mtd_get_oriented_location) (const Mtd *mtd, int *x, int *y,
                                                          int *width, int *height, float *angle,
                                                          float *confidence);
} lib;

static const HfSymbol symbols[] = {
  HF_SYMBOL (lib, gst_buffer_get_analytics_relation_meta),
  HF_SYMBOL (lib, gst_buffer_add_analytics_relation_meta),
  HF_SYMBOL (lib, gst_analytics_relation_get_length),
  HF_SYMBOL (lib, gst_analytics_relation_meta_get_mtd_data),
  HF_SYMBOL (lib, gst_analytics_relation_meta_add_mtd),
  HF_SYMBOL (lib, gst_analytics_relation_meta_add_od_mtd),
  HF_SYMBOL (lib, gst_analytics_relation_meta_get_relation),
  HF_SYMBOL (lib, gst_analytics_relation_meta_set_relation),
  HF_SYMBOL (lib, gst_analytics_mtd_get_mtd_type),
  HF_SYMBOL (lib, gst_analytics_mtd_get_size),
  HF_SYMBOL (lib, gst_analytics_od_mtd_get_mtd_type),
  HF_SYMBOL (lib, gst_analytics_od_mtd_get_obj_type),
  HF_SYMBOL (lib, gst_analytics_od_mtd_get_location),
  HF_OPTIONAL_SYMBOL (lib, gst_analytics_od_mtd_get_oriented_location),
  { 0 },
};

gboolean
hf_meta_is_analytics (const GstMeta *meta)
{
  return g_str_equal (g_type_name (meta->info->api), "GstAnalyticsRelationMetaAPI");
}

gboolean
hf_analytics_is_installed (void)
{
  static HfLibrary library = { .files = { "libgstanalytics-1.0.so.0" }, .symbols = symbols };
  return hf_library_load (&library);
}

static gboolean
read_detection (const Mtd *mtd, HfDetection *detection)
{
  HfRect *rect = &detection->rect;

  if (lib.gst_analytics_mtd_get_mtd_type (mtd) != lib.gst_analytics_od_mtd_get_mtd_type ())
    return FALSE;
  detection->type = lib.gst_analytics_od_mtd_get_obj_type (mtd);
  return lib.gst_analytics_od_mtd_get_location (mtd, &rect->x, &rect->y, &rect->width,
                                                &rect->height, &detection->confidence);
}

gboolean
hf_analytics_next_detection (GstMeta *meta, guint *state, HfDetection *detection)
{
  while (*state < lib.gst_analytics_relation_get_length (meta))
    if (read_detection (&(Mtd) { (*state)++, meta }, detection))
      return TRUE;
  return FALSE;
}

static gboolean
is_turned (const Mtd *detection)
{
  float angle = 0, confidence;
  int unused;

  if (lib.gst_analytics_od_mtd_get_oriented_location)
    lib.gst_analytics_od_mtd_get_oriented_location (detection, &unused, &unused, &unused, &unused,
                                                    &angle, &confidence);
  return angle != 0;
}

static void
add_images (GstMeta *moved, const HfDetection *detection, const HfMetaMove *move)
{
  HfRegionImage images[HF_MAX_REGION_IMAGES];
  HfRect rect = hf_rect_from_origin (detection->rect, move->origin_x, move->origin_y);
  int n_images = hf_geometry_find_images (move->geometry, rect, images);
  Mtd added;

  for (int i = 0; i < n_images; i++)
    lib.gst_analytics_relation_meta_add_od_mtd (
        moved, detection->type, images[i].rect.x, images[i].rect.y, images[i].rect.width,
        images[i].rect.height, detection->confidence, &added);
}

/* A type with no transform function, such as a class or a track, holds no place and no pointer. */
static gboolean
add_copy (GstMeta *moved, const Mtd *mtd, const HfMetaMove *move)
{
  const MtdType *type = lib.gst_analytics_mtd_get_mtd_type (mtd);
  gsize size = lib.gst_analytics_mtd_get_size (mtd);
  Mtd added;

  if (type->transform && !move->transform)
    return FALSE;
  memcpy (lib.gst_analytics_relation_meta_add_mtd (moved, type, size, &added),
          lib.gst_analytics_relation_meta_get_mtd_data (mtd->meta, mtd->id), size);
  return !type->transform ||
         type->transform (move->to, &added, move->from, move->transform, move->data);
}

/* The mtd numbered i has become those from first[i] up to first[i + 1]. */
static void
copy_relations (GstMeta *moved, GstMeta *meta, const guint *first, guint length)
{
  for (guint a = 0; a < length; a++) {
    for (guint b = 0; b < length; b++) {
      int relation = lib.gst_analytics_relation_meta_get_relation (meta, a, b);
      for (guint from = first[a]; relation && from < first[a + 1]; from++)
        for (guint to = first[b]; to < first[b + 1]; to++)
          lib.gst_analytics_relation_meta_set_relation (moved, relation, from, to);
    }
  }
}

gboolean
hf_analytics_move (GstMeta *meta, const HfMetaMove *move)
{
  GstMeta *moved = lib.gst_buffer_get_analytics_relation_meta (move->to);
  guint length = lib.gst_analytics_relation_get_length (meta);
  g_autofree guint *first = g_new (guint, length + 1);
  gboolean all_followed = TRUE;

  if (!moved)
    moved = lib.gst_buffer_add_analytics_relation_meta (move->to);
  first[0] = lib.gst_analytics_relation_get_length (moved);
  for (Mtd mtd = { 0, meta }; mtd.id < length; mtd.id++) {
    HfDetection detection;
    if (read_detection (&mtd, &detection) && !(move->transform && is_turned (&mtd)))
      add_images (moved, &detection, move);
    else
      all_followed &= add_copy (moved, &mtd, move);
    first[mtd.id + 1] = lib.gst_analytics_relation_get_length (moved);
  }
  copy_relations (moved, meta, first, length);
  return all_followed;
}
