/* Picture files, decoded by gdk-pixbuf and turned upright. Any thread may call. */
#pragma once

#include "gst/library/metas.h"

G_BEGIN_DECLS

/* A layer of the first frames of two files; `mask_location` may be NULL. An error names the
 * property and the file. */
GstHfLayer *hf_still_load (const char *location, const char *mask_location, GError **error);

/* Such a mask by itself, in GRAY8 under a video meta. The caller owns the result. */
GstBuffer *hf_still_load_mask (const char *mask_location, GError **error);

G_END_DECLS
