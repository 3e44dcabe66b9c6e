plugin_sources += files(
  'context.c',
  'executor.c',
  'properties.c',
  'selection.c',
)
