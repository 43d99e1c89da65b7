#!/bin/sh
# without-services.sh COMMAND...: runs an install command, as root, so that no service starts, and then keeps
# those of its packages from starting at boot. In packages/*.txt, such a package ends in "# service: NAME".
set -eu
policy=/usr/sbin/policy-rc.d
services=$(awk -v words=" $* " '$3 == "service:" && index(words, " " $1 " ") { print $4 }' \
    "$(dirname "$0")"/packages/*.txt)
[ -n "$services" ] || exec "$@"

finish() {
    rm -f "$policy"
    [ ! -e "$policy.clsweep" ] || mv "$policy.clsweep" "$policy"
    for service in $services; do
        update-rc.d "$service" disable >/dev/null 2>&1 || true
        for unit in "$service.service" "$service.socket"; do
            systemctl disable "$unit" >/dev/null 2>&1 || true
        done
        echo "clsweep: $service is only for the tests, so it is off; 'systemctl enable --now $service' turns it on" >&2
    done
}

[ ! -e "$policy" ] || [ -e "$policy.clsweep" ] || mv "$policy" "$policy.clsweep"
trap finish EXIT
trap 'exit 1' HUP INT TERM
printf '#!/bin/sh\nexit 101\n' >"$policy"
chmod 755 "$policy"
"$@"
