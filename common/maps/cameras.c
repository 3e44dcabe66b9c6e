#include "common/maps/cameras.h"

#define LABELLED_KEY                                                              \
  "^(?J)(?:(?<label>.+)\\.(?<stem>[^.]+)|(?<label>(?i:left|right))_?(?<stem>.+)|" \
  "(?<stem>.+?)_?(?<label>(?i:left|right)|(?<=_)[lr]|(?<=[a-z_])[LR]|(?<!\\d)\\d))$"

enum {
  MAX_CAMERAS = 256,
  MAX_LISTED = 12,
  MAX_KEY_SIZE = 80,
  ANY_ITEM = -1,
};

typedef struct {
  char label[MAX_KEY_SIZE], stem[MAX_KEY_SIZE];
} Key;

typedef struct {
  const HfNode *holder;
  const HfNode *anchor; /* the key that it was found by */
  Key key;              /* the anchor's */
  int item;             /* of the holder's list, or ANY_ITEM */
} Candidate;

static bool
is_list (const HfNode *node)
{
  return hf_node_values (node)->n_numbers > 1;
}

static bool
is_group (const HfNode *node)
{
  return node->children->len > 0 && hf_node_values (node) == node &&
         hf_name_is_among (node->key, HF_GROUP_NAMES);
}

/* A digit is a label only on a list, since k1 and p2 are coefficients. */
static Key
split_key (const HfNode *node)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;
  Key key = { "", "" };

  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern, g_regex_new (LABELLED_KEY, G_REGEX_RAW, 0, NULL));
  if (g_strlcpy (key.stem, node->key, MAX_KEY_SIZE) >= MAX_KEY_SIZE ||
      !g_regex_match (pattern, node->key, 0, &match))
    return key;

  g_autofree char *label = g_match_info_fetch_named (match, "label"),
                  *stem = g_match_info_fetch_named (match, "stem");
  if (!g_ascii_isdigit (*label) || is_list (node) || strchr (node->key, '.')) {
    g_strlcpy (key.label, label, MAX_KEY_SIZE);
    g_strlcpy (key.stem, stem, MAX_KEY_SIZE);
  }
  return key;
}

/* A lone number or word under a name as short as K is some other setting. */
static bool
is_anchor (const HfNode *node, Key key, bool plain)
{
  bool is_matrix = hf_name_is_among (key.stem, HF_MATRIX_NAMES) &&
                   (key.stem[1] || node->n_numbers > 1 || node->children->len);
  if (plain || is_matrix)
    return is_matrix && (!plain || !*key.label);
  return hf_name_is_among (key.stem, HF_FX_NAMES) ||
         (hf_name_is_among (key.stem, HF_INTRINSICS_NAMES) && is_list (node)) ||
         (hf_name_is_among (key.stem, HF_MODEL_NAMES) &&
          hf_node_says (node, HF_EQUIRECTANGULAR_MODELS));
}

static bool
have_same_numbers (const HfNode *a, const HfNode *b)
{
  bool same = true;
  for (int i = 0; i < HF_NODE_MAX_NUMBERS; i++)
    same &= hf_node_values (a)->numbers[i] == hf_node_values (b)->numbers[i];
  return same;
}

/* The documents of a stream may repeat a camera, as a recording of a ROS topic does. */
static void
add_candidate (GArray *found, Candidate fresh)
{
  for (guint i = 0; i < found->len; i++) {
    const Candidate *old = &g_array_index (found, Candidate, i);
    bool is_repeat = !fresh.holder->parent && have_same_numbers (old->anchor, fresh.anchor);
    if (old->holder == fresh.holder && g_str_equal (old->key.label, fresh.key.label) &&
        (old->item == fresh.item || is_repeat))
      return;
  }
  g_array_append_val (found, fresh);
}

/* Those nearest the root. */
static void
find_candidates (GArray *found, const HfNode *root, bool plain)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_ptr_array_extend (nodes, root->children, NULL, NULL);

  for (guint i = 0; found->len == 0 && i < nodes->len;) {
    for (guint level_end = nodes->len; i < level_end && found->len < MAX_CAMERAS; i++) {
      const HfNode *node = nodes->pdata[i];
      const HfNode *own = !plain && is_group (node->parent) ? node->parent : node;
      Key key = split_key (node);

      g_ptr_array_extend (nodes, node->children, NULL, NULL);
      if (is_anchor (node, key, plain))
        add_candidate (found, (Candidate) { own->parent, node, key, own->item });
    }
  }
}

/* A list's items belong together, unless they hold a camera each. */
static void
join_items (GArray *found)
{
  Candidate *all = (Candidate *) found->data;

  for (guint i = 0; i < found->len; i++) {
    int rivals = 0;
    for (guint j = 0; j < found->len; j++)
      rivals += j != i && all[j].holder == all[i].holder &&
                g_str_equal (all[j].key.label, all[i].key.label);
    if (rivals == 0)
      all[i].item = ANY_ITEM;
  }
}

