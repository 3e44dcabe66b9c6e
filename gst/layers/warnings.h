/* Bus warnings about faults that tend to come back on every frame: each text is posted once.
 * A zeroed value is ready for use, by the streaming thread. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct {
  GHashTable *posted;
} HfWarnings;

void hf_warnings_post (HfWarnings *self, GstElement *element, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void hf_warnings_clear (HfWarnings *self);

G_END_DECLS
