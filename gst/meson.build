subdir('library')
subdir('base')
subdir('filters')
subdir('layers')
