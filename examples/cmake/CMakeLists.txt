# cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
#
# If orderfile is not installed, add -Dorderfile_DIR=$PWD/../../tools/integration/cmake.
cmake_minimum_required(VERSION 3.21)
project(greet CXX)

find_package(orderfile REQUIRED)

add_executable(greet main.cc greeter.cc)
orderfile_apply(greet ORDER greet.order MAX_MISSING 10)
