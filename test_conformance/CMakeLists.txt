# Every folder with a CMakeLists.txt is an area.
file(GLOB area_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area_list IN LISTS area_lists)
    cmake_path(GET area_list PARENT_PATH area_folder)
    add_subdirectory("${area_folder}")
endforeach()
