if(NOT TARGET clconform_oracle)
    message(STATUS "Leaving out math: it needs SLEEF, and MPFR 4.2 or later")
    return()
endif()

clconform_add_area(math)
target_link_libraries(test_math PRIVATE clconform_oracle)
