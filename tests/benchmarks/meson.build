subdir('kernels')
subdir('cpu')
subdir('pipelines')
