# Checks which way the #include lines under the folder LIB point.
cmake_minimum_required(VERSION 3.22)

# Each folder of src uses only itself and those before it.
set(order core numeric data graph model validation assessment learners advice bytes table explanation formats columns joins reading files stream experiment report job)

# Fails for each #include in the files that match `pattern` whose operand `allowed` does not match.
function(check_includes pattern allowed rule)
  file(GLOB_RECURSE files RELATIVE ${LIB} ${LIB}/${pattern})
  if(NOT files)
    message(SEND_ERROR "nothing matches ${LIB}/${pattern}")
  endif()
  foreach(file IN LISTS files)
    file(STRINGS ${LIB}/${file} lines REGEX "^ *# *include")
    list(FILTER lines EXCLUDE REGEX "include *(${allowed})")
    foreach(line IN LISTS lines)
      message(SEND_ERROR "${file}: ${line}: ${rule}")
    endforeach()
  endforeach()
endfunction()

file(GLOB folders RELATIVE ${LIB}/src ${LIB}/src/*)
list(REMOVE_ITEM folders ${order})
if(folders)
  message(SEND_ERROR "these have no place in the order of src: ${folders}")
endif()

foreach(folder IN LISTS order)
  list(APPEND usable ${folder})
  list(JOIN usable "|" choices)
  list(JOIN usable ", " names)
  check_includes(src/${folder}/*.?pp
    "\"(${choices})/[a-z0-9_/]+\\.[ch]pp\"|<((semisup|boost|fmt|hwy|minizip|nlohmann|sys)/.*|[^/]+)>"
    "this folder may use only ${names}")
endforeach()

# Armadillo's header, like those of the standard library, has no folder and no suffix.
check_includes(include/*.hpp "<semisup/[a-z0-9_]+\\.hpp>|<[a-z_]+>"
  "a public header may use only public headers, Armadillo and the standard library")
