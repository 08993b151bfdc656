/* Turns each way of going wrong into an item: a message, a zero, and the addresses of the calls under way. */

static sigjmp_buf next_sequence;
/* In a batch, a fault that leaves the C library in order ends only its sequence. */
static int can_go_on, is_failing;
static pid_t worker;
static u32 frames, addresses[MOST_FRAMES];

/* A recursive call is given once. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *depth) {
    int is_exact = 0;
    u64 address = _Unwind_GetIPInfo(context, &is_exact);
    /* A return address belongs to the line after the call. */
    u64 offset = address - !is_exact - (uintptr_t)__executable_start;
    /* A damaged stack may go round in a circle. */
    if (frames == MOST_FRAMES || ++*(u32 *)depth > 1 << 20) return _URC_END_OF_STACK;
    if (!address || !offset || offset > UINT32_MAX) return _URC_NO_REASON;
    for (u32 index = 0; index < frames; index++)
        if (addresses[index] == offset) return _URC_NO_REASON;
    addresses[frames++] = (u32)offset;
    add_to_item(&offset, 4);
    commit();
    return _URC_NO_REASON;
}

/* The message comes first, so that it stands if the stack is too damaged to be followed. */
static void fail(u32 kind, const char *message) {
    if (is_failing++ || getpid() != worker) leave(1);
    written = words[WORD_WRITTEN];
    begin_item(ITEM_FAULT, kind);
    add_to_item(message, strnlen(message, 500));
    add_to_item("", 1);
    commit();
    frames = 0;
    if (kind != FAULT_LONG) _Unwind_Backtrace(add_frame, &(u32){0});
    if (!can_go_on || (kind != FAULT_HARMLESS && kind != FAULT_ASSERTION && kind != FAULT_FUEL && kind != FAULT_LONG)) leave(1);
    is_failing = 0;
    siglongjmp(next_sequence, 1);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    static char message[200];
    uintptr_t address = (uintptr_t)info->si_addr, stack = 0;
#if defined(__x86_64__)
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    stack = registers[REG_RSP];
    /* After a call through a bad pointer, the stack is followed from the caller. */
    if (number == SIGSEGV && address == (uintptr_t)registers[REG_RIP] && address < 0x10000) {
        registers[REG_RIP] = *(greg_t *)stack - 1;
        registers[REG_RSP] += 8;
    }
#elif defined(__aarch64__)
    stack = ((ucontext_t *)context)->uc_mcontext.sp;
#endif
    int is_access = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
    if (number == SIGRTMAX) fail(FAULT_STOPPED, "");
    if (number == SIGABRT) fail(FAULT_SIGNAL, "abort was called");
    if (number == SIGFPE && info->si_code == FPE_INTDIV) fail(FAULT_HARMLESS, "division by zero");
    if (is_access && info->si_code == SI_KERNEL) fail(FAULT_SIGNAL, "bad pointer");
    if (is_access && address < 0x1000) fail(FAULT_HARMLESS, "null pointer");
    if (is_access && address - (stack - 0x10000) < 0x110000) fail(FAULT_SIGNAL, "stack overflow");
    if (is_access) snprintf(message, sizeof message, "bad pointer: 0x%lX cannot be accessed", (unsigned long)address);
    else snprintf(message, sizeof message, "signal %d: %s", number, strsignal(number));
    fail(FAULT_SIGNAL, message);
}

static void on_exit_call(int status, void *function) {
    char message[50];
    if (getpid() != worker) return;
    snprintf(message, sizeof message, "%s(%d) was called", (const char *)function, status);
    fail(FAULT_SIGNAL, message);
}

/* The linker sends the testee's calls here. */
void __wrap__exit(int status) { on_exit_call(status, "_exit"), leave(status); }
void __wrap__Exit(int status) { on_exit_call(status, "_Exit"), leave(status); }

/* gcc puts no probe into `for (;;);`. Its mark is that processor time passes, and neither fuel nor registers change. */
static void on_tick(int number, siginfo_t *info, void *context) {
    static u64 last[17];
    static int same;
    u64 state[17] = {(u64)fuel ^ words[WORD_PROGRESS] << 32};
    (void)number, (void)info;
#if defined(__x86_64__)
    copy(state + 1, ((ucontext_t *)context)->uc_mcontext.gregs, 8 * REG_RIP);
    u64 offset = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] - (uintptr_t)__executable_start;
#elif defined(__aarch64__)
    copy(state + 1, ((ucontext_t *)context)->uc_mcontext.regs, 8 * 16);
    u64 offset = ((ucontext_t *)context)->uc_mcontext.pc - (uintptr_t)__executable_start;
#else
    u64 offset = UINT64_MAX;
#endif
    same = offset <= UINT32_MAX ? same + 1 : 0;
    for (int index = 0; index < 17; index++) same *= last[index] == state[index], last[index] = state[index];
    if (same == 3) can_go_on = 0, fail(FAULT_FUEL, "");
}

static void watch_for_spinning(void) {
    struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    struct itimerval every = {{0, 10000}, {0, 10000}};
    sigaction(SIGVTALRM, &action, NULL);
    setitimer(ITIMER_VIRTUAL, &every, NULL);
}

__attribute__((weak)) void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)file, (void)line, (void)function;
    fail(FAULT_ASSERTION, condition);
}

const char *__asan_get_report_description(void);
int __asan_get_report_access_type(void);
size_t __asan_get_report_access_size(void);
__attribute__((weak)) void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                                           unsigned *line, unsigned *column, char **address);

/* The sanitizers call these before they print, which would take them a hundred times as long. */
void __asan_on_error(void) {
    char message[200];
    size_t size = __asan_get_report_access_size();
    const char *access = __asan_get_report_access_type() ? "write" : "read";
    snprintf(message, sizeof message, size ? "%s: %s of %zu byte%s" : "%s", __asan_get_report_description(), access,
             size, size == 1 ? "" : "s");
    fail(FAULT_ADDRESS, message);
}

void __ubsan_on_report(void) {
    const char *kind, *message = "", *file;
    unsigned line, column;
    char *address;
    if (__ubsan_get_current_report_data) __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    fail(FAULT_UNDEFINED, message);
}

static _Unwind_Reason_Code stop_unwinding(struct _Unwind_Context *context, void *unused) {
    (void)context, (void)unused;
    return _URC_END_OF_STACK;
}

static void catch_faults(void) {
    static char own_stack[1 << 17];
    const int fatal[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP, SIGSYS,  SIGPIPE, SIGALRM,
                         SIGTERM, SIGINT,  SIGQUIT, SIGHUP,  SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGRTMAX};
    stack_t stack = {.ss_sp = own_stack, .ss_size = sizeof own_stack};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaltstack(&stack, NULL);
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
    on_exit(on_exit_call, "exit");
    /* The unwinder sets itself up once, and not in a signal handler. */
    _Unwind_Backtrace(stop_unwinding, NULL);
    /* The same depth of recursion overflows on every machine, and nothing leaves a core file. */
    struct rlimit limit = {0, 0};
    setrlimit(RLIMIT_CORE, &limit);
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = limit.rlim_max < 8 << 20 ? limit.rlim_max : 8 << 20;
    setrlimit(RLIMIT_STACK, &limit);
}
