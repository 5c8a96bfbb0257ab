# shellcheck shell=bash disable=SC2154
# Part of setup.sh: what the scripts that run apt share.

# Sets `options`. With them, apt downloads into $scratch/archives and prefers the lock's versions.
prepare_apt() {
    mkdir -p "$scratch/archives/partial"
    # apt downloads as another user.
    chmod a+rX "$scratch"
    options=(-o "Dir::Cache::Archives=$scratch/archives")
    options+=(${ca_bundle:+-o "Acquire::https::CaInfo=$ca_bundle"})
    [[ ! -f $pins/$step.apt ]] || options+=(-o "Dir::Etc::Preferences=$pins/$step.apt")
}

# After apt has run.
record_debs() {
    [[ ! -f $pins/$step.apt ]] || warn_of_other_versions
    if [[ -n $gather ]]; then
        mkdir -p "$gather/apt/$step"
        find "$scratch/archives" -name '*.deb' -exec cp -t "$gather/apt/$step" {} +
        index_debs "$gather/apt/$step"
    fi
}

warn_of_other_versions() {
    local locked name version others=
    locked=$(<"$pins/$step.apt")
    while IFS=_ read -r name version _; do
        [[ $locked == *"Package: $name"$'\n'"Pin: version ${version/\%3a/:}"$'\n'* ]] || others+=" $name"
    done < <(find "$scratch/archives" -name '*.deb' -printf '%f\n' | sort)
    [[ -z $others ]] ||
        echo "jetforge: warning: apt's archives no longer offer the locked version of:$others"
}

# Usage: index_debs FOLDER. Makes it a source for apt.
index_debs() (
    shopt -s nullglob
    cd "$1" || exit
    # An epoch is spelt %3a, which apt would decode again.
    for deb in *%*.deb; do
        mv "$deb" "${deb//%/_}"
    done
    for deb in *.deb; do
        dpkg-deb --field "$deb"
        printf 'Filename: ./%s\nSize: %s\n' "$deb" "$(stat -c %s "$deb")"
        printf 'SHA256: %s\n\n' "$(sha256sum "$deb" | cut -d ' ' -f 1)"
    done >Packages
)
