find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 2.12 REQUIRED CONFIG HINTS ${pybind11_hint})

# The package is put together here, so that it can be imported without being installed.
set(package ${PROJECT_BINARY_DIR}/python/semisup)

pybind11_add_module(semisup_python_core NO_EXTRAS
  calls.cpp comparison.cpp conversions.cpp core.cpp data.cpp gaussians.cpp jobs.cpp spelling.cpp)
target_link_libraries(semisup_python_core PRIVATE semisup)
# The work is done in the library; light optimization builds faster.
target_compile_options(semisup_python_core PRIVATE -O1)
set_target_properties(semisup_python_core PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB sources CONFIGURE_DEPENDS semisup/*.py semisup/*.pyi semisup/py.typed)
add_custom_command(OUTPUT ${package}/_estimators.py
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_estimators.py ${package}
  DEPENDS semisup_python_core write_estimators.py ${sources}
  COMMENT "Writing the Python estimators" VERBATIM)
add_custom_target(semisup_python ALL DEPENDS ${package}/_estimators.py)

set(SEMISUP_PYTHON_INSTALL_DIR "" CACHE PATH "Where `cmake --install` puts the Python package")
if(SKBUILD)
  # The package holds the library and the program. A wheel cannot hold symbolic links.
  get_target_property(soversion semisup SOVERSION)
  set_target_properties(semisup PROPERTIES VERSION ${soversion})
  set_target_properties(semisup_python_core PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
  install(TARGETS semisup semisup_cli
    LIBRARY DESTINATION semisup/${CMAKE_INSTALL_LIBDIR} COMPONENT wheel NAMELINK_SKIP
    RUNTIME DESTINATION semisup/bin COMPONENT wheel)
  install(PROGRAMS command.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME semisup COMPONENT wheel)
  set(destination semisup)
elseif(SEMISUP_PYTHON_INSTALL_DIR)
  set(destination ${SEMISUP_PYTHON_INSTALL_DIR}/semisup)
else()
  return()
endif()
install(TARGETS semisup_python_core LIBRARY DESTINATION ${destination} COMPONENT wheel)
install(FILES ${sources} ${package}/_estimators.py DESTINATION ${destination} COMPONENT wheel)
