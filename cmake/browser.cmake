# The flags of the browser build.

# Clang 14's own vectorizing gives wrong results on WebAssembly. The kernels do not need it.
add_compile_options(-msimd128 -fwasm-exceptions -fno-vectorize -fno-slp-vectorize)
# Where two variables share a stack slot, it may move a load of one past a store to the other.
add_compile_options("SHELL:-mllvm -no-stack-coloring")
# For code that is built for size. Emscripten's -Oz alone inlines nothing, which makes the objects
# four times as large and the link slow.
set(sinew_small_code -Oz -finline-functions)
# For code that runs for each joint, outside the kernels.
set(sinew_quick_code -Os -finline-functions)
# Every browser with SIMD has these instructions.
add_compile_options(-mnontrapping-fptoint -msign-ext)
# Nothing here asks an object for its type, and a module has one thread and never exits.
add_compile_options(-fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors)
add_link_options(-msimd128 -fwasm-exceptions --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0)
# Later releases of Emscripten default to a stack of 64 kB, which loading overflows.
add_link_options(-sTOTAL_STACK=5MB)
# Only Debian's own Node.js looks there for what Debian's Emscripten needs.
set(CMAKE_CXX_LINKER_LAUNCHER ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)
