#include "gst/element/message.h"

#include "common/error.h"

GST_DEBUG_CATEGORY (hf_debug);

static void
post (GstElement *element, GstMessageType type, const GError *error)
{
  static const GstResourceError codes[] = {
    [HF_ERROR_SETTINGS] = GST_RESOURCE_ERROR_SETTINGS,
    [HF_ERROR_FILE] = GST_RESOURCE_ERROR_READ,
    [HF_ERROR_NO_DEVICE] = GST_RESOURCE_ERROR_NOT_FOUND,
    [HF_ERROR_NO_MEMORY] = GST_RESOURCE_ERROR_NO_SPACE_LEFT,
    [HF_ERROR_DEVICE] = GST_RESOURCE_ERROR_FAILED,
  };
  GQuark domain = GST_RESOURCE_ERROR;
  int code = GST_RESOURCE_ERROR_FAILED;

  if (error->domain == HF_ERROR) {
    code = codes[error->code];
  } else if (error->domain == G_FILE_ERROR) {
    code = error->code == G_FILE_ERROR_NOENT ? GST_RESOURCE_ERROR_NOT_FOUND
                                             : GST_RESOURCE_ERROR_OPEN_READ;
  } else if (error->domain == GST_CORE_ERROR || error->domain == GST_RESOURCE_ERROR ||
             error->domain == GST_STREAM_ERROR) {
    domain = error->domain;
    code = error->code;
  }
  GST_CAT_WARNING_OBJECT (hf_debug, element, "%s", error->message);
  gst_element_message_full (element, type, domain, code, g_strdup (error->message), NULL, __FILE__,
                            GST_FUNCTION, __LINE__);
}

void
hf_post_error (GstElement *element, const GError *error)
{
  post (element, GST_MESSAGE_ERROR, error);
}

void
hf_post_warning (GstElement *element, const GError *error)
{
  post (element, GST_MESSAGE_WARNING, error);
}

/* A warning's kind is its letters, so that those which differ only in their numbers are one. */
static char *
kind_of (const char *text)
{
  GString *kind = g_string_new (NULL);
  for (; *text; text++)
    if (g_ascii_isalpha (*text))
      g_string_append_c (kind, *text);
  return g_string_free (kind, FALSE);
}

void
hf_warn_once (HfWarnings *self, GstElement *element, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  if (!self->kinds)
    self->kinds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (g_hash_table_add (self->kinds, kind_of (text)))
    GST_ELEMENT_WARNING (element, STREAM, FAILED, ("%s", text), (NULL));
}

void
hf_warnings_clear (HfWarnings *self)
{
  g_clear_pointer (&self->kinds, g_hash_table_unref);
}
