#include "common/maps/document.h"

#define DIGITS "0123456789"
#define BLANKS " \t\n"
#define SEPARATORS BLANKS ","

enum {
  MAX_WORD_SIZE = 40
};

HfNode *
hf_node_new (const HfNode *parent, const char *key)
{
  HfNode *self = g_new0 (HfNode, 1);
  self->parent = parent;
  self->key = g_strdup (key);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) hf_node_free);
  return self;
}

void
hf_node_adopt (HfNode *parent, const HfNode *node, const char *name)
{
  HfNode *copy = g_memdup2 (node, sizeof *node);

  copy->parent = parent;
  copy->key = g_strdup (node->key);
  copy->name = g_strdup (name);
  copy->word = g_strdup (node->word);
  copy->comma = g_strdup (node->comma);
  g_ptr_array_ref (copy->children);
  g_ptr_array_add (parent->children, copy);
}

void
hf_node_free (HfNode *self)
{
  g_ptr_array_unref (self->children);
  g_free (self->word);
  g_free (self->comma);
  g_free (self->key);
  g_free (self->name);
  g_free (self);
}

bool
hf_name_equal (const char *text, const char *name)
{
  for (;; text++, name++) {
    text += strspn (text, "_- \"");
    name += strspn (name, "_");
    if (g_ascii_tolower (*text) != g_ascii_tolower (*name))
      return false;
    if (!*name)
      return true;
  }
}

gboolean
hf_document_enter (HfDocument *self, const char *key, GError **error)
{
  if (self->depth == HF_DOCUMENT_MAX_DEPTH)
    return HF_REFUSE (error, "is nested more than %d levels deep", HF_DOCUMENT_MAX_DEPTH);
  if (key && ++self->n_keys > HF_DOCUMENT_MAX_KEYS)
    return HF_REFUSE (error, "has more than %d keys", HF_DOCUMENT_MAX_KEYS);

  HfNode *parent = self->open[self->depth];
  HfNode *node = key ? hf_node_new (parent, key) : parent;
  if (key) {
    node->item = parent->n_items;
    g_ptr_array_add (parent->children, node);
  } else {
    parent->n_items++;
  }
  self->open[++self->depth] = node;
  return TRUE;
}

void
hf_document_leave (HfDocument *self)
{
  self->depth--;
}

static void
look_for_decimal_comma (HfDocument *self, HfNode *node, const char *text, int size)
{
  int sign = (int) strspn (text, "+-"), digits = (int) strspn (text + sign, DIGITS);
  bool has_point = memchr (text, '.', size) != NULL;
  bool is_fraction = sign == 0 && !has_point && (int) strspn (text, "0") < size;
  bool has_exponent = digits < size;

  /* Among numbers with points, as in [0.1,0,1e-7], "0,1e-7" is two. */
  node->has_point |= has_point;
  if (self->follows_comma && *self->whole && is_fraction && !node->comma &&
      !(has_exponent && node->has_point))
    node->comma = g_strdup_printf ("%s,%.*s", self->whole, MIN (size, MAX_WORD_SIZE), text);
  g_snprintf (self->whole, sizeof self->whole, "%.*s", sign + digits == size ? size : 0, text);
  self->follows_comma = text[size] == ',' && g_ascii_isdigit (text[size + 1]);
}

void
hf_document_add_text (HfDocument *self, const char *text)
{
  HfNode *node = self->open[self->depth];

  while (!node->word && *(text += strspn (text, SEPARATORS))) {
    char *end;
    double number = g_ascii_strtod (text, &end);
    if (!isfinite (number) || end != text + strcspn (text, SEPARATORS)) {
      gsize size = MIN (strcspn (text, "\n"), MAX_WORD_SIZE);
      node->word = g_strchomp (g_utf8_make_valid (text, (gssize) size));
      return;
    }
    if (node->n_numbers < HF_NODE_MAX_NUMBERS)
      node->numbers[node->n_numbers] = number;
    node->n_numbers++;
    look_for_decimal_comma (self, node, text, (int) (end - text));
    text = end;
  }
}

/* Gives NULL for what is not text. Bytes of another code page can only be in comments and names
 * that are not ours, so they are replaced. */
static char *
decode_text (const char *data, gsize size)
{
  g_autofree char *converted = NULL;
  if (hf_starts_with (data, size, "\xff\xfe") || hf_starts_with (data, size, "\xfe\xff")) {
    converted = g_convert (data, (gssize) size, "UTF-8", "UTF-16", NULL, &size, NULL);
    data = converted;
  } else if (hf_starts_with (data, size, HF_BYTE_ORDER_MARK)) {
    data += strlen (HF_BYTE_ORDER_MARK);
    size -= strlen (HF_BYTE_ORDER_MARK);
  }
  if (!data || memchr (data, '\0', size))
    return NULL;

  char *text = g_utf8_make_valid (data, (gssize) size);
  char *out = text;
  for (const char *in = text; *in; in++) {
    if (in[0] != '\r' || in[1] != '\n')
      *out++ = *in == '\r' ? '\n' : *in;
  }
  *out = '\0';
  return text;
}

static gboolean
read_into (HfDocument *document, const char *data, gsize size, GError **error)
{
  if (size > HF_DOCUMENT_MAX_SIZE)
    return HF_REFUSE (
        error,
        "is not a .npy or PGM map, and is too large for a calibration, whose limit is %d MiB",
        HF_DOCUMENT_MAX_SIZE >> 20);

  if (hf_starts_with (data, size, "PK\3\4"))
    return hf_npz_read (document, data, size, error);

  g_autofree char *text = decode_text (data, size);
  if (!text)
    return HF_REFUSE (error, "is not a .npy or PGM map, nor a calibration in YAML, XML or JSON");

  bool is_xml = text[strspn (text, BLANKS)] == '<';
  return (is_xml ? hf_xml_read : hf_yaml_read) (document, text, error);
}

HfNode *
hf_document_read (const char *data, gsize size, GError **error)
{
  g_autoptr (HfNode) root = hf_node_new (NULL, "");
  HfDocument document = { .open = { root } };
  return read_into (&document, data, size, error) ? g_steal_pointer (&root) : NULL;
}
