#!/bin/sh
# fuzz.sh SECONDS: runs libFuzzer on the readers. What it learns, and any input that fails, stay in build/fuzz.
set -eu
cd "$(dirname "$0")/.."

mkdir -p build/fuzz/corpus
clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Icommon \
  tests/project/graph/reader_fuzzer.cpp common/graph/*.cpp common/system/text.cpp common/tensor/fault.cpp \
  -lfmt -o build/fuzz/reader
cp tests/project/graph/every_statement.txt chapters/06_graph/example.* build/fuzz/corpus
build/fuzz/reader build/fuzz/corpus -max_total_time="$1" -timeout=5 -artifact_prefix=build/fuzz/
