#!/bin/bash
# Usage: fetch.sh FILE URL SHA256|unpinned
# shellcheck source=../common/setup.sh
source "$(dirname "$0")/../common/setup.sh"

file=/download/$1 url=$2 wanted=$3
checksum() { sha256sum "$1" | cut -d ' ' -f 1; }

cache=/jetforge-downloads
# A link to what the URL gave last time, for an archive that has no checksum to be found by.
# DISTDIR points it at the user's file of that name.
last=$cache/url-$(checksum - <<<"$url")
kept=$wanted
if [[ $wanted == unpinned && -L $last && -z ${JETFORGE_UPDATE:-} ]]; then
    kept=$(basename "$(readlink "$last")")
fi

finish() {
    [[ -z $gather ]] || install -D -m 644 "$file" "$gather/downloads/$step/${file##*/}"
    exit 0
}

mkdir -p /download
if [[ -n $offline ]]; then
    cp "$offline/downloads/$step/$1" "$file"
    finish
fi
for copy in "$cache/$kept" "$cache/given/$kept"; do
    if [[ -f $copy && $(checksum "$copy") == "$kept" ]]; then
        cp "$copy" "$file"
        finish
    fi
done

# A loop, since this curl's --retry does not cover a connection that is cut or refused.
for pause in 2 5 15 last; do
    curl --fail --silent --show-error --location --globoff --connect-timeout 30 \
        --speed-limit 1 --speed-time 120 --output "$file" "$url" && break
    [[ $pause != last ]] || die "could not download $url"
    sleep "$pause"
done

got=$(checksum "$file")
echo "$got  $url"
[[ $wanted == unpinned || $got == "$wanted" ]] || die "$url has SHA-256 $got, not $wanted"
cp "$file" "$cache/$got"
ln -sf "$got" "$last"
finish
