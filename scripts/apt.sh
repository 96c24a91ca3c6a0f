# Sourced by the scripts that need Debian's packages.
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)

# Installs those of the packages that are missing.
apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs $*. Install with your package manager, then run it again." >&2
    exit 1
  fi
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" = $# ] && return
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -o Acquire::Retries=3 "$@" >/dev/null
}
