plugin_sources += files(
  'interop.c',
)
