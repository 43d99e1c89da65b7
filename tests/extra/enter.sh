#!/bin/sh
# enter.sh ROOT QEMU COMMAND...: runs COMMAND in ROOT, from a mount namespace of the caller's making.
# QEMU is the emulator for ROOT's programs, such as arm, or empty.
set -eu
root=$1 qemu=$2
shift 2
mkdir -p "$root/proc" "$root/sys" "$root/dev"
mount --rbind /proc "$root/proc"
mount --rbind /sys "$root/sys"
for device in null zero urandom; do
    [ -e "$root/dev/$device" ] || touch "$root/dev/$device"
    mount --bind "/dev/$device" "$root/dev/$device"
done
# Workers and PoCL's linker are ARM programs too, so the kernel has to start the emulator. From Linux 6.7 a user
# namespace has a table of its own for that; before, the mount fails and the system's table has to do.
if [ -n "$qemu" ] && mount -t binfmt_misc none /proc/sys/fs/binfmt_misc; then
    cat "/usr/lib/binfmt.d/qemu-$qemu.conf" >/proc/sys/fs/binfmt_misc/register
fi
exec env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp ${http_proxy:+"http_proxy=$http_proxy"} \
    chroot "$root" "$@"
