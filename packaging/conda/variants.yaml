c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
cxx_compiler: [gxx]
cxx_compiler_version: ["15"]
