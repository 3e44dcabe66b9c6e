#include "gst/base/message.h"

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
