/* Fails each call of the stand-in runtime in turn, under pipelines of all the elements. */
#include "hip/runtime.h"
#include "tests/check/faults/trial.h"
#include "tests/stand-in/stand-in.h"

#define SOURCE HF_TRIAL_SOURCE
#define SINK HF_TRIAL_SINK

enum {
  /* A quick run takes one in so many of the faults that differ little from their neighbours. */
  SAMPLING = 8,
};

typedef struct {
  const char *line;
  /* A stock element passes on a frame that it could not map, and hiplayermux one whose side branch
   * has stopped. Such a frame is wrong, so the error must be on the bus before it comes out. */
  gboolean limps_on;
  gboolean may_fall_back;
} Scene;

static const Scene scenes[] = {
  { .line = SOURCE ("NV12") "@scale ! video/x-raw,format=RGB,width=24,height=16 ! @blur ! "
                            "@warp rotation=10 ! @remap name=lens ! " SINK },
  { .line = SOURCE ("RGB") "identity name=faces drop-allocation=true ! @blur regions=inside ! "
                           "videoconvert ! video/x-raw,format=BGR ! " SINK,
    .limps_on = TRUE },
  { .line = SOURCE ("RGBA") "@blur ! tee name=t ! queue ! m.sink t. ! queue ! "
                            "@scale ! video/x-raw,width=16,height=12 ! m.layer_0 "
                            "hiplayermux name=m layer_0::xpos=5 layer_0::feather=0.3 ! "
                            "@composite ! " SINK,
    .limps_on = TRUE },
  { .line =
        SOURCE ("I420") "identity name=faces ! @facecrop name=f size=16 f.src ! queue ! m.sink "
                        "f.crops ! queue ! @blur ! m.crops hiplayermux name=m ! @composite ! " SINK,
    .limps_on = TRUE },
  { .line =
        SOURCE ("NV12") "@mixer name=m sink_1::xpos=6 sink_1::width=12 sink_1::alpha=0.5 ! " SINK
                        " " SOURCE ("RGBA") "m." },
  { .line = SOURCE ("NV12") "identity name=faces ! @tensor source=regions width=8 height=8 ! "
                            "@blur regions=outside shape=ellipse sigma=5 ! " SINK },
  { .line = SOURCE ("GRAY8") "@blur device-id=0 ! @warp device-id=1 rotation=10 ! " SINK },
  { .line = SOURCE ("RGBA") "@blur ! @warp rotation=10 ! " SINK, .may_fall_back = TRUE },
};

#define SHARED_NAME(name, amd, nvidia, parameters) #amd,
static const char *const working_calls[] = { HF_SHARED_CALLS (SHARED_NAME) "hipMemcpy2DAsync",
                                             "cuMemcpy2DAsync_v2", "cuDevicePrimaryCtxRetain",
                                             "cuDevicePrimaryCtxRelease_v2" };
/* These surround each of the others. */
static const char *const selecting_calls[] = { "hipGetDevice", "hipSetDevice",
                                               "cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2" };

static const HfVendor vendors[] = { HF_BUILT_VENDORS };
static const HfStandIn *stand_in;

typedef struct {
  const Scene *scene;
  GPtrArray *expected;
  GRand *rand;
  int n_errors, n_fall_backs;
} Sweep;

static void
sweep_clear (Sweep *self)
{
  g_ptr_array_unref (self->expected);
  g_rand_free (self->rand);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sweep, sweep_clear)

/* A quick run gives the scenes to the vendors in turn, and a long one each to both. */
static int
count_sweeps (void)
{
  return G_N_ELEMENTS (scenes) * (hf_test_rounds (1) > 1 ? G_N_ELEMENTS (vendors) : 1);
}

static Sweep
sweep_start (int index)
{
  gsize scene = index % G_N_ELEMENTS (scenes), round = index / G_N_ELEMENTS (scenes);

  stand_in->set_vendor (vendors[(scene + round) % G_N_ELEMENTS (vendors)]);
  g_setenv ("HIPFILTERS_REQUIRE_GPU", scenes[scene].may_fall_back ? "0" : "1", TRUE);
  return (Sweep) { &scenes[scene], hf_trial_expect (scenes[scene].line),
                   .rand = hf_test_rand_new (index) };
}

/* Takes all the messages, and tells how many there were. The first must match `pattern`. */
static int
take_messages (GAsyncQueue *messages, const char *pattern, const char *what)
{
  int count = 0;

  for (char *text; (text = g_async_queue_try_pop (messages)); g_free (text))
    if (count++ == 0 && pattern)
      fail_unless (g_regex_match_simple (pattern, text, 0, 0), "%s: \"%s\" lacks \"%s\"", what,
                   text, pattern);
  return count;
}

