plugin_sources += files(
  'base-transform.c',
  'file-loader.c',
  'fixate.c',
  'message.c',
  'metas.c',
  'negotiation.c',
  'numbers.c',
  'property.c',
  'refusal.c',
  'regions.c',
  'twins.c',
  'video.c',
)
