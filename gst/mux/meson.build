plugin_sources += files(
  'collector.c',
  'layer-input.c',
  'link-check.c',
  'lock.c',
  'mux.c',
  'pairing.c',
  'picks.c',
  'side-pad.c',
  'timeline.c',
)
