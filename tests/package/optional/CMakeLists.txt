# A project that can do without semisup, and is told why it must.
cmake_minimum_required(VERSION 3.22)
project(optional CXX)

find_package(semisup QUIET)
if(semisup_FOUND OR NOT semisup_NOT_FOUND_MESSAGE MATCHES "${REASON}")
  message(FATAL_ERROR "expected '${REASON}', but got '${semisup_NOT_FOUND_MESSAGE}'")
endif()
