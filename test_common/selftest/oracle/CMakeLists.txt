if(TARGET clconform_oracle)
    clconform_add_selftest(oracle)
    target_link_libraries(selftest_oracle PRIVATE clconform_oracle)
endif()
