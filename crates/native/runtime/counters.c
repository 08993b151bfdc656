/* Stands in for the compiler's gcov library: it learns where each function counts its arcs, and writes no file. */

struct counted {
    const char *file;
    u32 function, count;
    u64 *counters;
};

static struct counted *counted;
static u32 counted_length;

static void add_counted(const char *file, u32 function, u32 count, u64 *counters) {
    if ((counted_length & (counted_length - 1)) == 0) counted = realloc(counted, (2 * counted_length + 1) * sizeof *counted);
    counted[counted_length++] = (struct counted){file, function, count, counters};
}

#ifdef __clang__

static const char *current_file;
static u32 current_function;

void llvm_gcov_init(void (*write_out)(void), void (*reset)(void)) { (void)reset, write_out(); }
void llvm_gcda_start_file(const char *file) { current_file = file; }
void llvm_gcda_emit_function(u32 function) { current_function = function; }
void llvm_gcda_emit_arcs(u32 count, u64 *counters) { add_counted(current_file, current_function, count, counters); }
void llvm_gcda_summary_info(void) {}
void llvm_gcda_end_file(void) {}

#else

/* As in gcc's libgcov.h. */
struct gcov_function {
    const void *owner;
    u32 ident, line_checksum, graph_checksum;
    struct {
        u32 count;
        u64 *values;
    } arcs;
};

struct gcov_object {
    u32 version;
    void *next;
    u32 stamp;
#if __GNUC__ >= 12
    u32 checksum;
#endif
    const char *file;
    /* One for each kind of counter, whose number differs between versions. Only that of arcs is set. */
    void *merge[];
};

void __gcov_init(struct gcov_object *object) {
    void **after = object->merge + 1;
    if (!object->merge[0]) return;
    while (!*after) after++;
    struct gcov_function **functions = after[1];
    for (u32 index = 0; index < *(u32 *)after; index++) {
        struct gcov_function *own = functions[index];
        if (own && own->owner == object) add_counted(object->file, own->ident, own->arcs.count, own->arcs.values);
    }
}

void __gcov_exit(void) {}
void __gcov_merge_add(void) {}

#endif

static void list_counted(void) {
    for (u32 index = 0; index < counted_length; index++) {
        begin_item(ITEM_FUNCTION, counted[index].function);
        add_to_item(counted[index].file, strlen(counted[index].file));
    }
}

/* Sets the counters back to zero. If `gives`, those of each function that has run are given first. */
static void take_counters(int gives) {
    for (u32 index = 0; index < counted_length; index++) {
        volatile u64 *counters = counted[index].counters, any = 0;
        u32 count = counted[index].count;
        for (u32 arc = 0; arc < count && !any; arc++) any = counters[arc];
        if (!any) continue;
        if (gives) begin_item(ITEM_COUNTERS, index), add_to_item((const void *)counters, count * 8);
        for (u32 arc = 0; arc < count; arc++) counters[arc] = 0;
    }
}
