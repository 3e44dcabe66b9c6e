/* hipremap's properties that say where its map comes from. Any thread may call. */
#pragma once

#include "common/maps/map.h"
#include "gst/element/file-loader.h"

G_BEGIN_DECLS

/* Installs location, location-y, data, fraction-bits and lens-model. */
void hf_map_properties_install (GObjectClass *klass);
/* For a loader whose results are HfMaps. */
extern const HfFileLoaderFuncs hf_map_loader_funcs;

G_END_DECLS
