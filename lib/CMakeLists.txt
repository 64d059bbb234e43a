file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)

# The tests and the benchmarks link this archive, since they reach what the library hides.
add_library(semisup_static STATIC ${sources})
set_target_properties(semisup_static PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(semisup_static PUBLIC cxx_std_20)
target_include_directories(semisup_static PUBLIC include src)
target_compile_definitions(semisup_static PUBLIC ARMA_DONT_USE_OPENMP ARMA_WARN_LEVEL=0)
target_compile_options(semisup_static PRIVATE -fno-semantic-interposition -fno-math-errno)
set(dependencies ${SEMISUP_openblas_LIBRARY} Boost::headers fmt::fmt nlohmann_json::nlohmann_json
    OpenMP::OpenMP_CXX ZLIB::ZLIB semisup::hwy semisup::lbfgs semisup::utf8proc semisup::xxhash
    Iconv::Iconv semisup::expat semisup::minizip semisup::simdjson ${CMAKE_DL_LIBS})
target_link_libraries(semisup_static PUBLIC semisup::armadillo PRIVATE ${dependencies})
target_precompile_headers(semisup_static PRIVATE
  <armadillo> <filesystem> <functional> <optional> <span> <stop_token> <variant> <fmt/format.h>)

# Shared, so that a program which links semisup needs no development package but Armadillo's. It
# keeps its own copies of Armadillo's templates, so the caller's settings for those are free.
add_library(semisup SHARED $<TARGET_OBJECTS:semisup_static>)
add_library(semisup::semisup ALIAS semisup)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
# Options structs grow, so a minor version keeps the source compatible but not the binary.
set_target_properties(semisup PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_options(semisup PRIVATE LINKER:--version-script=${exports})
target_compile_features(semisup PUBLIC cxx_std_20)
target_include_directories(semisup PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(semisup PUBLIC semisup::armadillo PRIVATE ${dependencies})

set_source_files_properties(src/core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SEMISUP_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

# Without a batch size, a unity build compiles each folder of src as one file, so that a change
# rebuilds little.
if(CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
  set_target_properties(semisup_static PROPERTIES UNITY_BUILD_MODE GROUP)
endif()
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/lib/src/([^/]+)/.*" "\\1" folder ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# These lists must not see the body of entry<>, which each learner's own file instantiates.
file(GLOB lists src/learners/*/entries.cpp)
set_source_files_properties(${lists} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Highway includes each *_simd.cpp again for every instruction set, so those compile alone.
# Arrays of vectors need a size that is known when compiling, which rules out SVE.
list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
set_source_files_properties(${sources} PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

if(SEMISUP_HAS_PARQUET)
  add_subdirectory(parquet)
endif()

if(SEMISUP_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/semisup)
  write_basic_package_version_file(semisup-config-version.cmake COMPATIBILITY SameMajorVersion)
  configure_file(cmake/semisup-config.cmake.in semisup-config.cmake @ONLY)
  install(TARGETS semisup EXPORT semisup-targets)
  install(DIRECTORY include/semisup TYPE INCLUDE)
  install(EXPORT semisup-targets NAMESPACE semisup:: DESTINATION ${package_dir})
  install(FILES cmake/armadillo.cmake ${CMAKE_CURRENT_BINARY_DIR}/semisup-config.cmake
                ${CMAKE_CURRENT_BINARY_DIR}/semisup-config-version.cmake DESTINATION ${package_dir})
endif()
