# A vendor's own area, built against an installed suite: cmake -B build -DCMAKE_PREFIX_PATH=<prefix>
cmake_minimum_required(VERSION 3.25)
project(private_area LANGUAGES CXX)

find_package(clconform 0.1 REQUIRED)
enable_testing()
clconform_add_area(private)
