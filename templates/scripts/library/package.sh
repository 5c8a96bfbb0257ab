#!/bin/bash
# Usage: package.sh FILE-NAME NAME VERSION [C++-STANDARD], with lib/ and include/ in /mnt/tree
# Packs them, and then builds and runs a program with nothing but the archive.
# shellcheck source=../common/setup.sh
source "$(dirname "$0")/../common/setup.sh"
here=$(dirname "$0")

python "$here/add_finders.py" /mnt/tree "$scratch" "${@:2}" >"$scratch/flags"
mkdir /library
# With no owner or date, so that the same files give the same archive.
tar --create --sort=name --owner=0 --group=0 --numeric-owner --mtime=@315532800 --mode=u+w,go=u-w \
    --directory /mnt/tree . | gzip --no-name -3 >"/library/$1"

tar --extract --file "/library/$1" --directory "$scratch"
mapfile -t flags <"$scratch/flags"
compiler=${4:+g++}
"${compiler:-gcc}" "$here/$2".c* -w -o "$scratch/program" "${flags[@]}" ||
    die "no program can be built against $1. The compiler's reason is above."
version=$("$scratch/program")
[[ ${version%%-*} == "$3" ]] || die "the library's version is $version, and should be $3"
