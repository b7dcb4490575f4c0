# If orderfile is not installed, add -Dorderfile_DIR=$PWD/../../tools/integration/cmake.
cmake_minimum_required(VERSION 3.21)
project(shapes VERSION 1.0 LANGUAGES C)

find_package(orderfile REQUIRED)
orderfile_apply_all(ORDER_DIR orders)

add_library(geometry SHARED geometry.c)
add_library(summary SHARED summary.c)
set_target_properties(geometry summary PROPERTIES VERSION 1.0.0 SOVERSION 1)
target_link_libraries(summary PRIVATE geometry)
add_executable(shapes main.c)
target_link_libraries(shapes PRIVATE summary)
install(TARGETS shapes geometry summary)
