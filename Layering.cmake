# Fails the build if a folder uses one that comes after it. Including this file
# checks the targets defined so far. It also adds a build step, which runs this
# file as a script to check what the sources include.

cmake_policy(VERSION 3.25)
set(ASAP_LAYERS plugins dialects rules passes tools test)

# Sets `result` to the place in ASAP_LAYERS of an absolute path, or to -1.
function(asap_layer_of path result)
  cmake_path(NORMAL_PATH path)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]+" folder "${path}")
  list(FIND ASAP_LAYERS "${folder}" place)
  set(${result} ${place} PARENT_SCOPE)
endfunction()

# Reports `offence` if the path `used` is in a later layer than the path `user`.
function(asap_check_use user used offence)
  asap_layer_of(${user} own)
  asap_layer_of(${used} other)
  if(other GREATER own)
    list(GET ASAP_LAYERS ${other} folder)
    list(JOIN ASAP_LAYERS " < " order)
    message(SEND_ERROR " ${offence}, from the later layer ${folder}/ (${order})")
  endif()
endfunction()

function(asap_check_targets directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES MANUALLY_ADDED_DEPENDENCIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      # Every word, so as to see into generator expressions.
      string(REGEX MATCHALL "[A-Za-z0-9_.+-]+" words "${value}")
      list(APPEND names ${words})
    endforeach()
    list(REMOVE_DUPLICATES names)
    foreach(name ${names})
      if(TARGET ${name})
        get_target_property(home ${name} SOURCE_DIR)
        asap_check_use(${directory} ${home} "${target} depends on ${name}")
      endif()
    endforeach()
    unset(names)

    get_property(sources TARGET ${target} PROPERTY SOURCES)
    foreach(source ${sources})
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
      asap_check_use(${directory} ${source} "${target} compiles ${source}")
    endforeach()
  endforeach()

  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child ${children})
    asap_check_targets(${child})
  endforeach()
endfunction()

function(asap_check_includes folder)
  # As C++, PDLL and TableGen spell it. Only these paths can leave a layer.
  list(JOIN ASAP_LAYERS "|" layers)
  set(directive "^[ \t]*#?[ \t]*include[ \t]*[\"<](([^\">]*\\.\\.|${layers})/[^\">]*)")
  file(GLOB_RECURSE files ${folder}/*.h ${folder}/*.c ${folder}/*.cpp ${folder}/*.def
       ${folder}/*.td ${folder}/*.pdll)
  foreach(file ${files})
    cmake_path(GET file PARENT_PATH parent)
    file(STRINGS ${file} lines REGEX "${directive}")
    foreach(line ${lines})
      if(line MATCHES "${directive}")
        set(name ${CMAKE_MATCH_1})
        if(EXISTS ${parent}/${name})
          set(base ${parent})
        else()
          set(base ${PROJECT_SOURCE_DIR})
        endif()
        asap_check_use(${file} ${base}/${name} "${file} includes ${name}")
      endif()
    endforeach()
  endforeach()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(layer ${ASAP_LAYERS})
    asap_check_includes(${PROJECT_SOURCE_DIR}/${layer})
  endforeach()
else()
  asap_check_targets(${PROJECT_SOURCE_DIR})
  add_custom_target(ASAPLayering ALL COMMENT "Checking the layering" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROJECT_SOURCE_DIR=${PROJECT_SOURCE_DIR}
            -P ${CMAKE_CURRENT_LIST_FILE})
endif()
