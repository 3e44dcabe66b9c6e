#include "tests/benchmarks/pipelines/race.h"

typedef struct {
  const HfRace *race;
  HfOutcome *outcome;
  guint n_runners;
  int finished; /* frames, of all the pipelines */
  GMutex lock;  /* for the rest */
  GstClockTime lap_start;
  GArray *laps; /* of GstClockTime */
} Track;

typedef struct {
  Track *track;
  GstElement *pipeline;
  gboolean checked; /* one pipeline's pixels stand for all */
  guint arrivals;
  GstSample *last;
} Runner;

static void
end_lap (Track *track, guint lap)
{
  g_mutex_lock (&track->lock);
  GstClockTime time = gst_util_get_timestamp () - track->lap_start;
  if (lap > 0)
    g_array_append_val (track->laps, time);
  if (track->race->on_lap)
    track->race->on_lap (lap, track->race->data);
  track->lap_start = gst_util_get_timestamp ();
  g_mutex_unlock (&track->lock);
}

static void
keep_pixels (Runner *self, GstBuffer *buffer, GstPad *pad)
{
  const HfRace *race = self->track->race;
  gboolean first = self->arrivals == HF_SOURCE_FRAMES;
  gboolean last = self->arrivals == race->n_laps * race->lap_frames;
  g_autoptr (GstCaps) caps = first || last ? gst_pad_get_current_caps (pad) : NULL;

  if (first)
    hf_digest_frame (buffer, caps, self->track->outcome->first);
  if (last)
    self->last = gst_sample_new (buffer, caps, NULL, NULL);
}

/* A frame that has arrived may still be queued on the GPU. Mapping it waits for it and for those
 * before it in its pipeline, but not for other pipelines', so only then do they count. */
static void
arrive (GstElement *sink, GstBuffer *buffer, GstPad *pad, Runner *self)
{
  Track *track = self->track;
  guint lap_frames = track->race->lap_frames * track->n_runners;
  guint batch = track->race->to_host ? 1 : track->race->lap_frames;
  gboolean ends_batch = ++self->arrivals % batch == 0;
  GstMapInfo map;

  if (ends_batch && gst_buffer_map (buffer, &map, GST_MAP_READ))
    gst_buffer_unmap (buffer, &map);
  if (self->checked)
    keep_pixels (self, buffer, pad);
  if (!ends_batch)
    return;

  guint finished = g_atomic_int_add (&track->finished, batch) + batch;
  if (finished % lap_frames == 0)
    end_lap (track, finished / lap_frames - 1);
}

static gboolean
prepare (Runner *self, GError **error)
{
  const HfRace *race = self->track->race;

  self->pipeline = hf_line_parse (race->line, race->on_cpu, error);
  if (!self->pipeline)
    return FALSE;

  g_autoptr (GstElement) replay = gst_bin_get_by_name (GST_BIN (self->pipeline), "replay");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (replay, "src");
  hf_replay_attach (&(HfReplay) { race->mode, race->n_laps * race->lap_frames, race->add_metas },
                    pad);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (self->pipeline), "sink");
  g_signal_connect (sink, "handoff", G_CALLBACK (arrive), self);
  gst_element_set_state (self->pipeline, GST_STATE_PAUSED);
  return TRUE;
}

static gboolean
wait_for (Runner *self, GstMessageType type, GError **error)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      self->pipeline->bus, GST_CLOCK_TIME_NONE, type | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, error, NULL);
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, error, NULL);
  return GST_MESSAGE_TYPE (message) == type;
}

static gboolean
run_all (Runner *runners, guint n_runners, GError **error)
{
  for (guint i = 0; i < n_runners; i++)
    if (!prepare (&runners[i], error))
      return FALSE;
  for (guint i = 0; i < n_runners; i++)
    if (!wait_for (&runners[i], GST_MESSAGE_ASYNC_DONE, error))
      return FALSE;
  for (guint i = 0; i < n_runners; i++)
    gst_element_set_state (runners[i].pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < n_runners; i++)
    if (!wait_for (&runners[i], GST_MESSAGE_EOS, error))
      return FALSE;

  const Track *track = runners->track;
  if (runners->last && track->laps->len == track->race->n_laps - 1)
    return TRUE;
  hf_line_get_error (runners->pipeline, error);
  return FALSE;
}

static int
compare_times (gconstpointer first, gconstpointer second)
{
  const GstClockTime *a = first, *b = second;
  return (*a > *b) - (*a < *b);
}

gboolean
hf_race_run (const HfRace *race, HfOutcome *outcome, GError **error)
{
  g_autoptr (GArray) laps = g_array_new (FALSE, FALSE, sizeof (GstClockTime));
  Track track = { race, outcome, MAX (race->n_pipelines, 1), .laps = laps };
  Runner *runners = g_new0 (Runner, track.n_runners);

  *outcome = (HfOutcome) { 0 };
  g_mutex_init (&track.lock);
  for (guint i = 0; i < track.n_runners; i++)
    runners[i] = (Runner) { &track, .checked = i == 0 };

  gboolean done = run_all (runners, track.n_runners, error);
  if (done)
    hf_digest_frame (gst_sample_get_buffer (runners->last), gst_sample_get_caps (runners->last),
                     outcome->last);
  if (done && laps->len > 0) {
    g_array_sort (laps, compare_times);
    GstClockTime lap = g_array_index (laps, GstClockTime, laps->len / 2);
    outcome->microseconds = (double) lap / 1e3 / race->lap_frames / track.n_runners;
  }

  for (guint i = 0; i < track.n_runners && runners[i].pipeline; i++) {
    gst_element_set_state (runners[i].pipeline, GST_STATE_NULL);
    gst_object_unref (runners[i].pipeline);
    g_clear_pointer (&runners[i].last, gst_sample_unref);
  }
  g_free (runners);
  g_mutex_clear (&track.lock);
  return done;
}

gboolean
hf_race_check (const HfRace *race, const HfOutcome *outcome, gboolean in_place, GError **error)
{
  HfRace on_cpu = {
    .line = race->line,
    .on_cpu = TRUE,
    .add_metas = race->add_metas,
    .n_laps = 1,
    .lap_frames = HF_SOURCE_FRAMES,
  };
  HfOutcome expected;

  if (!hf_race_run (&on_cpu, &expected, error))
    return FALSE;
  if (expected.first[0] && g_str_equal (outcome->first, expected.first) &&
      (in_place || g_str_equal (outcome->last, expected.first)))
    return TRUE;
  g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
                       "The pixels differ from those of the cpu elements");
  return FALSE;
}
