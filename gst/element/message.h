/* Errors on the bus, and the debug category of gst/base. Any thread may call. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* "hipfilters": at INFO it names each element's device, at DEBUG every copy of a frame. */
GST_DEBUG_CATEGORY_EXTERN (hf_debug);

/* Post the error's message, under the GStreamer error code that fits it. */
void hf_post_error (GstElement *element, const GError *error);
void hf_post_warning (GstElement *element, const GError *error);

typedef struct {
  GHashTable *posted;
} HfWarnings;

void hf_warnings_post (HfWarnings *self, GstElement *element, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void hf_warnings_clear (HfWarnings *self);

G_END_DECLS
