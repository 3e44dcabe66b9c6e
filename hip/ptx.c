#include "hip/ptx.h"

#include <string.h>

/* As clang writes them. Should it stop, the text stays whole and only loads more slowly. */
static const char entry_start[] = ".visible .entry ";
static const char entry_last_line[] = "// -- End function";

static gboolean
is_named (const char *entry, const char *name)
{
  const char *found = entry + strlen (entry_start);
  return g_str_has_prefix (found, name) && found[strlen (name)] == '(';
}

char *
hf_ptx_keep_kernel (const char *ptx, const char *name)
{
  GString *kept = g_string_new (NULL);
  const char *start, *end;

  while ((start = strstr (ptx, entry_start)) && (end = strstr (start, entry_last_line)) &&
         (end = strchr (end, '}'))) {
    g_string_append_len (kept, ptx, (is_named (start, name) ? end + 1 : start) - ptx);
    ptx = end + 1;
  }
  return g_string_free (g_string_append (kept, ptx), FALSE);
}
