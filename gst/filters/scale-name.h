/* GStreamer 1.28's hip plugin has an element named hipscale too, on machines where it finds a GPU
 * that suits it. The plugin that registers a name last gets it, whatever the ranks, so we must
 * leave it alone there. For plugin_init. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Also has `plugin` scanned again whenever the hip plugin comes or goes. */
gboolean hf_scale_name_is_free (GstPlugin *plugin);

/* After registering the name: keeps our factory, to which its elements point, alive in case the
 * hip plugin takes the name later after all. */
void hf_scale_name_keep_factory (void);

G_END_DECLS
