/* hipremap's properties that say where its map comes from, and the newest map read from them.
 * Any thread may call. */
#pragma once

#include "common/maps/map.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct HfMapProperties HfMapProperties;

/* Installs location, location-y, data, fraction-bits and lens-model, numbered from 1. */
void hf_map_properties_install (GObjectClass *klass);

HfMapProperties *hf_map_properties_new (void);
void hf_map_properties_free (HfMapProperties *self);

/* These return FALSE for an `id` that is not one of those properties. */
gboolean hf_map_properties_set (HfMapProperties *self, guint id, const GValue *value);
gboolean hf_map_properties_get (HfMapProperties *self, guint id, GValue *value);

/* Reads the map and returns it, and from then on lets hf_map_properties_reload act. */
HfMap *hf_map_properties_start (HfMapProperties *self, GError **error);
void hf_map_properties_stop (HfMapProperties *self);

/* Reads the map again if a property has been set since it was last read. */
gboolean hf_map_properties_reload (HfMapProperties *self, GError **error);
/* The reloaded map, once; otherwise NULL. It never waits for a file. */
HfMap *hf_map_properties_take_new (HfMapProperties *self);

G_END_DECLS
