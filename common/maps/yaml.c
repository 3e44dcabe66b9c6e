/* YAML, and JSON as a subset of it, through libyaml. The documents of a stream are merged, since
 * OpenCV starts a new one when it appends to a file. Tags are ignored and aliases not followed. */
#include "common/maps/document.h"

#include <yaml.h>

#define KEY "[A-Za-z_][\\w.]*+:"
#define NO_BREAK_SPACE "\xc2\xa0"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

static char *
replace (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
}

/* Takes out what OpenCV and people write and libyaml refuses, and keeps the lines' numbers. */
static char *
standardize (const char *text)
{
  g_autofree char *plain = replace (text, "\t|" NO_BREAK_SPACE, " ");
  for (char *at = plain; *at; at++) {
    /* No text that is read has escapes, and OpenCV has some of its own. */
    if (at[0] == '\\' && (at[1] == '\\' || at[1] == '"'))
      at[1] = '_';
    if (at[0] == '\\')
      at[0] = '_';
    /* "%YAML:1.0" is no valid directive. */
    if (at[0] == '%' && (at == plain || at[-1] == '\n'))
      at[0] = '#';
  }

  /* JSON has comments outside its strings; YAML may lack the blank after a key. */
  if (strchr ("{/", plain[strspn (plain, " \n")]))
    return replace (plain, "(\"[^\"]*+\"?)|//.*|/\\*(?s:.*?)(?:\\*/|\\z)", "\\1");
  return replace (plain, "^ *+" KEY "(?=[-+.0-9![{])|[{,] *+" KEY "(?=[[{])", "\\0 ");
}

static gboolean
next_event (yaml_parser_t *parser, yaml_event_t *event, GError **error)
{
  if (yaml_parser_parse (parser, event))
    return TRUE;
  if (parser->error == YAML_READER_ERROR)
    return HF_REFUSE (error, "is not valid YAML or JSON: %s, at byte %zu", parser->problem,
                      parser->problem_offset);
  return HF_REFUSE (
      error, "is not valid YAML or JSON, or is cut short: %s, on line %zu" HF_TYPE_IT_INSTEAD,
      parser->problem, parser->problem_mark.line + 1);
}

static gboolean read_items (HfDocument *document, yaml_parser_t *parser, bool keyed,
                            GError **error);

/* Reads the value that `event` starts, under `key` if there is one. The document's limit on depth
 * bounds the recursion. */
static gboolean
read_value (HfDocument *document, yaml_parser_t *parser, const yaml_event_t *event, const char *key,
            GError **error)
{
  if (!hf_document_enter (document, key, error))
    return FALSE;

  /* Passing over a list's empty item would move the later ones up. */
  if (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0 && !key)
    hf_document_add_text (document, "null");
  else if (event->type == YAML_SCALAR_EVENT)
    hf_document_add_text (document, (const char *) event->data.scalar.value);
  else if (event->type == YAML_ALIAS_EVENT)
    hf_document_add_text (document, "*alias");
  else if (!read_items (document, parser, event->type == YAML_MAPPING_START_EVENT, error))
    return FALSE;

  hf_document_leave (document);
  return TRUE;
}

static gboolean
read_entry (HfDocument *document, yaml_parser_t *parser, const yaml_event_t *key, GError **error)
{
  bool simple = key->type == YAML_SCALAR_EVENT;
  g_auto (yaml_event_t) value = { 0 };

  return (simple || read_value (document, parser, key, "?", error)) &&
         next_event (parser, &value, error) &&
         read_value (document, parser, &value, simple ? (const char *) key->data.scalar.value : "?",
                     error);
}

/* Reads to the end of a mapping, a list or the stream. */
static gboolean
read_items (HfDocument *document, yaml_parser_t *parser, bool keyed, GError **error)
{
  for (gsize last_end = 0;;) {
    g_auto (yaml_event_t) event = { 0 };
    if (!next_event (parser, &event, error))
      return FALSE;

    /* A single character between two plain items of a list is a comma. */
    bool is_item = !keyed && event.type == YAML_SCALAR_EVENT &&
                   event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    document->follows_comma = is_item && last_end && event.start_mark.index == last_end + 1;
    last_end = is_item ? event.end_mark.index : 0;

    switch (event.type) {
      case YAML_STREAM_START_EVENT:
      case YAML_DOCUMENT_START_EVENT:
      case YAML_DOCUMENT_END_EVENT:
        break;
      case YAML_STREAM_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return TRUE;
      default:
        if (keyed ? !read_entry (document, parser, &event, error)
                  : !read_value (document, parser, &event, NULL, error))
          return FALSE;
    }
  }
}

gboolean
hf_yaml_read (HfDocument *document, const char *text, GError **error)
{
  g_autofree char *standard = standardize (text);
  g_auto (yaml_parser_t) parser = { 0 };

  if (!standard || !yaml_parser_initialize (&parser))
    return HF_REFUSE (error, "is too complex to be read as YAML or JSON");
  yaml_parser_set_input_string (&parser, (const guchar *) standard, strlen (standard));
  if (read_items (document, &parser, false, error))
    return TRUE;

  /* A tab counts as one space, which need not be how it looked to the author. */
  if (parser.error && strstr (text, "\n\t") && strstr (text, "\n "))
    g_prefix_error (error, "is indented with both tabs and spaces, and ");
  return FALSE;
}
