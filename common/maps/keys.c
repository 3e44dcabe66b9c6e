#include "common/maps/keys.h"

bool
hf_name_is_among (const char *text, const char *const *names)
{
  for (; text && *names; names++) {
    if (hf_name_equal (text, *names))
      return true;
  }
  return false;
}

bool
hf_node_says (const HfNode *node, const char *const *words)
{
  const char *word = node ? node->word : NULL, *dot = word ? strrchr (word, '.') : NULL;
  return hf_name_is_among (dot ? dot + 1 : word, words);
}

const HfNode *
hf_node_find (const HfNode *parent, const char *const *names)
{
  for (; *names; names++) {
    for (guint i = 0; i < parent->children->len; i++) {
      const HfNode *child = parent->children->pdata[i];
      if (hf_name_equal (child->name ? child->name : child->key, *names))
        return child;
    }
  }
  return NULL;
}

const HfNode *
hf_node_values (const HfNode *node)
{
  const HfNode *data = hf_node_find (node, HF_NAMES ("data"));
  return data ? data : node;
}

bool
hf_are_zero (const double *numbers, int count)
{
  for (int i = 0; i < MIN (count, HF_NODE_MAX_NUMBERS); i++) {
    if (numbers[i] != 0)
      return false;
  }
  return true;
}

gboolean
hf_node_check_unique (const HfNode *node, GError **error)
{
  const HfNode *values = hf_node_values (node), *parent = node->parent;
  for (guint i = 0; i < parent->children->len; i++) {
    const HfNode *other = parent->children->pdata[i];
    if (!g_str_equal (other->key, node->key))
      continue;
    bool same = hf_node_values (other)->n_numbers == values->n_numbers &&
                g_strcmp0 (hf_node_values (other)->word, values->word) == 0;
    for (int n = 0; same && n < HF_NODE_MAX_NUMBERS; n++)
      same = hf_node_values (other)->numbers[n] == values->numbers[n];
    if (!same)
      return HF_REFUSE (error, "gives %s twice, with different values; keep one", node->key);
  }
  return TRUE;
}

gboolean
hf_node_check_numbers (const HfNode *node, int count, GError **error)
{
  const HfNode *values = hf_node_values (node);
  const HfNode *rows = hf_node_find (node, HF_NAMES ("rows")),
               *columns = hf_node_find (node, HF_NAMES ("cols"));

  if (values->word)
    return HF_REFUSE (error, "has \"%s\" in %s, where a finite number in plain text belongs",
                      values->word, node->key);
  double stated = rows && columns ? rows->numbers[0] * columns->numbers[0] : 0;
  if (values->comma && values->n_numbers > (count ? count : stated))
    return HF_REFUSE (error,
                      "has \"%s\" in %s, which may be one number with a decimal comma; write "
                      "decimal points, and a blank after each comma between numbers",
                      values->comma, node->key);
  if (count && values->n_numbers != count)
    return HF_REFUSE (error, "has %d numbers in %s, which needs %d", values->n_numbers, node->key,
                      count);
  if (rows && columns && stated != values->n_numbers)
    return HF_REFUSE (error, "has %d numbers in %s, whose rows and cols say %gx%g",
                      values->n_numbers, node->key, rows->numbers[0], columns->numbers[0]);
  return hf_node_check_unique (node, error);
}
