find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 2.12 REQUIRED CONFIG HINTS ${pybind11_hint})

# The package is put together here, so that it can be imported without being installed.
set(package ${PROJECT_BINARY_DIR}/python/semisup)

pybind11_add_module(semisup_python_core NO_EXTRAS core.cpp frames.cpp)
target_include_directories(semisup_python_core PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
target_link_libraries(semisup_python_core PRIVATE semisup fmt::fmt-header-only)
# The work is done in the library; light optimization builds faster.
target_compile_options(semisup_python_core PRIVATE -O1)
set_target_properties(semisup_python_core PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN UNITY_BUILD OFF)

file(GLOB sources CONFIGURE_DEPENDS semisup/*.py semisup/*.pyi semisup/py.typed)
add_custom_command(OUTPUT ${package}/_estimators.py
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_estimators.py ${package}
  DEPENDS semisup_python_core write_estimators.py ${sources}
  COMMENT "Writing the Python estimators" VERBATIM)
add_custom_target(semisup_python ALL DEPENDS ${package}/_estimators.py)

if(SKBUILD)
  # A wheel cannot hold the symbolic links of a versioned library.
  set_property(TARGET semisup PROPERTY VERSION)
  set_property(TARGET semisup PROPERTY SOVERSION)
  install(TARGETS semisup semisup_python_core LIBRARY DESTINATION semisup)
  install(FILES ${sources} ${package}/_estimators.py DESTINATION semisup)
endif()
