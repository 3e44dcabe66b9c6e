plugin_sources += files(
  'cuda.c',
  'hip.c',
  'host.c',
  'library.c',
  'memory-types.c',
  'mirrored.c',
)
