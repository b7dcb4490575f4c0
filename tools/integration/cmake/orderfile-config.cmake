# find_package(orderfile REQUIRED)
# orderfile_apply(<target> ORDER <file> [MAX_MISSING <percent>] [MARKERS] [OPTIONS <option>...])
#
# Links an executable or shared library through `orderfile link`, and again whenever the order file
# changes. The target is compiled with -ffunction-sections; give that to its static libraries too.
#
# ORDERFILE_EXECUTABLE   the program
# ORDERFILE_ENABLE=OFF   links without the order, as for the first recording

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(orderfile_FOUND FALSE)
  set(orderfile_NOT_FOUND_MESSAGE "orderfile needs CMake 3.21 or later, for linker launchers")
  return()
endif()

find_program(ORDERFILE_EXECUTABLE orderfile HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "The orderfile program")
if(NOT ORDERFILE_EXECUTABLE)
  set(orderfile_FOUND FALSE)
  set(orderfile_NOT_FOUND_MESSAGE "orderfile is not in PATH; set ORDERFILE_EXECUTABLE")
  return()
endif()
option(ORDERFILE_ENABLE "Apply order files when linking" ON)

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(orderfile_apply target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MARKERS" "ORDER;MAX_MISSING" "OPTIONS")
  if(NOT arg_ORDER OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: orderfile_apply(<target> ORDER <file> [MAX_MISSING <percent>] "
      "[MARKERS] [OPTIONS <option>...])")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    message(FATAL_ERROR "orderfile_apply: ${target} is a ${type}, which is not linked; apply the "
      "order to the executable or shared library that uses it")
  endif()

  # gcc's LTO compiles at link time, so the link line needs the flag too.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections>")
  target_link_options(${target} PRIVATE -ffunction-sections)
  if(NOT ORDERFILE_ENABLE)
    return()
  endif()

  get_filename_component(order "${arg_ORDER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(launcher "${ORDERFILE_EXECUTABLE}" link --order "${order}" ${arg_OPTIONS})
  if(DEFINED arg_MAX_MISSING)
    list(APPEND launcher --max-missing "${arg_MAX_MISSING}")
  endif()
  if(arg_MARKERS)
    list(APPEND launcher --markers)
  endif()
  foreach(language C CXX)
    get_property(existing TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER ${launcher} -- ${existing})
  endforeach()
  # Other languages have no launcher. Only the generator knows the language, so the link must fail.
  target_link_options(${target} PRIVATE
    "$<$<NOT:$<LINK_LANGUAGE:C,CXX>>:--orderfile_apply-needs-LINKER_LANGUAGE-C-or-CXX>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${order}")
endfunction()

cmake_policy(POP)
