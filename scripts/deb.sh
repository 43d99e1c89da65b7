#!/bin/sh
# The last step of `make deb`. deb.sh VERSION FOLDER packs what was installed in FOLDER/debian/clsweep, and
# leaves the package beside FOLDER. DEBFULLNAME and DEBEMAIL name its maintainer.
set -eu
umask 022
version=$1
# PoCL is only the default: any driver will do.
needed=$(sed 's/ *#.*//; /^$/d; s/^pocl-opencl-icd$/& | opencl-icd/; s/^/, /' "$(dirname "$0")/packages/run.txt" |
    tr -d '\n')
cd "$2"
root=debian/clsweep doc=debian/clsweep/usr/share/doc/clsweep

strip --remove-section=.comment "$root/usr/bin/clsweep"
gzip -9n "$root/usr/share/man/man1/clsweep.1"
mv "$doc/LICENSE" "$doc/copyright"
[ ! -f "$doc/CHANGELOG.md" ] || gzip -9n <"$doc/CHANGELOG.md" >"$doc/changelog.gz"

mkdir -p "$root/DEBIAN"
touch debian/control # dpkg-shlibdeps wants one, and needs nothing from it
linked=$(dpkg-shlibdeps -O "$root/usr/bin/clsweep")
cat >"$root/DEBIAN/control" <<END
Package: clsweep
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-clsweep} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}$needed
Suggests: openssh-client
Section: devel
Priority: optional
Description: benchmark harness and tuner for OpenCL kernels
 Finds every OpenCL device, sweeps each kernel over its launch sizes and code
 variants, checks each answer, times it, stores it in SQLite and charts it.
END
(cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$root" ..
