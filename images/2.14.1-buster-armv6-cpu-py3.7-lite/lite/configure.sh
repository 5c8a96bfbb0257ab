#!/bin/bash
# Usage: PROJECT=FOLDER TRIPLE=... PROCESSOR=... FLAGS=... configure.sh CMAKE-OPTION..., in TensorFlow's source
# shellcheck source=cmake.sh
source "$(dirname "$0")/cmake.sh"

pybind11=$(python -c 'import pybind11; print(pybind11.get_include())')
flags="${FLAGS:-} -I/sysroot/opt/target/python -I/sysroot/opt/target/numpy -I$pybind11"
options=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$PROCESSOR" -DCMAKE_SYSROOT=/sysroot)
options+=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,ASM}_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)
options+=(-DCMAKE_{C,CXX,ASM}_{COMPILER_TARGET="$TRIPLE",COMPILER_LAUNCHER=ccache,FLAGS="$flags"})
options+=(-DCMAKE_{EXE,SHARED}_LINKER_FLAGS="-fuse-ld=lld -s")
# Programs are the builder's, and all else is the board's.
options+=(-DCMAKE_FIND_ROOT_PATH_MODE_{PROGRAM=NEVER,LIBRARY=ONLY,INCLUDE=ONLY})
# CMake downloads into the build folder, and notes there what it has.
if [[ -n $offline ]]; then
    tar --extract --file "$offline/cmake/build.tar" --directory /src
    options+=(-DFETCHCONTENT_FULLY_DISCONNECTED=ON)
fi
quietly preflight cmake -G Ninja -S "$PROJECT" -B /src/build "${options[@]}" "$@"
if [[ -n $gather ]]; then
    mkdir -p "$gather/cmake"
    tar --create --file "$gather/cmake/build.tar" --directory /src --exclude .git build
fi
