# shellcheck shell=sh disable=SC2154
# Creates, overlays, deletes or removes an environment, on its own host. Files arrive as a tar archive on standard input.
# Set before this: action, root, root_is_private, name, and stamp, a number that marks the environment's processes.
# The function with_variables runs a command with those of the environments.

folder=$root/$name
# Holds the stamp. Without it, a folder is not ours to remove.
marker=$root/.$name.tickrig
log=$root/.$name.log

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

# Its output goes to a file, or a server that it starts would keep the connection open.
run_script() {
    [ -f "$folder/$1" ] || return 0
    (cd "$folder" && chmod u+x "$1" && with_variables "TICKRIG_REMOTE=$stamp" "./$1") </dev/null >"$log" 2>&1
    status=$?
    tail -n 200 "$log"
    return $status
}

marked() {
    { grep -lzx "TICKRIG_REMOTE=$1" /proc/[0-9]*/environ; grep -l "^Max file locks  *$1 " /proc/[0-9]*/limits; } 2>/dev/null |
        cut -d/ -f3 | sort -u | while read -r id; do
        [ "$id" = $$ ] || grep -q '^State:.*Z' "/proc/$id/status" 2>/dev/null || echo "$id"
    done
}

end_processes() {
    for signal in TERM 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
        ids=$(marked "$1")
        [ -n "$ids" ] || return 0
        # shellcheck disable=SC2086
        kill "-$signal" $ids 2>/dev/null
        sleep 0.2 2>/dev/null || sleep 1
    done
}

remove() {
    end_processes "$1"
    [ ! -d "$folder" ] || chmod -R u+rwX "$folder"
    rm -rf "$folder" && rm -f "$log" "$marker"
}

is_ours() {
    [ "$(cat "$marker" 2>/dev/null)" = "$stamp" ]
}

case $action in
create)
    # shellcheck disable=SC3067
    if [ -n "$root_is_private" ]; then
        (umask 077 && mkdir -p "$root") || exit
        if [ -h "$root" ] || [ ! -O "$root" ]; then fail "$root belongs to someone else: give the pool another root"; fi
    else
        mkdir -p "$root" || exit
    fi
    if [ -s "$marker" ]; then
        # Left by a run that could not reach this host in the end.
        run_script stop >/dev/null
        remove "$(cat "$marker")" || exit
    elif [ -e "$folder" ] || [ -h "$folder" ]; then
        fail "$folder exists, and is no environment: remove it, or give the pool another root"
    fi
    prlimit --pid $$ "--locks=$stamp:" 2>/dev/null
    echo "$stamp" >"$marker" && mkdir "$folder" && (cd "$folder" && tar -xof -) && run_script start
    ;;
overlay)
    is_ours && cd "$folder" && tar -xof -
    ;;
delete)
    is_ours || exit 0
    run_script stop
    stopped=$?
    remove "$stamp" && exit $stopped
    ;;
remove)
    ! is_ours || remove "$stamp"
    ;;
esac
