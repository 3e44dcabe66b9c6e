/* Errors and warnings on the bus, and the plugin's debug category. Any thread may call. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* "hipfilters": at INFO it names each element's device, at DEBUG every copy of a frame. */
GST_DEBUG_CATEGORY_EXTERN (hf_debug);

/* Post the error's message, under the GStreamer error code that fits it. */
void hf_post_error (GstElement *element, const GError *error);
void hf_post_warning (GstElement *element, const GError *error);

/* The kinds of warning that an element has posted. A zeroed value is ready for use, by one thread
 * at a time. */
typedef struct {
  GHashTable *kinds;
} HfWarnings;

/* For faults that come back frame after frame: posts the text unless one that differs from it only
 * in its numbers has been posted. */
void hf_warn_once (HfWarnings *self, GstElement *element, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void hf_warnings_clear (HfWarnings *self);

G_END_DECLS
