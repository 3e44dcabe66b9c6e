if vendors.length() > 0
  executable(
    'bench-kernels',
    files('cases.c', 'kernels.c', 'layers.c', 'models.c', 'npp.c', 'sweep.c', 'timing.c', 'views.c'),
    work_sources,
    dependencies: [hip_dep, formats_dep],
  )
  executable('list-launches', files('cases.c', 'launches.c', 'layers.c'), work_sources, dependencies: [hip_dep, formats_dep])
endif