static char *
message_pattern (const HfStandInFault *fault, const char *failed_call)
{
  const char *cause = fault->result == HF_STAND_IN_OUT_OF_MEMORY ? "out of memory"
                      : fault->result == HF_STAND_IN_NO_CODE     ? "no kernel image"
                                                                 : "unspecified launch failure";

  /* On a lost device, the first call to fail may be one whose result does not matter. */
  return g_strdup_printf ("%s failed: %s", fault->call ? failed_call : "(hip|cu)[A-Z]\\w+", cause);
}

/* Runs a new pipeline under the fault, and reports whether it made that many calls. If it did not,
 * it shows that the faults before it have left nothing broken. */
static gboolean
try_fault (Sweep *self, const HfStandInFault *fault)
{
  g_autofree char *what =
      g_strdup_printf ("%s after %d", fault->call ? fault->call : "any call", (int) fault->skip);
  HfTrial *trial = hf_trial_new (self->scene->line, self->expected);

  stand_in->set_fault (fault);
  gboolean whole = hf_trial_run (trial);
  const char *failed_call = stand_in->get_failed_call ();
  g_autofree char *pattern = message_pattern (fault, failed_call ? failed_call : "no call");
  int n_errors = take_messages (trial->pipe->errors, pattern, what);
  int n_warnings = take_messages (trial->pipe->warnings, n_errors ? NULL : pattern, what);

  fail_unless (whole || n_errors > 0, "%s: %u right frames and no error", what, trial->n_right);
  fail_unless (self->scene->limps_on ? !trial->n_wrong_unannounced : !trial->n_wrong,
               "%s: a wrong frame came out", what);
  fail_unless (n_errors > 0 || n_warnings == 0 || self->scene->may_fall_back,
               "%s: fell back to the CPU although a GPU was required", what);
  self->n_errors += n_errors > 0;
  self->n_fall_backs += whole && n_warnings > 0;

  hf_trial_free (trial);
  fail_unless (stand_in->get_counts ().objects == 0, "%s: the runtime's objects leak", what);
  stand_in->set_fault (NULL);
  return failed_call != NULL;
}

static void
sweep (Sweep *self, HfStandInFault fault, gboolean sampled)
{
  int step = sampled && hf_test_rounds (1) == 1 ? SAMPLING : 1;

  for (fault.skip = g_rand_int_range (self->rand, 0, step); try_fault (self, &fault);)
    fault.skip += step;
}

GST_START_TEST (each_call_fails_once)
{
  g_auto (Sweep) self = sweep_start (__i__);
  HfStandInFault fault = { .result = HF_STAND_IN_OUT_OF_MEMORY };

  for (gsize i = 0; i < G_N_ELEMENTS (working_calls); i++) {
    fault.call = working_calls[i];
    sweep (&self, fault, FALSE);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (selecting_calls); i++) {
    fault.call = selecting_calls[i];
    sweep (&self, fault, TRUE);
  }
  fail_unless (self.n_errors > 0);
}
GST_END_TEST

GST_START_TEST (device_is_lost_at_each_call)
{
  g_auto (Sweep) self = sweep_start (__i__);

  sweep (&self, (HfStandInFault) { .result = HF_STAND_IN_DEVICE_LOST, .lasting = TRUE }, TRUE);
  fail_unless (self.n_errors > 0);
  fail_unless (self.n_fall_backs > 0 || !self.scene->may_fall_back);
}
GST_END_TEST

GST_START_TEST (memory_runs_out_at_each_allocation)
{
  g_auto (Sweep) self = sweep_start (__i__);

  sweep (&self, (HfStandInFault) { "hipMalloc", 0, HF_STAND_IN_OUT_OF_MEMORY, TRUE }, FALSE);
  sweep (&self, (HfStandInFault) { "hipHostMalloc", 0, HF_STAND_IN_OUT_OF_MEMORY, TRUE }, FALSE);
  fail_unless (self.n_errors > 0);
}
GST_END_TEST

GST_START_TEST (code_is_missing_from_each_module)
{
  g_auto (Sweep) self = sweep_start (__i__);

  sweep (&self, (HfStandInFault) { "hipModuleLoadData", 0, HF_STAND_IN_NO_CODE, TRUE }, FALSE);
  fail_unless (self.n_errors > 0);
  fail_unless (self.n_fall_backs > 0 || !self.scene->may_fall_back);
}
GST_END_TEST

