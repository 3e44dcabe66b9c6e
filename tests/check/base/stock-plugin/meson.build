stock_plugin = shared_module('gsthip', 'plugin.c', dependencies: dependency('gstreamer-1.0'))
