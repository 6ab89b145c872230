# shellcheck shell=bash
# Sourced from the project's root. Unpacks Debian unstable's Prometheus 3 and VictoriaMetrics,
# and exports CURRENT_ENGINES: a folder with prometheus, promtool, victoria-metrics and vmalert.
# That suite moves, so the variable is empty if they cannot be had, and tests then skip.

# Runs in an empty folder, with an apt state of its own, so the system's stays as it is.
download_unstable() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
    "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | head -n 1)
  [ -n "$mirror" ] || return 1
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources
  mkdir -p lists/partial cache && touch status
  local apt=(apt-get -qq -o Dir::Etc::sourcelist="$PWD/sources" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$PWD/lists" -o Dir::State::status="$PWD/status"
    -o Dir::Cache="$PWD/cache" -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update && "${apt[@]}" download prometheus promtool victoria-metrics || return 1
  local package
  for package in ./*.deb; do dpkg-deb -x "$package" . || return 1; done
  usr/bin/prometheus --version >/dev/null && usr/bin/victoria-metrics --version >/dev/null
}

CURRENT_ENGINES=${XDG_CACHE_HOME:-$HOME/.cache}/asap/current-engines
if [ ! -d "$CURRENT_ENGINES" ]; then
  echo "Unpacking Prometheus 3 and VictoriaMetrics into $CURRENT_ENGINES" >&2
  mkdir -p "${CURRENT_ENGINES%/*}"
  scratch=$(mktemp -d "$CURRENT_ENGINES.XXXXXX")
  if ! (cd "$scratch" && download_unstable && mv -T usr/bin "$CURRENT_ENGINES") >&2; then
    echo "UNSUPPORTED: Debian unstable's packages cannot be had, or do not run here." >&2
    CURRENT_ENGINES=
  fi
  rm -rf "$scratch"
fi
export CURRENT_ENGINES