GST_START_TEST (failed_pipeline_can_be_started_again)
{
  g_auto (Sweep) self = sweep_start (__i__);
  g_autoptr (HfTrial) trial = hf_trial_new (self.scene->line, self.expected);

  stand_in->set_fault (
      &(HfStandInFault) { "hipModuleLaunchKernel", 1, HF_STAND_IN_DEVICE_LOST, TRUE });
  fail_if (hf_trial_run (trial));
  hf_test_pipe_take_errors (trial->pipe, "LaunchKernel failed");
  take_messages (trial->pipe->warnings, NULL, NULL);

  stand_in->set_fault (NULL);
  fail_unless (hf_trial_run (trial));
}
GST_END_TEST

GST_START_TEST (neighbour_outlives_a_pipeline_that_ran_out_of_memory)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, "RGBA", 32, 24);
  g_autoptr (GstSample) expected =
      hf_test_process (HF_TEST_CPU, frame, "@blur ! @warp rotation=10");
  g_autoptr (HfTestPipe) neighbour = hf_test_pipe_new (HF_TEST_HIP, "@blur ! @warp rotation=10");
  g_autoptr (GstSample) before = hf_test_pipe_process (neighbour, frame);
  HfTestPipe *victim = hf_test_pipe_new (HF_TEST_HIP, "@scale ! video/x-raw,width=640");

  stand_in->set_fault (&(HfStandInFault) { "hipMalloc", 0, HF_STAND_IN_OUT_OF_MEMORY, TRUE });
  fail_unless_equals_int (hf_test_pipe_push (victim, frame), GST_FLOW_ERROR);
  hf_test_pipe_take_errors (victim, "out of memory");
  hf_test_pipe_free (victim);
  stand_in->set_fault (NULL);

  g_autoptr (GstSample) after = hf_test_pipe_process (neighbour, frame);
  hf_test_assert_frames_equal (before, expected, "the frame in flight");
  hf_test_assert_frames_equal (after, expected, "the next frame");
}
GST_END_TEST

/* The stand-in refuses any pointer or stream that is used on the wrong device. */
static const char *const two_device_lines[] = {
  SOURCE ("NV12") "@blur device-id=0 ! @warp device-id=1 rotation=10 ! queue ! @blur device-id=0 "
                  "! " SINK,
  SOURCE ("RGBA") "@blur device-id=0 ! tee name=t ! queue ! m.sink t. ! queue ! "
                  "@warp device-id=1 zoom=2 ! m.layer_0 hiplayermux name=m layer_0::alpha=0.5 ! "
                  "@composite device-id=0 ! " SINK,
  SOURCE ("NV12") "@blur device-id=0 ! @mixer name=m sink_1::xpos=20 ! " SINK
                  " " SOURCE ("RGB") "@blur device-id=1 ! m.",
  SOURCE ("RGB") "@blur device-id=1 ! identity name=faces ! @facecrop device-id=0 name=f size=16 "
                 "f.src ! queue ! m.sink f.crops ! queue ! @blur device-id=0 ! m.crops "
                 "hiplayermux name=m ! @composite device-id=1 ! " SINK,
};

GST_START_TEST (two_devices_give_right_frames)
{
  const char *line = two_device_lines[__i__ / G_N_ELEMENTS (vendors)];
  g_autoptr (GPtrArray) expected = hf_trial_expect (line);
  g_autoptr (HfTrial) trial = hf_trial_new (line, expected);

  stand_in->set_vendor (vendors[__i__ % G_N_ELEMENTS (vendors)]);
  fail_unless (hf_trial_run (trial));
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tcase = hf_test_case_new (suite, "faults");

  stand_in = hf_stand_in_get ();
  tcase_add_loop_test (tcase, each_call_fails_once, 0, count_sweeps ());
  tcase_add_loop_test (tcase, device_is_lost_at_each_call, 0, count_sweeps ());
  tcase_add_loop_test (tcase, memory_runs_out_at_each_allocation, 0, count_sweeps ());
  tcase_add_loop_test (tcase, code_is_missing_from_each_module, 0, count_sweeps ());
  tcase_add_loop_test (tcase, failed_pipeline_can_be_started_again, 0, count_sweeps ());
  tcase_add_test (tcase, neighbour_outlives_a_pipeline_that_ran_out_of_memory);
  tcase_add_loop_test (tcase, two_devices_give_right_frames, 0,
                       G_N_ELEMENTS (two_device_lines) * G_N_ELEMENTS (vendors));
  return suite;
}

int
main (int argc, char **argv)
{
  if (!hf_stand_in_get ()) {
    g_print ("Skipped: only the stand-in can be made to fail\n");
    return 77;
  }
  gst_check_init (&argc, &argv);
  return gst_check_run_suite (faults_suite (), "faults", __FILE__);
}
