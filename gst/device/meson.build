plugin_sources += files(
  'context.c',
  'executor.c',
  'selection.c',
)
