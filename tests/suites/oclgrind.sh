# The kernel under Oclgrind, which reports races and bad accesses in its log but never by its exit status.

run_tests() {
    need_packages oclgrind
    local runtime log
    runtime=$(find /usr/lib /usr/local/lib -name liboclgrind-rt.so -print -quit 2>/dev/null || true)
    [ -n "$runtime" ] || { skip "Oclgrind is not installed"; return; }
    log=$(mktemp)
    OPENCL_DYLIB_PATH="$runtime" OCLGRIND_LOG="$log" OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 \
        cargo test --locked --test kernel -- --test-threads 1 --ignored
    [ ! -s "$log" ] || { head -n 100 "$log"; exit 1; }
    rm "$log"
}
