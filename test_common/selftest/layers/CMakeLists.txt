# Loader layers that test the tests (docs/sweep.md).
target_include_directories(clconform_layer_core INTERFACE ..)
clconform_add_layer(awkward)
clconform_add_layer(faults)
