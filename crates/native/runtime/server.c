/* The program: a server that never runs the testee, and forks a fresh worker whenever the last one has ended.

   Standard input is a socket on which single bytes say that a request or a reply is ready, and standard output is the
   shared memory. The testee gets neither. Firmware has its own `read`, `send` or `open`, so those are system calls. */

extern char tickrig_data_first, tickrig_data_last, tickrig_bss_first, tickrig_bss_last;

static int bell;

struct region {
    char *start, *end, *fresh;
};

static struct region regions[2];

static void give_up(const char *what) {
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    leave(1);
}

static int ring(char signal) {
    while (syscall(SYS_sendto, bell, &signal, 1L, MSG_NOSIGNAL, NULL, 0L) != 1)
        if (errno != EINTR) return 0;
    return 1;
}

static int map_ram(u64 start, u64 end, int flags) {
    u64 page = (u64)getpagesize(), first = start / page * page;
    void *at = mmap((void *)first, end - first, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return at == (void *)first;
}

/* The ranges are whole pages, and do not overlap. */
static void map_registers(void) {
    void __asan_get_shadow_mapping(size_t *scale, size_t *offset);
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    for (u64 index = 0; index < words[WORD_RANGES]; index++) {
        u64 start = words[WORD_FIRST_RANGE + 2 * index], end = words[WORD_FIRST_RANGE + 2 * index + 1];
        /* The sanitizer has reserved these addresses, to describe others that nothing uses. */
        int is_reserved = start >= offset && end <= (u64)1 << 32;
        if (is_reserved ? map_ram(start, end, MAP_FIXED) && map_ram((start >> scale) + offset, (end >> scale) + offset + 1, MAP_FIXED)
                        : map_ram(start, end, 0))
            continue;
        fprintf(stderr, "the registers from 0x%llX to 0x%llX cannot be mapped to RAM\n", (unsigned long long)start,
                (unsigned long long)end - 1);
        leave(1);
    }
}

static void remember_variables(void) {
    regions[0] = (struct region){&tickrig_data_first, &tickrig_data_last, NULL};
    regions[1] = (struct region){&tickrig_bss_first, &tickrig_bss_last, NULL};
    for (struct region *region = regions; region < regions + 2; region++) {
        if (region->end < region->start) errno = ENOTSUP, give_up("the linker has not kept the order of the objects");
        size_t size = (size_t)(region->end - region->start);
        copy(region->fresh = malloc(size + 1), region->start, size);
    }
}

static void reset(void) {
    for (struct region *region = regions; region < regions + 2; region++)
        copy(region->start, region->fresh, (size_t)(region->end - region->start));
    for (u64 index = 0; index < words[WORD_RANGES]; index++) {
        u64 start = words[WORD_FIRST_RANGE + 2 * index], size = words[WORD_FIRST_RANGE + 2 * index + 1] - start;
        if (size <= 1 << 16) memset((void *)start, 0, size);
        else madvise((void *)start, size, MADV_DONTNEED);
    }
    for (u64 index = 0; index < words[WORD_ANSWERS]; index++) answers[index].size = 0;
    srand(1);
    errno = 0;
    now = step = 0;
    words[WORD_STEP] = 0;
}

/* Each sequence is its length, how it is to be run, and its actions. Its items end with `ITEM_SEQUENCE`. */
static void run_batch(void) {
    static const u8 *at, *actions;
    static u32 how;
    can_go_on = 1;
    for (at = request; at < request + words[WORD_LENGTH];) {
        u32 size = (u32)read_number(&at, 4);
        how = (u32)read_number(&at, 4);
        actions = at, at += size;
        reset();
        if (how == RUN_TRACE) memset(traced, 0, sizeof traced), memset(traced_length, 0, sizeof traced_length);
        fuel = (int64_t)words[WORD_FUEL];
        new_length = 0;
        if (sigsetjmp(next_sequence, 0)) {
            is_searching = is_tracing = 0;
            end_edges(NO_OPERATION);
            forget_features();
        } else {
            is_searching = how != RUN_MEASURE, is_tracing = how == RUN_TRACE;
            act(actions, at);
            end_edges(NO_OPERATION);
            is_searching = is_tracing = 0;
            if (new_length) begin_item(ITEM_FEATURES, step_of_last_new), add_to_item(new_features, new_length * 4);
            if (new_length || how != RUN_SEARCH) take_counters(1);
            if (how == RUN_TRY) forget_features();
        }
        burnt = words[WORD_FUEL] - (u64)fuel;
        begin_item(ITEM_SEQUENCE, step);
        add_to_item(&burnt, 8);
        commit();
    }
}

static void work(pid_t server) {
    char command;
    worker = getpid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) leave(1);
    words[WORD_WORKER] = (u64)worker;
    watch_for_spinning();
    for (;;) {
        ssize_t count = syscall(SYS_read, bell, &command, 1L);
        if (count < 0 && errno == EINTR) continue;
        if (count != 1 || command == BELL_QUIT) leave(0);
        written = 0;
        if (command == BELL_BATCH) run_batch();
        else act(request, request + words[WORD_LENGTH]);
        if (getpid() != worker) leave(0);
        if (!ring(BELL_DONE)) leave(1);
    }
}

/* 0 is the whole group. */
static void end(pid_t process) { syscall(SYS_kill, process, SIGKILL); }

static void wake(int number) { (void)number; }

void tickrig_serve(void) {
    u8 *shared = mmap(NULL, SHARED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, 1, 0);
    if (shared == MAP_FAILED) give_up("cannot map the shared memory");
    words = (u64 *)shared, seen = shared + SEEN_AT, request = shared + REQUEST_AT, reply = shared + REPLY_AT;
    if ((bell = fcntl(0, F_DUPFD_CLOEXEC, 200)) < 0) give_up("cannot keep the socket");
    answers = calloc(words[WORD_ANSWERS] + 1, sizeof *answers);
    map_registers();
    remember_variables();
    catch_faults();
    list_counted();
    commit();
    int nowhere = (int)syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    if (nowhere < 0) give_up("cannot open /dev/null");
    for (int file = 0; file < 3; file++) dup2(nowhere, file);
    syscall(SYS_close, nowhere);
    sigset_t child, usual;
    sigemptyset(&child), sigaddset(&child, SIGCHLD), sigemptyset(&usual);
    sigprocmask(SIG_SETMASK, &child, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    ring(BELL_DONE);
    for (pid_t server = getpid();;) {
        pid_t forked = fork();
        if (forked < 0) leave(1);
        if (forked == 0) {
            sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
            sigprocmask(SIG_SETMASK, &usual, NULL);
            work(server);
        }
        /* However tickrig ends, its side of the socket closes. The group holds what the testee has started, too. */
        struct pollfd closed = {bell, POLLRDHUP, 0};
        int status = 0;
        while (waitpid(forked, &status, WNOHANG) == 0)
            if (ppoll(&closed, 1, NULL, &usual) > 0) end(forked), waitpid(forked, NULL, 0), end(0);
        words[WORD_STATUS] = (u64)status;
        if (ppoll(&closed, 1, &(struct timespec){0}, NULL) > 0 || !ring(BELL_ENDED)) end(0);
    }
}

__attribute__((weak)) int main(void) { return 1; }
