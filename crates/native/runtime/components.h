
/* What stubs and relays are written with. */
#ifndef TICKRIG_COMPONENTS_H
#define TICKRIG_COMPONENTS_H

/* Notes a stub's call for `Calls out`, with up to 12 arguments: TICKRIG_RECORD("valve.open", percent); */
#define TICKRIG_RECORD(...) TICKRIG_RECORD_(TICKRIG_COUNT(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, _), __VA_ARGS__, _)
/* The next value of the column `set NAME`: return TICKRIG_ANSWER("sensor.read", int); */
#define TICKRIG_ANSWER(name, ...) TICKRIG_ANSWER_(TICKRIG_FRESH(tickrig_value_), name, __VA_ARGS__)
/* Fills up to `room` elements from the list in the column `set NAME`, and gives their number. */
#define TICKRIG_FILL(name, to, room) TICKRIG_FILL_(TICKRIG_FRESH(tickrig_items_), name, to, room)
/* A pointer, or null where the column `set NAME.is_null` says so. */
#define TICKRIG_OR_NULL(name, pointer) (TICKRIG_ANSWER(name ".is_null", bool) ? NULL : (pointer))
/* Zeroed elements, which last until the case ends. TICKRIG_NEW(type) is one object. */
#define TICKRIG_ARRAY(type, count) ((type *)tickrig_allocate(count, sizeof(type)))
/* Copies `count` elements, or as many as there is room for. */
#define TICKRIG_COPY(to, room, from, count) \
    for (size_t tickrig_at = 0; tickrig_at < (size_t)(room) && tickrig_at < (size_t)(count); tickrig_at++) \
    (to)[tickrig_at] = (from)[tickrig_at]

#ifdef __cplusplus
extern "C" {
#endif
/* The glue defines these. */
void tickrig_stub(const char *name);
void tickrig_argument(const volatile void *value);
size_t tickrig_ask(const char *name, volatile void *to, size_t room);
void *tickrig_allocate(size_t count, size_t size);
void tickrig_keep(void *object, void (*end)(void *));
#ifdef __cplusplus
}

/* Has an object deleted when the case ends. */
template <class T> T *tickrig_own(T *object) {
    tickrig_keep(object, [](void *kept) { delete static_cast<T *>(kept); });
    return object;
}
template <class T> struct tickrig_list {
    const T *tickrig_items;
    size_t tickrig_count;
};
template <class T> tickrig_list<T> tickrig_list_of(const T *items, size_t count) { return {items, count}; }

#define TICKRIG_NEW(...) tickrig_own(new __VA_ARGS__())
/* A pointer with a length, as one argument of TICKRIG_RECORD. */
#define TICKRIG_LIST(items, count) tickrig_list_of(items, count)
#define TICKRIG_AUTO const auto &
#else
#include <stdbool.h>

#define TICKRIG_NEW(type) TICKRIG_ARRAY(type, 1)
#define TICKRIG_LIST(items, count) ((struct { __typeof__((items) + 0) tickrig_items; size_t tickrig_count; }){items, count})
#define TICKRIG_AUTO __extension__ __auto_type
#endif

/* Each use has a variable of its own, whose type tickrig reads from the debug information. */
#define TICKRIG_JOIN_(a, b) a##b
#define TICKRIG_JOIN(a, b) TICKRIG_JOIN_(a, b)
#define TICKRIG_FRESH(name) TICKRIG_JOIN(name, __COUNTER__)
#define TICKRIG_ANSWER_(own, name, ...) __extension__({ __VA_ARGS__ own; tickrig_ask(name, &own, 1); own; })
#define TICKRIG_FILL_(own, name, to, room) __extension__({ TICKRIG_AUTO own = (to) + 0; tickrig_ask(name, own, room); })
#define TICKRIG_ARGUMENT(value) TICKRIG_ARGUMENT_(TICKRIG_FRESH(tickrig_argument_), value)
#define TICKRIG_ARGUMENT_(own, value) { TICKRIG_AUTO own = (value); tickrig_argument(&own); }
#define TICKRIG_COUNT(name, a, b, c, d, e, f, g, h, i, j, k, l, count, ...) count
#define TICKRIG_RECORD_(count, name, ...) do { tickrig_stub(name); TICKRIG_JOIN(TICKRIG_EACH_, count)(__VA_ARGS__) } while (0)
#define TICKRIG_EACH_0(...)
#define TICKRIG_EACH_1(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_0(__VA_ARGS__)
#define TICKRIG_EACH_2(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_1(__VA_ARGS__)
#define TICKRIG_EACH_3(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_2(__VA_ARGS__)
#define TICKRIG_EACH_4(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_3(__VA_ARGS__)
#define TICKRIG_EACH_5(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_4(__VA_ARGS__)
#define TICKRIG_EACH_6(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_5(__VA_ARGS__)
#define TICKRIG_EACH_7(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_6(__VA_ARGS__)
#define TICKRIG_EACH_8(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_7(__VA_ARGS__)
#define TICKRIG_EACH_9(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_8(__VA_ARGS__)
#define TICKRIG_EACH_10(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_9(__VA_ARGS__)
#define TICKRIG_EACH_11(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_10(__VA_ARGS__)
#define TICKRIG_EACH_12(first, ...) TICKRIG_ARGUMENT(first) TICKRIG_EACH_11(__VA_ARGS__)

#endif
