# Sourced by the other scripts: makes .venv with the extras in $extras, and a browser, unless they are there already.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
stamp=$venv/.ready-${extras:-base}

if [ ! -e "$stamp" ] || [ "$root/pyproject.toml" -nt "$stamp" ] || [ "$root/constraints.txt" -nt "$stamp" ]; then
    if [ ! -x "$venv/bin/pip" ]; then
        python=
        for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
            if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
                python=$candidate
                break
            fi
        done
        [ -n "$python" ] || { echo "webfunc needs Python 3.11 or newer on the PATH" >&2; exit 1; }
        "$python" -m venv "$venv" >&2
    fi
    echo "Installing webfunc into $venv" >&2
    if ! log=$("$venv/bin/pip" install --quiet --no-compile -c "$root/constraints.txt" -e "$root${extras:+[$extras]}" 2>&1); then
        echo "$log" >&2
        exit 1
    fi
    # Without a browser, snapshots and --render never still work, and the next run tries again.
    if "$venv/bin/webfunc" doctor --install >&2; then
        touch "$stamp"
    fi
fi
export PATH="$venv/bin:$PATH"
