/* Any bytes must give either a map or an error that names its source. To fuzz, with
 * libclang-rt-19-dev installed:
 *
 *   CC=clang-19 meson setup build-fuzz -Dvendors= -Db_sanitize=address,undefined -Db_lundef=false \
 *     -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
 *   ninja -C build-fuzz tests/maps/fuzz tests/maps/mutations
 *   HF_TEST_CORPUS=corpus build-fuzz/tests/maps/mutations
 *   python3 -c "import numpy as n; n.savez('corpus/a', K=n.eye(3), D=n.zeros(5), model='radtan')"
 *   G_SLICE=always-malloc build-fuzz/tests/maps/fuzz corpus -max_total_time=600
 */
#include "tests/maps/fuzz.h"

#include "common/maps/map.h"
#include "common/maps/table.h"
#include "tests/maps/positions.h"

static void
check_error (const GError *error)
{
  g_assert_nonnull (error);
  g_assert_true (g_str_has_prefix (error->message, "The data property "));
  g_assert_true (g_utf8_validate (error->message, -1, NULL));
}

static void
check_positions (GBytes *bytes, int width, int height)
{
  gsize size;
  const HfPosition *positions = g_bytes_get_data (bytes, &size);
  g_assert_cmpuint (size, ==, sizeof *positions * width * height);

  for (int i = 0; i < width * height; i++) {
    if (positions[i].x != HF_POSITION_NONE)
      g_assert_cmpint (ABS (positions[i].x), <=, HF_POSITION_LIMIT);
    g_assert_cmpint (ABS (positions[i].y), <=, HF_POSITION_LIMIT);
  }
}

/* Half of a pair loads only beside a file, so its numbers are read here. */
static void
read_half (const char *data, gsize size)
{
  g_auto (HfMapTable) table = { 0 };
  if ((hf_pgm_detect (data, size) && hf_pgm_read (&table, data, size, NULL)) ||
      (hf_npy_detect (data, size) && hf_npy_read (&table, data, size, NULL))) {
    g_autofree HfPosition *positions = g_new (HfPosition, (gsize) table.width * table.height);
    hf_map_table_fill (&table, &table, 0, positions);
  }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  /* A copy of the exact size, so that a sanitizer sees any read past its end. */
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  HfMapSource source = {
    .data = bytes,
    .fraction_bits = (int) (size % (HF_MAP_MAX_FRACTION_BITS + 1)),
    .lens_model = size % HF_LENS_EQUIRECTANGULAR,
    .camera = size % 3 ? "1" : NULL,
  };
  g_autoptr (GError) error = NULL;
  g_autoptr (HfMap) map = hf_map_load (&source, &error);
  g_autoptr (GBytes) positions =
      map ? find_positions (map, 8, 6, (HfLook) { .zoom = 0.8 }, &error) : NULL;

  if (positions) {
    int width = 8, height = 6;
    hf_map_get_size (map, &width, &height);
    check_positions (positions, width, height);
  } else {
    check_error (error);
    if (size > 0)
      read_half (g_bytes_get_data (bytes, NULL), size);
  }
  return 0;
}
