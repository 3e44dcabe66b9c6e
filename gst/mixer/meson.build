plugin_sources += files('mixer-caps.c', 'mixer-pad.c', 'mixer.c')
