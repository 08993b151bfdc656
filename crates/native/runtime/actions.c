/* Carries out a request's actions, and gives the glue its side of `tickrig.h`. */

extern void (*tickrig_constructors_first)(void), (*tickrig_constructors_last)(void);

/* The values of a stub's answer, each after its length. The last one is given again and again. */
static struct answer {
    u8 *values;
    u32 room, size, next;
} *answers;

static const u8 *source, *source_end;
static int is_listening, has_item;
static u64 now, burnt;

uint64_t tickrig_now_us(void) { return words[WORD_CLOCK_READ] = 1, now / 1000; }
uint32_t tickrig_now_ms(void) { return (u32)(tickrig_now_us() / 1000); }

/* Nothing waits for real time. A component may define these itself. */
__attribute__((weak)) unsigned sleep(unsigned time) { return (void)time, 0; }
__attribute__((weak)) int usleep(useconds_t time) { return (void)time, 0; }
__attribute__((weak)) int nanosleep(const struct timespec *time, struct timespec *left) { return (void)time, (void)left, 0; }

void tickrig_take(void *to, size_t size) {
    size_t left = (size_t)(source_end - source), taken = size < left ? size : left;
    copy(to, source, taken);
    source += taken;
    while (taken < size) ((volatile u8 *)to)[taken++] = 0;
}

void tickrig_give(const void *from, size_t size) {
    if (has_item) add_to_item(from, size);
}

static void announce(u8 tag, u32 number) {
    if ((has_item = is_listening)) begin_item(tag, number);
}

void tickrig_record(unsigned stub) { announce(ITEM_RECORDED, stub); }
void tickrig_returned(void) { announce(ITEM_RETURNED, 0); }

void tickrig_threw(const char *type) {
    announce(ITEM_THREW, 0);
    tickrig_give(type, strlen(type));
}

void tickrig_answer(unsigned index) {
    struct answer *answer = &answers[index];
    source = source_end = NULL;
    if (is_tracing) trace(ITEM_ASKED, index, mix(step, index) | 1, NULL, 0, NULL, 0);
    if (!answer->size) return;
    source = answer->values + answer->next;
    u32 size = (u32)read_number(&source, 4);
    source_end = source + size;
    if (source_end < answer->values + answer->size) answer->next += 4 + size;
}

static void set_answer(struct answer *answer, const u8 *values, u32 size) {
    if (size > answer->room) answer->values = realloc(answer->values, answer->room = 2 * size);
    copy(answer->values, values, size);
    answer->size = size, answer->next = 0;
}

/* The variables and counters after a call, and then the end of its part of the reply. */
static void conclude(int is_alive) {
    if (!is_listening) return;
    for (u32 index = 0; is_alive && index < words[WORD_VARIABLES]; index++) {
        announce(ITEM_VARIABLE, index);
        tickrig_get(index);
    }
    take_counters(1);
    begin_item(ITEM_END, 0);
    has_item = 0;
    commit();
}

/* In a batch the fuel is for a whole sequence, and else for each call. */
static void refuel(void) {
    words[WORD_PROGRESS]++;
    if (!can_go_on) fuel = (int64_t)words[WORD_FUEL];
    fuel_before_call = fuel;
}

static void create(void) {
    refuel();
    for (void (*volatile *constructor)(void) = &tickrig_constructors_first; ++constructor < &tickrig_constructors_last;)
        (*constructor)();
    tickrig_create();
}

/* Each action is a tag, a number, a length, and so many bytes. */
static void act(const u8 *at, const u8 *end) {
    while (at < end) {
        u8 tag = *at++;
        u32 number = (u32)read_number(&at, 4), size = (u32)read_number(&at, 4);
        const u8 *bytes = at;
        source = bytes, source_end = at += size;
        if (tag == ACTION_LISTEN) take_counters(0), is_listening = 1;
        if (tag == ACTION_CLOCK) now = read_number(&bytes, 8);
        if (tag == ACTION_ANSWER) set_answer(&answers[number], bytes, size);
        if (tag == ACTION_SET) refuel(), tickrig_set(number);
        if (tag == ACTION_CREATE) create(), end_edges(NO_OPERATION), conclude(1);
        if (tag == ACTION_DESTROY) refuel(), tickrig_destroy(), conclude(0);
        if (tag != ACTION_CALL) continue;
        u64 times = read_number(&bytes, 8), stride = read_number(&bytes, 8);
        /* The number of replies says how far it came. */
        for (u64 pass = 0; pass < times && (pass == 0 || !is_listening || written < REPLY_SIZE / 4); pass++) {
            source = bytes, source_end = at;
            refuel();
            if (number != NO_OPERATION) tickrig_call(number);
            end_edges(number);
            conclude(1);
            now += stride;
        }
        words[WORD_STEP] = ++step;
    }
    is_listening = 0;
}
