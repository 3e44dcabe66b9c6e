/* Looking up and checking the keys of a calibration's document. Nodes are borrowed. */
#pragma once

#include "common/maps/document.h"
#include "common/maps/names.h"

/* Whether the text, which may be NULL, spells any of the names. */
bool hf_name_is_among (const char *text, const char *const *names);
/* Likewise for the word of a node, which may be NULL too. */
bool hf_node_says (const HfNode *node, const char *const *words);
/* The child with the first of these names that any child has, or NULL. */
const HfNode *hf_node_find (const HfNode *parent, const char *const *names);
/* The node with a key's numbers: a matrix is a list, or has them under "data". */
const HfNode *hf_node_values (const HfNode *node);
bool hf_are_zero (const double *numbers, int count);

/* Fails if the key comes again with other values. Repeats that agree are harmless, as in a
 * recording of a ROS topic. */
gboolean hf_node_check_unique (const HfNode *node, GError **error);
/* Fails unless the key is unique and holds `count` numbers; 0 is any count. Only that count,
 * or the rows and cols of the key, can show that "0,28" is two numbers. Otherwise it is an error.
 */
gboolean hf_node_check_numbers (const HfNode *node, int count, GError **error);
