plugin_sources += files(
  'analytics.c',
  'cuda.c',
  'hip.c',
  'host.c',
  'library.c',
  'memory-types.c',
  'mirrored.c',
  'tensor-meta.c',
)
