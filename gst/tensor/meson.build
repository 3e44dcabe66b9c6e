plugin_sources += files('batcher.c', 'group.c', 'results.c', 'slots.c', 'tensor.c')
