#!/usr/bin/env bash
# Boots Debian's own kernel under QEMU, and runs the tests of confinement and limits there: as root and as a
# user, with and without user namespaces. The guest sees this machine's files read-only, and has no network.
# It needs Debian 12 on x86-64, with qemu-system-x86, busybox-static and cpio.
# The processor is emulated, so this is slow, and a busy host makes its timed cases fail.
# Usage: scripts/old-kernel.sh [TEST_FILTER...]
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/old-kernel

if [[ ! -d $work/kernel ]]; then
    mkdir -p "$work"
    package=$(apt-cache depends linux-image-amd64 | awk '/Depends:/ { print $2; exit }')
    (cd "$work" && apt-get download "$package" && dpkg-deb -x "$package"_*.deb kernel)
fi
tests=$(cargo test --test it --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))$/\1/p')

rm -rf "$work/initramfs"
mkdir -p "$work/initramfs/host"
cp /bin/busybox "$work/initramfs"
modules="virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci netfs fscache 9pnet 9pnet_virtio 9p"
for module in $modules; do
    find "$work/kernel" -name "$module.ko" -exec cp {} "$work/initramfs" \;
done

# A chroot would forbid user namespaces, so the guest moves its root. Java is hidden, and its tests skipped:
# on an emulated processor its compiler passes the limit for a build.
cat >"$work/initramfs/init" <<END
#!/busybox sh
for module in $modules; do /busybox insmod /\$module.ko; done
/busybox mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
for mount in proc:proc sysfs:sys devtmpfs:dev; do /busybox mount -t \${mount%:*} none /host/\${mount#*:}; done
/busybox mkdir /host/dev/pts /host/dev/shm
/busybox mount -t devpts none /host/dev/pts
for folder in tmp dev/shm usr/lib/jvm; do /busybox mount -t tmpfs none /host/\$folder; done
/busybox ln -s /proc/self/fd /host/dev/fd
/busybox ln -s fd/0 /host/dev/stdin
/busybox ip link set lo up
exec /busybox switch_root /host /bin/bash $work/guest.sh
END
# Run by root, the tests of confinement try an ordinary user too. Those of limits need a run of their own.
cat >"$work/guest.sh" <<END
export PATH=/usr/bin:/bin:/usr/sbin:$(rustc --print sysroot)/bin HOME=/tmp
cd "$PWD"
for namespaces in 1000 0; do
    echo \$namespaces >/proc/sys/user/max_user_namespaces
    echo "== Linux \$(uname -r), max_user_namespaces=\$namespaces, as root"
    $tests ${*:-confinement:: limits::} || failed=1
    echo "== as a user"
    setpriv --reuid 65534 --regid 65534 --clear-groups $tests ${*:-limits::} || failed=1
done
[ -n "\$failed" ] || echo "== all passed"
echo o >/proc/sysrq-trigger
sleep 60
END
chmod +x "$work/initramfs/init"
(cd "$work/initramfs" && find . | cpio --quiet -o -H newc >../initramfs.cpio)

qemu-system-x86_64 -accel tcg,thread=multi -cpu max -smp 2 -m 6G -nographic -no-reboot -nic none \
    -kernel "$work"/kernel/boot/vmlinuz-* -initrd "$work/initramfs.cpio" -append "console=ttyS0 quiet panic=-1" \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null | tee "$work/log"
grep -q "== all passed" "$work/log"
