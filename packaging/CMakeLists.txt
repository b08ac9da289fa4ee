# The archive's bin/myriad; see make-archive.
if(LINUX)
  add_executable(myriad_launcher EXCLUDE_FROM_ALL launcher.cpp)
  myriad_target(myriad_launcher)
  set_target_properties(myriad_launcher PROPERTIES OUTPUT_NAME myriad-launcher DISABLE_PRECOMPILE_HEADERS ON)
endif()
