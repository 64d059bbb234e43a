# Parquet is optional. -DParquet_ROOT=PREFIX says where Arrow's libraries are.
# Their own CMake package would change how the other dependencies are found, so it is not used.
find_path(SEMISUP_parquet_INCLUDE_DIR parquet/arrow/reader.h HINTS ${Parquet_ROOT}/include)
find_library(SEMISUP_parquet_LIBRARY parquet HINTS ${Parquet_ROOT}/lib)
find_library(SEMISUP_arrow_LIBRARY arrow HINTS ${Parquet_ROOT}/lib)
if(SEMISUP_parquet_INCLUDE_DIR AND SEMISUP_parquet_LIBRARY AND SEMISUP_arrow_LIBRARY)
  set(SEMISUP_HAS_PARQUET ON)
elseif(Parquet_ROOT)
  message(FATAL_ERROR "libparquet and its headers are not in ${Parquet_ROOT}")
else()
  return()
endif()

# conda's Arrow needs the newer C++ runtime that lies beside it. Programs in the build tree are
# given that library alone, since the rest of its folder would hide the system's libraries. A build
# that is installed into the same environment needs nothing of the kind.
cmake_path(REPLACE_FILENAME SEMISUP_arrow_LIBRARY libstdc++.so.6 OUTPUT_VARIABLE runtime)
cmake_path(REPLACE_FILENAME SEMISUP_arrow_LIBRARY ../conda-meta OUTPUT_VARIABLE conda)
if(EXISTS ${runtime} AND EXISTS ${conda} AND NOT Parquet_ROOT STREQUAL CMAKE_INSTALL_PREFIX)
  set(SEMISUP_ARROW_RUNTIME ${PROJECT_BINARY_DIR}/arrow-runtime)
  file(MAKE_DIRECTORY ${SEMISUP_ARROW_RUNTIME})
  file(CREATE_LINK ${runtime} ${SEMISUP_ARROW_RUNTIME}/libstdc++.so.6 SYMBOLIC)
  list(APPEND CMAKE_BUILD_RPATH ${SEMISUP_ARROW_RUNTIME})
endif()
