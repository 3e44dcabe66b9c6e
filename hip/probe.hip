/* Loaded when a device is opened, to learn whether this build has code for it while there is still
 * time to choose another. It never runs. */
extern "C" __attribute__ ((global)) void
hf_probe ()
{
}
