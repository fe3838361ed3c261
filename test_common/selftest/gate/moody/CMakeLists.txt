clconform_add_area(moody NO_CTEST)
# Some wrappers run every executable named test_*.
set_target_properties(test_moody PROPERTIES OUTPUT_NAME moody_area)
