work_sources = files('work.c')

subdir('kernels')
subdir('cpu')
subdir('pipelines')
