find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS unit_test_framework)

# The programs hold the library's code, which looks for its Parquet module in its own folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(SEMISUP_HAS_PARQUET)
  file(CREATE_LINK ../lib/libsemisup_parquet.so ${CMAKE_CURRENT_BINARY_DIR}/libsemisup_parquet.so
       SYMBOLIC)
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support
  PUBLIC semisup_static Boost::unit_test_framework fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The work is done in the library; unoptimized tests build in half the time.
target_compile_options(test_support PUBLIC -O0)
target_precompile_headers(test_support PRIVATE
  <armadillo> <filesystem> <functional> <optional> <span> <stop_token> <variant> <fmt/format.h>
  <boost/test/unit_test.hpp> <boost/test/data/test_case.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# A folder with its own CMakeLists.txt sets itself up. Any other that holds *_test.cpp files
# becomes one program, test_<folder>, which runs in the project's root.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_support)
    target_precompile_headers(test_${folder} REUSE_FROM test_support)
    add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
