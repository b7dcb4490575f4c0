# find_package(orderfile REQUIRED)
# orderfile_apply(<target> ORDER <file> [BLOCKS <file>] [MAX_MISSING <percent>] [MARKERS]
#                 [OPTIONS <option>...])
#
# Links an executable or shared library through `orderfile link`, and again whenever the order file
# changes. The target is compiled with -ffunction-sections; give that to its static libraries too.
#
# orderfile_split(<target> BLOCKS <file>)
#
# Compiles a target with clang's block map and that block list, and again whenever the list changes.
# orderfile_apply does this for its own target; call it for that target's static libraries.
#
# orderfile_apply_all(ORDER_DIR <directory> [BLOCKS <directory>] [MAX_MISSING <percent>] [MARKERS]
#                     [OPTIONS <option>...])
#
# Is orderfile_apply with an order directory, for every target of this directory and those below it,
# whether it is defined before the call or after. Without LTO, BLOCKS needs orderfile_split too.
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

function(_orderfile_add_function_sections target)
  # gcc's LTO compiles at link time, so the link line needs the flag too.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections>")
  target_link_options(${target} PRIVATE -ffunction-sections)
endfunction()

function(orderfile_split target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BLOCKS" "")
  if(NOT arg_BLOCKS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: orderfile_split(<target> BLOCKS <file>)")
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections;-fbasic-block-address-map>")
  if(NOT ORDERFILE_ENABLE)
    return()
  endif()
  get_filename_component(list "${arg_BLOCKS}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT EXISTS "${list}")
    message(FATAL_ERROR "orderfile: there is no block list ${list}; for the first recording, "
      "configure with -DORDERFILE_ENABLE=OFF")
  endif()
  # A copy is named after its content, so that neither the build nor a compiler cache keeps old code.
  file(SHA256 "${list}" digest)
  set(copy "${CMAKE_BINARY_DIR}/CMakeFiles/orderfile-${digest}.blocks")
  configure_file("${list}" "${copy}" COPYONLY)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fbasic-block-sections=list=${copy};-funique-basic-block-section-names>")
endfunction()

# Sets `launcher` from the caller's arg_ variables.
function(_orderfile_make_launcher option order)
  set(launcher "${ORDERFILE_EXECUTABLE}" link ${option} "${order}" ${arg_OPTIONS})
  if(DEFINED arg_MAX_MISSING)
    list(APPEND launcher --max-missing "${arg_MAX_MISSING}")
  endif()
  if(arg_BLOCKS)
    get_filename_component(blocks "${arg_BLOCKS}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
    list(APPEND launcher --blocks "${blocks}")
    set(blocks "${blocks}" PARENT_SCOPE)
  endif()
  if(arg_MARKERS)
    list(APPEND launcher --markers)
  endif()
  set(launcher "${launcher}" PARENT_SCOPE)
endfunction()

function(_orderfile_set_launcher target launcher orders)
  foreach(language C CXX)
    get_property(existing TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER ${launcher} -- ${existing})
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${orders})
  set_property(TARGET ${target} PROPERTY _ORDERFILE_APPLIED TRUE)
endfunction()

function(orderfile_apply target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MARKERS" "ORDER;BLOCKS;MAX_MISSING" "OPTIONS")
  if(NOT arg_ORDER OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: orderfile_apply(<target> ORDER <file> [BLOCKS <file>] "
      "[MAX_MISSING <percent>] [MARKERS] [OPTIONS <option>...])")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    message(FATAL_ERROR "orderfile_apply: ${target} is a ${type}, which is not linked; apply the "
      "order to the executable or shared library that uses it")
  endif()
  _orderfile_add_function_sections(${target})
  if(arg_BLOCKS)
    orderfile_split(${target} BLOCKS "${arg_BLOCKS}")
  endif()
  if(NOT ORDERFILE_ENABLE)
    return()
  endif()

  get_filename_component(order "${arg_ORDER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  _orderfile_make_launcher(--order "${order}")
  _orderfile_set_launcher(${target} "${launcher}" "${order}")
  # Other languages have no launcher. Only the generator knows the language, so the link must fail.
  target_link_options(${target} PRIVATE
    "$<$<NOT:$<LINK_LANGUAGE:C,CXX>>:--orderfile_apply-needs-LINKER_LANGUAGE-C-or-CXX>")
endfunction()

# A target that already has an order keeps it.
function(_orderfile_apply_under directory launcher orders)
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _orderfile_apply_under("${child}" "${launcher}" "${orders}")
  endforeach()
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_applied ${target} _ORDERFILE_APPLIED)
    if(is_applied OR NOT type MATCHES "^(EXECUTABLE|(SHARED|MODULE|STATIC|OBJECT)_LIBRARY)$")
      continue()
    endif()
    _orderfile_add_function_sections(${target})
    if(launcher AND NOT type MATCHES "^(STATIC|OBJECT)")
      _orderfile_set_launcher(${target} "${launcher}" "${orders}")
    endif()
  endforeach()
endfunction()

function(orderfile_apply_all)
  cmake_parse_arguments(PARSE_ARGV 0 arg "MARKERS" "ORDER_DIR;BLOCKS;MAX_MISSING" "OPTIONS")
  if(NOT arg_ORDER_DIR OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: orderfile_apply_all(ORDER_DIR <directory> [BLOCKS <directory>] "
      "[MAX_MISSING <percent>] [MARKERS] [OPTIONS <option>...])")
  endif()
  set(launcher "")
  set(orders "")
  if(ORDERFILE_ENABLE)
    get_filename_component(directory "${arg_ORDER_DIR}" ABSOLUTE
      BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
    if(NOT IS_DIRECTORY "${directory}")
      message(FATAL_ERROR "orderfile_apply_all: there is no directory ${directory}; for the first "
        "recording, configure with -DORDERFILE_ENABLE=OFF")
    endif()
    _orderfile_make_launcher(--order-dir "${directory}")
    # The list is written only when it changes, so an added or removed order links again too.
    file(GLOB_RECURSE orders CONFIGURE_DEPENDS "${directory}/*.order")
    if(arg_BLOCKS)
      file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${blocks}/*.blocks")
      list(APPEND orders ${lists})
    endif()
    set(list "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/orderfile-orders.txt")
    file(CONFIGURE OUTPUT "${list}" CONTENT "@orders@\n" @ONLY)
    list(APPEND orders "${list}")
  endif()
  # A deferred call reads its variables late, so their values are put in here.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _orderfile_apply_under
    [==[${CMAKE_CURRENT_SOURCE_DIR}]==] [==[${launcher}]==] [==[${orders}]==])")
endfunction()

cmake_policy(POP)
