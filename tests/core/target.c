#include "tests/core/target.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static gsize
page_size (void)
{
  return sysconf (_SC_PAGESIZE);
}

static gsize
slack (const Block *block)
{
  return -block->size % page_size ();
}

static uint8_t *
lend_fenced (const Target *self, const Block *block)
{
  gsize page = page_size (), size = block->size + slack (block);
  uint8_t *pages = mmap (NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert_true (pages != MAP_FAILED);
  g_assert_no_errno (mprotect (pages + page, size, PROT_READ | PROT_WRITE));
  return memcpy (pages + page + (block->ends_with_plane ? slack (block) : 0), block->bytes,
                 block->size);
}

static void
reclaim_fenced (const Target *self, Block *block, uint8_t *copy)
{
  gsize page = page_size ();
  memcpy (block->bytes, copy, block->size);
  munmap (copy - (uintptr_t) copy % page - page, block->size + slack (block) + 2 * page);
}

Target
target_for_cpu (HfCpuLevel level, int n_threads)
{
  Target self = { hf_cpu_backend_new (level), lend_fenced, reclaim_fenced, NULL };
  hf_cpu_backend_set_threads (self.backend, n_threads);
  return self;
}

GPtrArray *
target_run (const Target *self, const Case *test_case)
{
  GPtrArray *results = g_ptr_array_new_with_free_func (picture_free);
  HfImage images[MAX_PICTURES];
  for (guint i = 0; i < test_case->pictures->len; i++) {
    Picture *picture = picture_copy (case_picture (test_case, i));
    g_ptr_array_add (results, picture);
    images[i] = picture->image;
    for (int p = 0; p < picture->n_planes; p++)
      images[i].planes[p].data = self->lend (self, &picture->blocks[p]) + picture->blocks[p].lead;
  }

  g_autoptr (GError) error = NULL;
  g_autoptr (HfPasses) passes = hf_passes_new (self->backend);
  if (!test_case->operation->run (test_case, passes, images, &error))
    g_error ("%s%s", error->message, test_case->description->str);

  for (guint i = 0; i < results->len; i++) {
    Picture *picture = results->pdata[i];
    for (int p = 0; p < picture->n_planes; p++)
      self->reclaim (self, &picture->blocks[p], images[i].planes[p].data - picture->blocks[p].lead);
  }
  return results;
}

static char *
find_difference (const Case *test_case, gconstpointer user_data)
{
  const Target *targets = user_data;
  g_autoptr (GPtrArray) expected = target_run (&targets[0], test_case);
  g_autoptr (GPtrArray) actual = target_run (&targets[1], test_case);

  for (guint i = 0; i < actual->len; i++) {
    g_autofree char *stray =
        picture_compare (expected->pdata[i], case_picture (test_case, i), true);
    if (stray)
      return g_strdup_printf ("in picture %u of the plain back end, %s", i, stray);
    g_autofree char *difference = picture_compare (actual->pdata[i], expected->pdata[i], false);
    if (difference)
      return g_strdup_printf ("in picture %u, %s", i, difference);
  }
  return NULL;
}

void
target_check_parity (const Target *self, const Operation *operation, int count, CaseFlags flags)
{
  Target targets[] = { target_for_cpu (HF_CPU_PLAIN, self->stream ? 0 : 1), *self };
  case_check_all (operation, count, flags | CASE_WILD, find_difference, targets);
  hf_backend_free (targets[0].backend);
}
