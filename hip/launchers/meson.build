launcher_sources = files(
  'backend.c',
  'convert.c',
  'copy.c',
  'filter-direct.c',
  'filter-general.c',
  'filter.c',
  'layer.c',
  'map-pack.c',
  'sample.c',
  'tiles.c',
)
