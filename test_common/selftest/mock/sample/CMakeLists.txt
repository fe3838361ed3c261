clconform_add_area(sample NO_CTEST)
# Some wrappers run every executable named test_*.
set_target_properties(test_sample PROPERTIES OUTPUT_NAME sample_area)
