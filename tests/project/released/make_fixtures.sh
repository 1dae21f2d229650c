#!/usr/bin/env bash
# make_fixtures.sh PREFIX ARCHIVE.tar.gz: packs what an installed release stores and offers, for the tests here.
# Run it once for each release, and never again. It needs universal-ctags, and works in ~/fixtures.
set -euo pipefail
convlab=$1/bin/convlab course=$1/share/convlab archive=$(realpath "$2")
mkdir ~/fixtures
cd ~/fixtures

(cd "$course" && cp --parents solutions/*/*.{cpp,cu,cl} chapters/*/chapter.toml ~/fixtures)
solve() { for name in "${@:2}"; do (cd solutions && cp --parents ./*/"$name".* "../$1"); done; }
# `check` exits with 1 for a wrong answer, and some of these are wrong on purpose.
check() { "$convlab" check "$@" >/dev/null || [ $? = 1 ]; }

"$convlab" init work
solve work output_size conv1d conv2d conv_simd halo opencl_winograd tuner
sed -i 's/p \* window.rows.stride/p/' work/01_naive/conv2d.cpp
echo "// Begun." >>work/03_tiling/output_tile.cu
echo "// A false start." >>work/01_naive/conv3d.cpp
"$convlab" reset conv3d --work work
"$convlab" hint conv3d --work work
"$convlab" hint conv3d --work work
check --all --work work
"$convlab" bench conv_simd --work work
"$convlab" run tune --trials 3 --work work
"$convlab" list --json --work work >list.json
check conv2d --seed 1 --json --work work
"$convlab" check conv1d --seed 1 --json --work work >check.json

cat >assignment.toml <<'END'
format = 1
title = "Homework 1"
exercises = ["output_size", "conv1d", "01_naive/conv2d"]
seed = 48151623
speed = false

[weights]
01_naive = 2
output_size = 0.5

[limits]
cpu_seconds = 10
memory_mib = { conv2d = 512 }
END
mkdir -p class/second class/third marks/corrections/third
"$convlab" submit 01_naive --work work --out class/first.zip
solve class/second output_size conv1d conv2d
solve class/third conv1d
solve marks/corrections/third output_size
"$convlab" grade class --out marks --assignment assignment.toml

# Images of 4×4, in which each of three classes has its own bright row.
mkdir images
for set in train:96 t10k:30; do
  perl -e 'print pack("N4", 2051, $ARGV[0], 4, 4);
           for $n (1 .. $ARGV[0]) { print chr(($n * 37 + $_ * 53) % 100 + (int($_ / 4) == $n % 3) * 150) for 0 .. 15 }' \
    "${set#*:}" >"images/${set%:*}-images-idx3-ubyte"
  perl -e 'print pack("N2", 2049, $ARGV[0]), map { chr($_ % 3) } 1 .. $ARGV[0]' "${set#*:}" >"images/${set%:*}-labels-idx1-ubyte"
done
"$convlab" run train --work solutions --data images --epochs 2 --batch 16 --seed 1 --threads 1 --out training
mv training/epoch_2/run.json second_epoch.json
find training -mindepth 1 -maxdepth 1 ! -name epoch_1 -exec rm -r {} +

# For each header, a file that includes it and names all that it declares. A line that the release itself does not
# compile, such as one for a template's member, is dropped; so is the include of a header that is not for the host.
(cd "$course" && find common chapters tests/judge tests/[0-9]* -name '*.hpp' -o -name '*.h' | sort) |
  while read -r header; do
    path=${header#*/} probe=headers/${header#*/}.cpp
    mkdir -p "$(dirname "$probe")"
    : >"$probe"
    [[ $header == *.hpp ]] || continue
    {
      echo "#include \"$path\""
      ctags -f - --language-force=C++ --kinds-C++=cdefgmnpstuvx --fields=Ksaz "$course/$header" |
        awk -F '\t' -v unit="${path//[^a-z0-9]/_}" '
          { name = $1; kind = scope = within = access = ""
            for (i = 4; i <= NF; ++i) {
              key = $i; sub(/:.*/, "", key); value = substr($i, length(key) + 2)
              if (key == "kind") kind = value
              else if (key == "access") access = value
              else if (key ~ /^(namespace|class|struct|enum)$/) { within = key; scope = value }
            }
            own = unit "_" NR }
          kind == "macro" { printf "#ifndef %s\n#error %s is gone\n#endif\n", name, name }
          kind == "namespace" || access ~ /private|protected/ || name ~ /^~/ { next }
          within == "namespace" { printf "namespace %s { using %s::%s; }\n", own, scope, name }
          within == "enum" { printf "constexpr auto %s = %s::%s;\n", own, scope, name }
          within ~ /class|struct/ { printf "struct %s : %s { using %s::%s; };\n", own, scope, scope, name }'
    } >"$probe"
    refused=$(g++ -std=c++20 -fsyntax-only -w -fopenmp -I"$course"/{common,chapters,tests,common/sim/include} "$probe" 2>&1 |
      sed -n "s|^$probe:\([0-9]*\):[0-9]*: error.*|\1d|p" | sort -u) || true
    sed -i -e "$refused" "$probe"
  done

tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$archive" .