static void
adopt (HfNode *keys, const HfNode *node, const char *name)
{
  if (!is_group (node))
    hf_node_adopt (keys, node, name);
  for (guint i = 0; is_group (node) && i < node->children->len; i++) {
    const HfNode *child = node->children->pdata[i];
    bool is_model =
        hf_name_equal (node->key, "distortion") && hf_name_is_among (child->key, HF_MODEL_NAMES);
    hf_node_adopt (keys, child, is_model ? "distortion_model" : NULL);
  }
}

/* Camera1 shares the keys of Camera, and all share those with no label. R and P with none are the
 * pose of one camera to another. */
static bool
is_shared (const Candidate *candidate, Key key)
{
  const char *label = candidate->key.label;
  if (*key.label)
    return g_str_has_prefix (label, key.label) && g_ascii_isdigit (label[strlen (key.label)]);
  return !hf_name_is_among (key.stem, HF_NAMES ("R", "P"));
}

/* The camera's own keys come first, so that they are found first. */
static HfNode *
gather_keys (const Candidate *candidate)
{
  const HfNode *holder = candidate->holder;
  const char *label = candidate->key.label;
  HfNode *keys = hf_node_new (holder->parent, holder->key);

  for (int shared = 0; shared <= 1; shared++) {
    for (guint i = 0; i < holder->children->len; i++) {
      const HfNode *node = holder->children->pdata[i];
      if (candidate->item != ANY_ITEM && node->item != candidate->item)
        continue;
      Key key = split_key (node);
      bool is_own = *label ? g_ascii_strcasecmp (key.label, label) == 0 : !is_group (node);
      if (shared ? !is_own && (!*label || is_shared (candidate, key)) : is_own)
        adopt (keys, node, *label ? key.stem : NULL);
    }
  }
  return keys;
}

/* The keys that lead to it, and then its label or its name in a list. */
static char *
name_of (const Candidate *candidate)
{
  const char *label = candidate->key.label;
  GString *name = g_string_new (g_ascii_isdigit (*label) ? candidate->anchor->key : label);

  for (guint i = 0; candidate->item != ANY_ITEM && i < candidate->holder->children->len; i++) {
    const HfNode *node = candidate->holder->children->pdata[i];
    if (!name->len && node->item == candidate->item && node->word &&
        hf_name_is_among (node->key, HF_LABEL_NAMES))
      g_string_assign (name, node->word);
  }
  for (const HfNode *node = candidate->holder; node->parent; node = node->parent)
    g_string_prepend (g_string_prepend (name, name->len ? "." : ""), node->key);
  return g_string_free (name, FALSE);
}

/* A name, or any part of it, must be that of only one camera. Returns -1 for none. */
static int
choose (const GPtrArray *names, const char *wanted)
{
  g_autofree char *folded = g_ascii_strdown (wanted, -1);
  g_autofree char *part = g_strconcat (".", g_strstrip (folded), ".", NULL);
  int chosen = -1, count = 0;
  guint64 number;

  for (guint i = 0; *folded && i < names->len; i++) {
    g_autofree char *lower = g_ascii_strdown (names->pdata[i], -1);
    g_autofree char *name = g_strconcat (".", lower, ".", NULL);
    if (strstr (name, part)) {
      chosen = (int) i;
      count++;
    }
  }
  if (count == 1)
    return chosen;
  if (g_ascii_string_to_unsigned (folded, 10, 0, names->len - 1, &number, NULL))
    return (int) number;
  return !*folded && names->len == 1 ? 0 : -1;
}

static gboolean
refuse_choice (const GPtrArray *names, const char *wanted, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (names->len, MAX_LISTED); i++) {
    const char *name = names->pdata[i];
    g_string_append_printf (list, "%s%u%s%.60s", i ? ", " : "", i, *name ? " is " : "", name);
  }
  if (names->len > MAX_LISTED)
    g_string_append (list, ", ...");
  if (*wanted)
    return HF_REFUSE (error, "has no one camera \"%.60s\"; set camera to a number or name: %s",
                      wanted, list->str);
  return HF_REFUSE (error, "holds several cameras; set camera to a number or name: %s", list->str);
}

gboolean
hf_camera_find (HfCamera *self, const HfNode *root, const char *wanted, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  find_candidates (found, root, true);
  self->is_plain = found->len > 0;
  if (!self->is_plain)
    find_candidates (found, root, false);
  if (found->len == 0)
    return HF_REFUSE (error,
                      "is not a .npy or PGM map, nor a calibration: it has no camera_matrix, K, "
                      "intrinsics or fx" HF_TYPE_IT_INSTEAD);

  join_items (found);
  for (guint i = 0; i < found->len; i++)
    g_ptr_array_add (names, name_of (&g_array_index (found, Candidate, i)));
  int chosen = choose (names, wanted ? wanted : "");
  if (chosen < 0)
    return refuse_choice (names, wanted ? wanted : "", error);

  const Candidate *candidate = &g_array_index (found, Candidate, chosen);
  self->keys = gather_keys (candidate);
  self->has_label = *candidate->key.label;
  return TRUE;
}

void
hf_camera_clear (HfCamera *self)
{
  g_clear_pointer (&self->keys, hf_node_free);
}
