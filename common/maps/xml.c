/* OpenCV's XML, through GMarkup: an element is a key, and its text the values. */
#include "common/maps/document.h"

static void
start_element (GMarkupParseContext *context, const char *name, const char **attribute_names,
               const char **attribute_values, gpointer document, GError **error)
{
  /* OpenCV calls the items of a list "_". */
  hf_document_enter (document, g_str_equal (name, "_") ? NULL : name, error);
}

static void
end_element (GMarkupParseContext *context, const char *name, gpointer document, GError **error)
{
  hf_document_leave (document);
}

static void
add_text (GMarkupParseContext *context, const char *text, gsize size, gpointer document,
          GError **error)
{
  g_autofree char *terminated = g_strndup (text, size);
  hf_document_add_text (document, terminated);
}

gboolean
hf_xml_read (HfDocument *document, const char *text, GError **error)
{
  static const GMarkupParser parser = {
    .start_element = start_element,
    .end_element = end_element,
    .text = add_text,
  };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, document, NULL);
  g_autoptr (GError) cause = NULL;

  if (g_markup_parse_context_parse (context, text, -1, &cause) &&
      g_markup_parse_context_end_parse (context, &cause))
    return TRUE;
  return HF_REFUSE (error, "%s%.200s",
                    cause->domain == HF_ERROR ? "" : "is not valid XML: ", cause->message);
}
