/* Each of a block's three steps seats its threads differently, and no one shape keeps them all busy
 * at every ratio. So the choice estimates the time of each likely shape. The estimate's constants
 * were fitted to timings of thousands of shapes on NVIDIA's Hopper. */
#include "hip/launchers/tiled-shape.h"

#include <math.h>

enum {
  QUAD = 4,
  SPARE_SHARED_BYTES = 1024, /* that a block takes besides its own */
};

/* What a wave spends on each step, in about the time of an instruction. */
#define STAGE_COST 146.0
#define ACROSS_COST 15.0
#define DOWN_COST 37.0
#define QUAD_COST 9.0 /* of taps, either way */
#define CHUNK_COST 69.0
#define BLOCK_COST 182.0
/* A wave that only waits at the barrier costs this share of one that works. */
#define IDLE_COST 0.6
/* With this many waves, a compute unit waits as long as it works. */
#define HALF_SPEED_WAVES 20.0
/* The share of a round of blocks that a launch loses while it starts, and while it ends. */
#define START_LOSS 0.56
#define END_LOSS 0.31
/* Each wave of a block lengthens its barriers by this share. */
#define BARRIER_LOSS 0.022
/* Strips are slower by this many samples of each row, for the lines of the cache that they share.
 */
#define SHARED_LINE_SAMPLES 3.6

static HfTiledSeating
seat (int threads, int places)
{
  return (HfTiledSeating) { places, threads / places, hf_ceil_div (1 << 16, places) };
}

static int
count_strip_samples (const HfTiledShape *self)
{
  return self->strip_groups * HF_TILED_GROUP (self->x.parts) * self->channels;
}

static HfTiledPlane
lay_out (const HfTiledShape *self, int strip_quads)
{
  int samples = count_strip_samples (self);
  HfTiledPlane plane = {
    .fetchers =
        seat (self->threads, hf_ceil_div (strip_quads, HF_TILED_FETCHED_QUADS (self->pixel_bytes))),
    .lines = seat (self->threads, self->chunk_quads * self->channels),
    .columns = seat (self->threads, samples / QUAD),
    .threads = self->threads,
    .chunk_quads = self->chunk_quads,
    /* An odd number of cells in each spreads neighbouring lines and slots over the banks. */
    .line_bytes = (strip_quads | 1) * HF_TILED_CELL_BYTES,
    .slot_digit_bytes = QUAD * samples,
    .slot_bytes = (HF_TILED_BETWEEN_DIGITS (self->kind, self->x.parts) * QUAD * samples) |
                  HF_TILED_CELL_BYTES,
  };
  plane.fetchers.rounds = MIN (plane.fetchers.rounds, self->chunk_quads);
  plane.digit_bytes = plane.lines.places * plane.line_bytes;
  plane.ring_offset = HF_TILED_SAMPLE_DIGITS (self->kind) * plane.digit_bytes;
  plane.ring_bytes = (self->chunk_quads + self->y.group_quads - 1) * plane.slot_bytes;
  plane.x.table_offset = plane.ring_offset + plane.ring_bytes;
  plane.y.table_offset =
      plane.x.table_offset + hf_tiled_layout_count_bytes (&self->x, self->strip_groups);
  return plane;
}

HfTiledPlane
hf_tiled_shape_lay_out (const HfTiledShape *self)
{
  return lay_out (self, hf_tiled_layout_count_quads (&self->x, self->strip_groups));
}

static int
count_shared_bytes (const HfTiledShape *self, const HfTiledPlane *plane)
{
  return plane->y.table_offset + hf_tiled_layout_count_bytes (&self->y, self->band_groups);
}

int
hf_tiled_shape_count_shared_bytes (const HfTiledShape *self)
{
  HfTiledPlane plane = hf_tiled_shape_lay_out (self);
  return count_shared_bytes (self, &plane);
}

/* How many quads lie between neighbouring groups of rows, on average. */
static double
quads_per_group (const HfTiledLayout *y)
{
  const HfAxis *axis = y->axis;
  int rows = HF_TILED_GROUP (y->parts);
  return MAX (axis->first[axis->size - 1] - axis->first[0], 1.0) / MAX (axis->size - 1, 1) * rows /
         QUAD;
}

/* The turns of waves that a step takes for so many rounds' worth of places. */
static double
count_turns (const HfTiledShape *self, const HfGpuTraits *gpu, HfTiledSeating seating, int rounds)
{
  int busy = hf_ceil_div (seating.places * MIN (rounds, seating.rounds), gpu->wave_size);
  int idle = self->threads / gpu->wave_size - busy;
  return hf_ceil_div (rounds, seating.rounds) * (busy + IDLE_COST * idle);
}

static int
count_resident_blocks (const HfTiledShape *self, const HfTiledPlane *plane, const HfGpuTraits *gpu)
{
  return MIN (gpu->shared_bytes / (count_shared_bytes (self, plane) + SPARE_SHARED_BYTES),
              HF_TILED_RESIDENT * HF_TILED_MAX_THREADS / self->threads);
}

