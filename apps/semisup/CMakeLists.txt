find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(semisup_cli ${sources})
target_link_libraries(semisup_cli PRIVATE semisup Boost::program_options fmt::fmt)
# The work is done in the library; light optimization builds faster.
target_compile_options(semisup_cli PRIVATE -O1)
target_precompile_headers(semisup_cli PRIVATE
  <armadillo> <filesystem> <functional> <fmt/format.h> <boost/program_options.hpp>)
set_target_properties(semisup_cli PROPERTIES
  OUTPUT_NAME semisup
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR};${CMAKE_INSTALL_RPATH}")

if(MPI_FOUND)
  target_compile_definitions(semisup_cli PRIVATE SEMISUP_WITH_MPI)
  target_link_libraries(semisup_cli PRIVATE MPI::MPI_CXX)
endif()

if(SEMISUP_INSTALL)
  install(TARGETS semisup_cli)
endif()
