#!/usr/bin/env bash
# cluster.sh FOLDER: a Slurm cluster of two nodes, with its own key and configuration in FOLDER. Start it under
# `unshare --net --mount --pid --fork`, as root: it then has only loopback, and ends whole with its first process.
# It prints "ready", and stays up until its standard input ends.
set -euo pipefail
folder=$1
[[ $$ == 1 && $(ip -o link show up | wc -l) == 0 ]] || { echo "cluster.sh needs namespaces of its own" >&2 && exit 2; }
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo takes the machine to have no IPv4

mkdir -p "$folder"/{state,one,two}
head -c 128 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdSpoolDir=$folder/%n
SlurmdPidFile=$folder/%n.pid
SlurmdParameters=config_overrides
NodeName=one NodeHostname=one NodeAddr=127.0.0.1 Port=6821 CPUs=1
NodeName=two NodeHostname=two NodeAddr=127.0.0.1 Port=6822 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
END

await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.2
    done
    tail -n 20 "$folder"/*.log >&2
    exit 1
}
are_idle() { [[ $(sinfo --noheader --format='%D %t' 2>/dev/null) == '2 idle' ]]; }

/usr/sbin/munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed" &>"$folder/munged.log" &
await test -S "$folder/munge.socket"
echo '127.0.0.1 localhost one two' "$(hostname)" >"$folder/hosts"
mount --bind "$folder/hosts" /etc/hosts
/usr/sbin/slurmctld -D &>"$folder/slurmctld.log" &
for node in one two; do
    # shellcheck disable=SC2016 # for the inner shell
    unshare --uts sh -c 'hostname "$1" && exec /usr/sbin/slurmd -D -N "$1"' - "$node" &>"$folder/$node.log" &
done
await are_idle
echo ready
cat >/dev/null