static double
estimate_time (const HfTiledShape *self, const HfTiledPlane *plane, const HfGpuTraits *gpu,
               double units)
{
  if (count_shared_bytes (self, plane) > HF_MAX_SHARED_BYTES)
    return INFINITY;

  int digits = HF_TILED_SAMPLE_DIGITS (self->kind), waves = self->threads / gpu->wave_size;
  double band_quads = (self->band_groups - 1) * quads_per_group (&self->y) + self->y.group_quads;
  int chunks = (int) ceil (band_quads / self->chunk_quads - 1e-3);
  double chunk =
      CHUNK_COST * waves +
      STAGE_COST * hf_ceil_div (plane->fetchers.places * self->chunk_quads, gpu->wave_size) +
      (ACROSS_COST + QUAD_COST * digits * self->x.group_quads) *
          count_turns (self, gpu, plane->lines, self->strip_groups) +
      (DOWN_COST + QUAD_COST * self->y.group_quads) *
          count_turns (self, gpu, plane->columns, hf_ceil_div (self->band_groups, chunks));

  /* For one compute unit. */
  double blocks = hf_ceil_div (self->x.n_groups, self->strip_groups) / units *
                  hf_ceil_div (self->y.n_groups, self->band_groups);
  double resident = MIN (count_resident_blocks (self, plane, gpu), ceil (blocks));
  double turns =
      START_LOSS * resident + (blocks > resident ? blocks + END_LOSS * resident : resident);
  return (chunks * chunk + BLOCK_COST * waves) * turns *
         (1 + HALF_SPEED_WAVES / (resident * waves)) * (1 + BARRIER_LOSS * waves) *
         (1 + SHARED_LINE_SAMPLES / count_strip_samples (self));
}

typedef struct {
  const HfGpuTraits *gpu;
  double units;
  HfTiledShape best;
  double time;
} Search;

static void
try_band (Search *search, HfTiledShape *shape, const HfTiledPlane *plane, int groups)
{
  shape->band_groups = hf_clamp (groups, 1, shape->y.n_groups);
  double time = estimate_time (shape, plane, search->gpu, search->units);
  if (time < search->time) {
    search->time = time;
    search->best = *shape;
  }
}

/* Bands that fill their chunks, and those with which all blocks run at once. Returns whether the
 * threads can be seated. */
static bool
try_bands (Search *search, HfTiledShape *shape, int strip_quads)
{
  HfTiledPlane plane = lay_out (shape, strip_quads);
  if (plane.fetchers.rounds < shape->chunk_quads || plane.lines.rounds == 0 ||
      plane.columns.rounds == 0 || plane.y.table_offset > HF_MAX_SHARED_BYTES)
    return false;

  int least = hf_ceil_div (shape->y.group_quads, shape->chunk_quads);
  for (int chunks = least; chunks <= 12 * least; chunks += chunks / 2 + (chunks == 1))
    try_band (search, shape, &plane,
              1 + (int) ((chunks * shape->chunk_quads - shape->y.group_quads) /
                             quads_per_group (&shape->y) +
                         1e-3));

  int blocks = (int) (search->units * count_resident_blocks (shape, &plane, search->gpu));
  int bands = blocks / hf_ceil_div (shape->x.n_groups, shape->strip_groups);
  try_band (search, shape, &plane, hf_ceil_div (shape->y.n_groups, MAX (bands, 1)));
  return true;
}

bool
hf_tiled_shape_choose (HfTiledShape *self, const HfGpuTraits *gpu, double share)
{
  /* In samples, with three channels counted as four. */
  static const int widths[] = { 16, 32, 48, 64, 96, 128, 160, 192, 224, 256, 384, 480 };
  static const int chunks[] = { 1, 2, 4, 6, 8, 12, 16, 24 };
  Search search = { gpu, share * gpu->compute_units, *self, INFINITY };
  HfTiledShape shape = *self;
  int pitch = self->channels == 3 ? 4 : self->channels;

  for (gsize w = 0; w < G_N_ELEMENTS (widths); w++) {
    shape.strip_groups = widths[w] / pitch / HF_TILED_GROUP (self->x.parts);
    int strip_quads = hf_tiled_layout_count_quads (&self->x, shape.strip_groups);
    for (shape.threads = HF_TILED_MAX_THREADS / 2; shape.threads <= HF_TILED_MAX_THREADS;
         shape.threads *= 2) {
      bool fits = self->threads == 0 || self->threads == shape.threads;
      for (gsize c = 0; fits && c < G_N_ELEMENTS (chunks); c++) {
        shape.chunk_quads = chunks[c];
        fits = try_bands (&search, &shape, strip_quads);
      }
    }
  }
  *self = search.best;
  return isfinite (search.time);
}
