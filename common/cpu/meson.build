cpu_sources = files(
  'cpu.c',
  'levels.c',
  'parallel.c',
  'plain/convert.c',
  'plain/filter.c',
  'plain/layer.c',
  'plain/sample.c',
  'rows.c',
)
cpu_libs = []
