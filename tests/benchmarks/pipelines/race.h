/* Runs launch lines as fast as they go, in laps of equally many frames. */
#pragma once

#include "tests/benchmarks/pipelines/line.h"
#include "tests/benchmarks/pipelines/replay.h"

G_BEGIN_DECLS

/* A line is HF_SOURCE, anything, HF_REPLAY, what is to be timed, and HF_SINK. */
#define HF_SOURCE(format, size) \
  "videotestsrc pattern=snow num-buffers=8 ! video/x-raw,format=" format "," size " ! "
#define HF_REPLAY "identity name=replay ! "
#define HF_SINK "fakesink name=sink signal-handoffs=true enable-last-sample=false sync=false"

enum {
  HF_SOURCE_FRAMES = 8
};

typedef struct {
  const char *line;
  gboolean on_cpu;
  HfReplayMode mode;
  void (*add_metas) (GstBuffer *frame);
  /* A sink maps every frame. Otherwise it maps its last of each lap, to wait for the GPU. */
  gboolean to_host;
  guint n_pipelines; /* 0 is 1; they share the laps */
  guint n_laps;
  guint lap_frames; /* for each pipeline: a multiple of HF_SOURCE_FRAMES */
  /* Optional. Called on a streaming thread as each lap ends, off the clock. */
  void (*on_lap) (guint lap, gpointer data);
  gpointer data;
} HfRace;

typedef struct {
  double microseconds; /* for a frame: the median of the laps after the first */
  /* Of the pixels that the source's last frame gave, the first time round and the last. */
  HfDigest first, last;
} HfOutcome;

gboolean hf_race_run (const HfRace *race, HfOutcome *outcome, GError **error);
/* Fails unless the cpu twins give the outcome's pixels. Frames that are changed in place differ
 * each time round, so `in_place` checks only the first. */
gboolean hf_race_check (const HfRace *race, const HfOutcome *outcome, gboolean in_place,
                        GError **error);

G_END_DECLS
