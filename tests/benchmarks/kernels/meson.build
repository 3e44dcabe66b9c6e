if vendors.length() > 0
  executable('bench-kernels', ['kernels.c', 'layers.c', 'npp.c', work_sources], dependencies: hip_dep)
endif
