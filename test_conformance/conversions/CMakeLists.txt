clconform_add_area(conversions)
clconform_optimize(judge.cpp)
