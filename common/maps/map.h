/* Where each output pixel of a remap comes from, loaded from a table of positions (.npy, PGM) or
 * from a camera calibration (YAML, XML, JSON, .npz, or typed in). The kind of a file is
 * told by its content. A map never changes and keeps no file open, so any thread may use it. */
#pragma once

#include "common/error.h"
#include "common/maps/source.h"

G_BEGIN_DECLS

enum {
  HF_MAP_MAX_FRACTION_BITS = 16
};

typedef struct HfMap HfMap;

/* An error names the file or property, and the cause. Naming no file at all is one. */
HfMap *hf_map_load (const HfMapSource *source, GError **error);
HfMap *hf_map_ref (HfMap *self);
void hf_map_unref (HfMap *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfMap, hf_map_unref)

/* A table sets the output's size. For a lens, this returns false and leaves the arguments alone. */
bool hf_map_get_size (const HfMap *self, int *width, int *height);

/* A table's: a new reference to an HfPosition for each output pixel, row by row. Else NULL. */
GBytes *hf_map_get_positions (const HfMap *self);
/* NULL for a table. */
const HfLens *hf_map_get_lens (const HfMap *self);
/* Fails for a calibration that cannot be of such frames. */
gboolean hf_map_check_frames (const HfMap *self, int width, int height, GError **error);

/* Zeroed memory, for g_free, whose size follows from that of a map. Running out of it is an error
 * that gives the map's size. */
gpointer hf_map_alloc (gsize size, int width, int height, GError **error);

G_END_DECLS
